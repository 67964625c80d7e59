import re
from functools import partial
from math import log

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dshmem.domain.snippets import spans
from dshmem.search.index import Index
from dshmem.search.terms import Reach, parse_query
from dshmem.system.projects import locate
from tests.support.helpers import dshmem, dshmem_json, fails, write_note


def found(memory, query):
    return [hit.id for hit in memory.search(query).hits]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("成语接龙", "今天玩成语接龙游戏"),
        ("飞书插件配置", "飞书配置"),
        ("库", "数据库"),
        ("ＡＰＩ", "the api"),
        ("api", "接口ＡＰＩ"),
        ("cafe", "Café"),
        ("CAFÉ", "cafe\u0301"),
        ("strasse", "Straße"),
        ("depl", "redeploying"),
        ("upgrading libraries", "one library"),
        ("#123", "the #123 bug"),
        ("->", "a -> b"),
        ("हिन्दी", "हिन्दी भाषा"),
    ],
)
def test_found(memory, root, query, text):
    write_note(root, "wanted", "T", text)
    write_note(root, "other", "T", "unrelated")
    assert found(memory, query) == ["wanted"]


@pytest.mark.parametrize(
    ("query", "text", "matches"),
    [
        ("we", "webhook", False),
        ("we", "so we ship", True),
        ("how we ship", "webhook", False),
        ("ci logs", "a decision", False),
        ("ci logs", "用CI构建", True),
        ("blog depl", "deploying", True),
        ("web", "webhook", True),
    ],
)
def test_short_words_match_only_where_a_word_starts(memory, root, query, text, matches):
    write_note(root, "note", "T", text)
    assert bool(found(memory, query)) == matches


@pytest.mark.parametrize("query", ["3.1", "get 3.1 out", "把3.1发出去", "v3.1"])
def test_a_version_is_not_taken_for_its_digits(memory, root, query):
    write_note(root, "ports", "T", "Debian 13, port 5433, week 1")
    write_note(root, "version", "T", "Fixed in v3.1.")
    assert found(memory, query) == ["version"]


def test_one_search_covers_every_kind_and_each_hit_can_be_read(memory, auto):
    call = partial(memory.call, session="s")
    call("memory", {"action": "add", "text": "The database is Postgres 15"})
    call("memory_core", {"action": "append", "section": "Stack", "text": "Postgres and Redis"})
    call("memory_write", {"title": "Tuning", "content": "Postgres needs more memory"})
    hits = call("memory_search", {"query": "postgres"}).data["hits"]
    assert sorted(hit["kind"] for hit in hits) == ["entry", "note", "section"]
    for hit in hits:
        assert hit["snippet"] == call("memory_read", {"id": hit["id"]}).data["content"]
        assert hit["snippet"] == dshmem_json("read", hit["id"])["content"]
    only = dshmem_json("search", "postgres", "--kind", "entry", "--words")
    assert [hit["kind"] for hit in only["hits"]] == ["entry"]
    assert [hit.title for hit in memory.search("").hits] == ["Tuning"]


def test_the_text_above_the_first_section_is_found_and_read(memory, auto, root):
    (root / "MEMORY.md").write_bytes(b"# Core memory\n\n## User\nLikes tea\n")
    assert found(memory, "core") == []
    intro = "# Core memory\n\nOn call on Thursdays."
    (root / "MEMORY.md").write_bytes(f"{intro}\n\n## User\nLikes tea\n".encode())
    (hit,) = auto.call("memory_search", query="thursdays").data["hits"]
    assert (hit["id"], hit["kind"]) == ("MEMORY.md#", "section")
    assert auto.call("memory_read", id=hit["id"]).data["content"] == intro
    assert dshmem_json("read", hit["id"])["content"] == intro


def test_an_id_opens_its_own_hit_and_not_a_namesake(memory, auto, root):
    (root / "MEMORY.md").write_bytes(b"## Ops\nokapi 1\n\n## C\nokapi 2\n\n## C#\nokapi 3\n")
    write_note(root, "ops", "Runbook", "okapi 4")
    hits = auto.call("memory_search", query="okapi").data["hits"]
    assert len(hits) == 4
    for hit in hits:
        assert auto.call("memory_read", id=hit["id"]).data["content"] == hit["snippet"]
    assert auto.call("memory_read", id="## ops").data["content"] == "okapi 1"


def test_a_model_is_told_how_many_entries_lie_elsewhere(memory, auto, tmp_path):
    (other := tmp_path / "other").mkdir()
    memory.call("memory", {"action": "add", "text": "Uses okapi"}, workspace=other)
    result = memory.call("memory_search", {"query": "okapi"})
    assert (result.data["total"], result.data["elsewhere"]) == (0, 1)
    (hit,) = memory.call("memory_search", {"query": "okapi", "allProjects": True}).data["hits"]
    with fails("ENTRY_NOT_FOUND"):
        memory.call("memory_read", {"id": hit["id"]})


