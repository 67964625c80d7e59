"""Each format, in the shapes in which people have it."""

import json
import re
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dshmem import Memory
from dshmem.domain.audit import AuditFilter
from dshmem.domain.intent import Intent, set_persona
from dshmem.domain.kinds import Layer, Scope
from dshmem.domain.moves import added_to
from dshmem.domain.place import Place
from dshmem.domain.records import Preset
from dshmem.domain.steps import RemoveNote
from dshmem.exchange.exporting import as_one_text
from dshmem.exchange.sections import sections_in
from dshmem.system.projects import locate
from tests.support.helpers import Agent, fails, memory_files
from tests.support.memento import memento_database
from tests.support.strategies import bodies, tag_lists, titles

GUIDE = """# Orders

Read this first,
then the rest.

## Build and test

- Run `make test`,
  which needs Docker
  - on macOS, start it first
* 用 uv，不要用 pip

1. First step

Deploy like this:

```sh
# not a heading

make deploy
```

| Env | Host |
|---|---|
| staging | blue |

---

### A heading that is far too long to be kept as a tag

[docs]: https://example.invalid/docs

## Nothing below
"""


def bring(memory, path, name=None):
    return memory.as_person().apply_import(memory.read_import(path, locate(), name))


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return path


def stored(memory):
    return [(str(entry.layer), entry.text, entry.tags) for entry in memory.entries()]


ROWS = [
    {
        "id": "1",
        "memory": "Likes tea",
        "metadata": None,
        "categories": None,
        "created_at": "2026-07-20T01:02:03.456789-07:00",
    },
    {
        "memory": "住在杭州",
        "metadata": {"category": "home", "tags": ["city"]},
        "categories": ["personal_details"],
    },
]


@pytest.mark.parametrize(
    "payload",
    [ROWS, {"facts": ROWS}, {"results": ROWS}, {"count": 2, "next": None, "results": ROWS}],
)
def test_mem0(memory, project, payload):
    bring(memory, write(project / "export.json", payload))
    assert stored(memory) == [
        ("user/user-global", "Likes tea", ()),
        ("user/user-global", "住在杭州", ("home", "city", "personal_details")),
    ]


def test_hermes(memory, project):
    write(project / "hermes/memories/USER.md", "Name: 小林\r\nLikes § signs\r\n§\r\nShort answers")
    write(project / "hermes/memories/MEMORY.md", "## Machine\n- Debian\n- zsh\n")
    bring(memory, project / "hermes")
    assert stored(memory) == [
        ("agent/user-global", "Machine:\n- Debian\n- zsh", ()),
        ("user/user-global", "Name: 小林\nLikes § signs", ()),
        ("user/user-global", "Short answers", ()),
    ]


def test_claude_md(memory, project):
    bring(memory, write(project / "CLAUDE.md", GUIDE))
    assert [text for _, text, _ in stored(memory)] == [
        "Orders:\nRead this first,\nthen the rest.",
        "Orders › Build and test:\n" + GUIDE[GUIDE.index("- Run") : GUIDE.index("\n\n---")],
        "Orders › Build and test › A heading that is far too long to be kept as a tag:\n[docs]: https://example.invalid/docs",
    ]
    assert stored(memory)[1][::2] == ("agent/workspace", ())


def test_a_personal_claude_md_applies_everywhere(memory, tmp_path):
    bring(memory, write(tmp_path / "user/.claude/CLAUDE.md", "- Be brief"))
    assert stored(memory) == [("user/user-global", "Be brief", ())]


@given(
    st.lists(
        st.sampled_from(
            [
                "# ",
                "## ",
                "- ",
                "  ",
                "    ",
                "1. ",
                "> ",
                "```",
                "---",
                "===",
                "\n",
                "\n\n",
                "|",
                ": ",
                "W",
            ]
        ),
        max_size=30,
    )
)
def test_no_word_of_any_markdown_is_lost(pieces):
    text = "".join(f"w{at}x" if piece == "W" else piece for at, piece in enumerate(pieces))
    kept = " ".join(part for section in sections_in(text) for part in [section.text])
    assert all(word in kept for word in re.findall(r"w\d+x", text))


@pytest.mark.parametrize("target", ["memory", "memory/MEMORY.md"])
def test_claude_auto_memory(memory, project, target):
    folder = project / "memory"
    write(
        folder / "MEMORY.md",
        "# Memory\n- [db.md](db.md)\n- [Tone](tone.md) — keep it short\n- [Gone](gone.md) — no file\n\nFree text.\n",
    )
    write(
        folder / "tone.md",
        "---\nname: tone\ndescription: How to reply\nmetadata:\n  type: feedback\n---\n\nNo summaries.\n",
    )
    write(
        folder / "db.md",
        '---\nname: "Database: layout"\ndescription: Where tables live\ntype: project\n---\nIn schema app.',
    )
    bring(memory, project / target)
    assert [text for _, text, _ in stored(memory)] == [
        "[Gone](gone.md) — no file",
        "Free text.",
        "How to reply\n\nTone: keep it short\n\nNo summaries.",
    ]
    (note,) = memory.notes()
    assert (note.title, note.tags, memory.read(note.id).text) == (
        "Database: layout",
        ("project",),
        "Where tables live\n\nIn schema app.",
    )


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_memento_database_with_rows_still_in_its_log(memory, person, project, tmp_path, version):
    file = tmp_path / "old/memory.db"
    with closing(memento_database(file, version, project)):
        before = {side.name: side.read_bytes() for side in file.parent.iterdir()}
        assert b"pnpm" not in before["memory.db"]
        _, outcome = bring(memory, file)
        assert {side.name: side.read_bytes() for side in file.parent.iterdir()} == before
        assert bring(memory, file.parent)[1].status == "unchanged"
    assert Agent(memory).texts == ["回复用中文", "Uses pnpm"]
    entry = memory.entries()[1]
    assert (entry.recall_count, entry.tags, entry.version) == (
        3 * (version > 2),
        ("build",) * (version > 3),
        1 + (version > 3),
    )
    assert [request.summary for request in memory.pending()] == ["A summary"] * (version > 1)
    assert [row.text for row in memory.audit(AuditFilter(session="old-session"))] == ["Uses pnpm"]
    person.undo(outcome.row.seq)
    assert (memory.entries(), memory.pending()) == ([], [])


