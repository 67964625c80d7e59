"""Whatever is written reads back the same."""

from hypothesis import assume, given
from hypothesis import strategies as st

from dshmem.domain.page import Page
from dshmem.domain.text import decode, encode, has_hidden, visible
from dshmem.gate.diff import diff, merge
from dshmem.gate.intent import Intent, Step
from dshmem.store.files.journal import Commit
from dshmem.store.formats.entries import LAYERS, Entry, parse_entry, render_entry
from dshmem.store.formats.notes import NoteInfo, parse_note, render_note
from dshmem.store.formats.paths import Change
from dshmem.store.formats.persona import PRESETS, Persona, parse_persona, render_persona
from dshmem.store.formats.settings import POLICIES, POLICY_TARGETS, parse_settings
from dshmem.store.formats.yamltext import with_key
from dshmem.store.ledger.audit import Row
from dshmem.system.projects import Place
from tests.support.strategies import bodies, tag_lists, titles

moments = st.integers(1, 4 * 10**12)


@given(titles, tag_lists, moments, titles, bodies)
def test_note(title, tags, moment, workspace, body):
    info = NoteInfo("n", "notes/n.md", title, tags, moment, moment, workspace, "s")
    assert parse_note(info.path, decode(render_note(info, body).encode(), "n"))[:2] == (info, body)


@given(st.sampled_from(LAYERS), titles, bodies, tag_lists, moments)
def test_entry(layer, name, body, tags, moment):
    entry = Entry(
        "e",
        "entries/e.md",
        layer,
        layer.home(Place(name, name, "p")),
        body,
        tags,
        name,
        3,
        moment,
        moment,
        name,
    )
    assert parse_entry(entry.path, render_entry(entry)) == entry


@given(st.builds(Persona, st.booleans(), st.sampled_from(PRESETS), bodies | st.just("")), bodies)
def test_persona(persona, old):
    assert parse_persona(render_persona(persona, old)) == persona


@given(bodies, bodies)
def test_an_edit_of_one_section_leaves_the_others(old, new):
    assume(not any(mark in old + new for mark in ("##", "```", "~~~")))
    page = Page(f"top\n\n## A\n{old}\n\n## B\nkept\n")
    edited = page.with_text(page.find("a"), new)
    assert edited == f"top\n\n## A\n{new}\n\n## B\nkept\n"


@given(
    st.lists(
        st.tuples(
            st.sampled_from([*POLICY_TARGETS, "source:mcp"]), st.sampled_from([*POLICIES, None])
        )
    )
)
def test_settings(edits):
    text, expected = "# mine\nlanguage: zh\n", {}
    for key, policy in edits:
        text = with_key(text, "config.yaml", ["writePolicies", key], policy)
        expected[key] = policy
    assert parse_settings(text).write_policies == {
        key: value for key, value in expected.items() if value
    }
    assert text.startswith("# mine\nlanguage: zh\n")


@given(
    bodies,
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.lists(st.sampled_from(["\n", "\r\n"]), min_size=1),
)
def test_an_unchanged_text_keeps_its_bytes(body, encoding, ends):
    assume(not body.startswith("\ufeff"))
    data = "".join(line + ends[at % len(ends)] for at, line in enumerate(body.split("\n"))).encode(
        encoding
    )
    assert encode(decode(data, "f"), data) == data


@given(st.none() | st.binary(), st.none() | st.binary(), bodies)
def test_journal(before, after, text):
    commit = Commit(
        Row(text=text), [Change("MEMORY.md", before, after)], history=[("m", Row(seq=1))]
    )
    assert Commit.load(commit.dump()) == commit


@given(bodies, st.none() | st.sampled_from(LAYERS))
def test_intent(text, layer):
    intent = Intent(
        "add", [Step("entry", "add", text=text, layer=layer, place=Place("w", "o", "p"))]
    )
    assert Intent.load(intent.dump()) == intent


@given(st.text(st.sampled_from("a中\x1b\u200d\u202e\ufe0f\U000e0041👨م\n")))
def test_visible_text_hides_nothing(text):
    assert (visible(text) != text) == has_hidden(text)
    assert not set(visible(text)) & set("\x1b\u202e\U000e0041")


lines = st.lists(st.sampled_from("abcdef"), min_size=1, max_size=12).map("\n".join)


@given(lines, lines)
def test_a_diff_accounts_for_every_line(before, after):
    signs = [line.sign for line in diff(before, after, words=True)]
    assert before.count("\n") - signs.count("-") == after.count("\n") - signs.count("+")
    assert bool({"+", "-"} & set(signs)) == (before != after)


def test_merge():
    assert merge("a\nb", "a\nb\ntheirs", "A\nb\nmine") == "A\nb\ntheirs\nmine"
    assert merge("a\nb", "a\nb\nc", "a") == "a\nc"
    assert merge("a\nb", "a\nX", "a\nY") is None