def test_only_a_far_better_hit_of_another_project_goes_first(memory, auto, tmp_path):
    (other := tmp_path / "other").mkdir()
    note = {"title": "Rotate okapi keys", "content": "rotate okapi keys"}
    memory.call("memory_write", note, workspace=other)
    for number in range(9):
        memory.call("memory_write", {"title": f"Own {number}", "content": "keys"})
    assert memory.search("rotate okapi keys", here=locate()).hits[0].title == note["title"]
    assert memory.search("keys", 10, here=locate()).hits[-1].title == note["title"]


def test_hints_are_kept_shown_and_searched_but_are_no_tags(memory, agent):
    note = {"title": "NTP", "content": "Run chronyc.", "hints": "otp rejected,\n动态口令错误"}
    memory.call("memory_write", note)
    assert "hints: otp rejected, 动态口令错误" in dshmem("pending")
    dshmem("approve", memory.pending()[0].id)
    (hit,) = memory.search("动态口令").hits
    assert hit.item.hints == "otp rejected, 动态口令错误"
    assert memory.search("", tag="otp").total == 0


def test_a_question_is_not_drowned_by_common_words(memory, root):
    for number in range(30):
        write_note(root, f"n{number}", "What we do", "how do we do the thing, and the other " * 40)
    write_note(root, "wanted", "Deploying the blog", "Run hugo, then rsync the blog.")
    assert found(memory, "how do we deploy the blog?")[0] == "wanted"


@pytest.mark.parametrize(
    ("query", "near"), [("C++", "c c c c"), ("v1.2", "v1 2 v1 2"), ("飞书配置", "飞书 配置 书配")]
)
def test_literal_matches_of_one_word_come_first(memory, root, query, near):
    write_note(root, "near", near, near * 9)
    write_note(root, "body", "T", f"{query} {query}")
    write_note(root, "title", query, "x")
    write_note(root, "many", "T", f"{query} " * 300)
    assert found(memory, query)[:3] == ["many", "title", "body"]


def test_tags_filter_and_snippets_show_the_match(memory, root):
    write_note(root, "a", "T", "… ß " * 200 + "the Déploy step " + "after " * 200, "Ops")
    write_note(root, "b", "T", "deploy", "opsec")
    assert found(memory, "deploy #ops") == ["a"]
    assert found(memory, "#op") == ["b", "a"]
    snippet = memory.search("#ops deploy").hits[0].snippet
    assert [snippet[start:end] for start, end in spans(snippet, ["deploy"])] == ["Déploy"]


def reference_scores(notes, query):
    """The ranking, written the slow and plain way."""

    def occurrences(term, text):
        words = f" {re.sub('[^a-z]', ' ', text)} "
        match query.reach(term):
            case Reach.WHOLE_WORD:
                return f" {term} " in words
            case Reach.WORD_START:
                return words.count(f" {term}")
        return text.count(term)

    def points(term, title, tags, body):
        in_tags = any(occurrences(term, tag) for tag in tags)
        return 3 * bool(occurrences(term, title)) + 3 * in_tags + min(occurrences(term, body), 50)

    columns = [[points(term, *note) for note in notes] for term in query.terms]
    if query.phrase:
        columns.append(
            [2 * (query.phrase in body or query.phrase in title) for title, _, body in notes]
        )
    scores = []
    for at, note in enumerate(notes):
        score = 0
        for column in columns:
            holders = sum(map(bool, column))
            score += (
                log(1 + (len(notes) - holders + 0.5) / (holders + 0.5))
                * 2.2
                * column[at]
                / (column[at] + 1.2)
            )
        literal = points(query.literal, *note) if query.literal else 0
        scores.append((literal, 0 if literal else round(score, 9)))
    return scores


words = st.sampled_from(
    ["aa", "aaa", "deploy", "deploying", "the", "部署", "数据库", "库", "c++", "v1.2", "x " * 300]
)
texts = st.lists(words, max_size=6).map(" ".join)
notes = st.tuples(texts, st.lists(words, max_size=2), texts)


@settings(max_examples=400)
@given(
    st.lists(notes, min_size=1, max_size=12),
    st.lists(words.map(lambda w: w[:9]), min_size=1, max_size=3),
    notes,
    st.integers(1, 5),
)
def test_the_engine_agrees_with_a_plain_scorer(stored, typed, edited, first):
    def row(at, note):
        title, tags, body = note
        return at, str(at), title.encode(), "\n".join(["", *tags, ""]).encode(), body.encode(), None

    index = Index(row(at, note) for at, note in enumerate(stored))
    query = parse_query(" ".join(typed), index.tag_pattern)
    index.rank(query)
    stored[0] = edited
    index.update("0", [row(0, edited)])
    scores = reference_scores(stored, query)
    ranking, expected = index.rank(query), sorted(filter(any, scores), reverse=True)
    assert ranking.total == len(expected)
    for count in (first, 99):
        assert [scores[ranked.place] for ranked in ranking.best(count)] == expected[:count]