def test_a_newer_memento_database_is_refused(memory, project, tmp_path):
    memento_database(tmp_path / "memory.db", 5, project).close()
    with fails("STORE_UNSUPPORTED_VERSION"):
        bring(memory, tmp_path / "memory.db")
    with closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE x (y)")
    with fails("ADAPTER_PAYLOAD", "other.db"):
        bring(memory, tmp_path / "other.db")


def test_what_does_not_fit_goes_to_the_archive_once_and_one_undo_takes_all_back(
    auto, memory, person, project
):
    auto.add("x" * 900, scope="user-global")
    before = memory_files(memory.root)
    texts = [f"Fact {number}. ".ljust(40, "字") for number in range(10)]
    file = write(project / "facts.json", [{"memory": text} for text in [*texts, texts[0]]])
    assert "8 sent to the archive" in memory.read_import(file, locate()).summary(memory.say)
    assert memory_files(memory.root) == before
    bring(memory, file)
    assert (
        sorted([*auto.texts[1:], *(memory.read(note.id).text for note in memory.notes())]) == texts
    )
    assert bring(memory, file)[1].status == "unchanged"
    person.undo()
    assert memory_files(memory.root) == before


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("a.json", '[{"memory": "ok"},\n {"memory": }]', "a.json:2:13"),
        ("a.json", '[{"memory": "ok"}, {"memory": null}]', "#2"),
        ("a.json", '[{"memory": "ok"}, {"memory": "a\\u0000"}]', "#2"),
        ("a.json", '{"messages": [{"role": "user", "content": "hi"}]}', "raw chat messages"),
        ("a.json", "", "not valid JSON"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        (
            "a.json",
            '{"schema": "memory-export-v1", "entries": [{"text": "x", "track": "team", "scope": "workspace"}]}',
            "#1",
        ),
        (
            "a.json",
            '{"schema": "dshmem-backup", "version": 1, "files": {"notes/../../x.md": "x"}}',
            "outside the store",
        ),
        ("MEMORY.md", "- one\n- two\n", "hermes-memory-md, claude-code-memory-md"),
        ("CLAUDE.md", "x" * 5_000_001, "5,000,000"),
    ],
    ids=range(10),
)
def test_a_bad_file_names_the_place_and_changes_nothing(memory, project, name, content, named):
    with fails("ADAPTER_PAYLOAD", named):
        bring(memory, write(project / name, content))
    assert not memory.audit()


@pytest.mark.parametrize(
    "name", ["memory-export-v1", "mem0", "hermes-memory-md", "claude-code-memory-md"]
)
def test_each_export_reads_back(auto, memory, project, tmp_path, name):
    texts = ["Two\n\nparagraphs", "# 中文\n- a list", "Plain"]
    for text in texts:
        auto.add(text, tags=["t"])
    Agent(memory, workspace=tmp_path / "secret-project").add("Private")
    exported = as_one_text(memory.export(name, locate()))
    assert ("Private" in exported) == (not name.endswith("-md"))
    with Memory(tmp_path / "second") as second:
        bring(second, write(project / "exported", exported), name)
        assert Agent(second).texts == texts


items = st.tuples(st.sampled_from([*Layer, *Scope]), bodies, titles, tag_lists)


@settings(max_examples=40)
@given(st.lists(items, max_size=6), bodies, st.binary(max_size=20), st.booleans())
def test_a_backup_restores_an_equal_store(stored_items, custom, damaged, delete):
    with (
        tempfile.TemporaryDirectory() as folder,
        Memory(f"{folder}/a") as first,
        Memory(f"{folder}/b") as second,
    ):
        for layer, text, title, tags in stored_items:
            first.as_person().apply(
                Intent.of(added_to(layer, Place("/w", "o", "p"), text, title, tags))
            )
        first.as_person().apply(set_persona(preset=Preset.CUSTOM, custom=custom))
        if delete and first.notes():
            first.as_person().apply(Intent.of(RemoveNote(first.notes()[0].id)))
        first.call("memory", {"action": "query"}, preset="p")
        (first.root / "notes/我的 笔记.md").write_bytes(damaged)
        (first.root / "MEMORY.md").write_bytes((custom * 3001).encode("utf-16"))
        backup = write(
            Path(folder, "backup.json"), as_one_text(first.export("dshmem-backup", Place()))
        )
        bring(second, backup)
        assert memory_files(second.root) == memory_files(first.root)
        assert second.entries() == first.entries()
        assert bring(second, backup)[1].status == "unchanged"


def test_a_backup_never_overwrites_newer_text(auto, memory, project):
    auto.core("User", "- as it was")
    backup = write(project / "backup.json", as_one_text(memory.export("dshmem-backup", Place())))
    auto.core("User", "- as it is", "replace")
    bring(memory, backup)
    assert memory.item("User").text == "- as it is"
    assert [hit.title for hit in memory.search("was").hits] == ["From a backup: MEMORY.md"]


def test_a_date_in_seconds(memory, project):
    bring(memory, write(project / "a.json", [{"memory": "x", "created_at": 1_780_000_000}]))
    assert memory.entries()[0].created == 1_780_000_000_000
