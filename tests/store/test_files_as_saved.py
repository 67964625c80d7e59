"""Files as people save them read the same as clean ones, or get a message that names the cause."""

import codecs
import json
import os
import stat

import pytest

from dshmem import Memory
from dshmem.domain import times
from dshmem.domain.intent import Intent, edit, set_settings
from dshmem.domain.steps import AddNote, EditNote
from dshmem.system.projects import locate
from tests.support.helpers import Agent, configure, fails, memory_files, write_note

NOTE = "---\nid: n\ntitle: fix: the #123 bug\ntags: deploy, 部署\n---\n\nBody.\n第二行\n"
PAGE = "Intro\n\n## 用户\n- one\n\n## Environment\n- two\n"
SAVED = {
    "clean": str.encode,
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "no-final-newline": lambda text: text.rstrip().encode(),
    "blank-above": lambda text: f"\n{text}\n\n".encode(),
}
saved_ways = pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)


def causes(memory):
    return " ".join(str(problem.error) for problem in memory.problems())


@saved_ways
def test_every_file_reads_as_the_clean_one(memory, root, save):
    (root / "notes/n.md").write_bytes(save(NOTE))
    (root / "MEMORY.md").write_bytes(save(PAGE))
    (root / "PERSONA.md").write_bytes(save("---\nenabled: true\npreset: custom\n---\n\n简短\n"))
    (root / "config.yaml").write_bytes(save("# 注释\nwritePolicy: off\nbudgets:\n  core: 99\n"))
    (root / "entries/e.md").write_bytes(
        save("---\ntrack: user\nscope: user-global\n---\n\n一\n二\n")
    )
    note = memory.read("n")
    assert (note.info.title, note.info.tags, note.text) == (
        "fix: the #123 bug",
        ("deploy", "部署"),
        "Body.\n第二行",
    )
    assert [section[:2] for section in memory.page().sections] == [
        ("", "Intro"),
        ("用户", "- one"),
        ("Environment", "- two"),
    ]
    assert memory.persona().injected("en") == "简短"
    assert (memory.settings().write_policy, memory.settings().core_budget) == ("off", 99)
    assert [entry.text for entry in memory.entries()] == ["一\n二"]
    assert not memory.problems()


@saved_ways
def test_an_edit_keeps_the_encoding_and_line_ends(auto, root, save):
    (root / "MEMORY.md").write_bytes(save(PAGE))
    auto.core("用户", "- new")
    assert (root / "MEMORY.md").read_bytes() == save(PAGE.replace("- one\n", "- one\n- new\n"))


@pytest.mark.parametrize(
    "head",
    [
        'title: "Deploy: it"\ntags: [a, b]',
        "Title : 'Deploy: it'\nTags:\n  - a\n  - \"b\"",
        "title：Deploy: it\ntags: a，b",
        "title: Deploy: it  \ntags: a、b、",
        "# a comment\ntitle: >-\n  Deploy:\n  it\ntags:\n- a\n- b",
        "  title: Deploy: it\n  tags: #a #b",
    ],
)
def test_front_matter_as_typed(memory, root, head):
    (root / "notes/n.md").write_text(f"---\n{head}\n--- \nBody", encoding="utf-8")
    note = memory.read("n")
    assert (note.info.title, note.info.tags, note.text) == ("Deploy: it", ("a", "b"), "Body")


@pytest.mark.parametrize(
    "spelled",
    [
        "2026-09-21",
        "2026/9/21 10:15",
        "2026年9月21日",
        '"2026-09-21T10:15"',
        "21.09.2026",
        "9/21/2026 3:04 PM",
        "Sep 21, 2026",
        "Monday, September 21st 2026, 10:15 am",
        "21 Sep 2026",
    ],
)
def test_dates_as_typed(memory, root, spelled):
    write_note(root, "n", "T", "B", created=spelled)
    assert times.local(memory.read("n").info.created) == "2026-09-21"


def test_an_ambiguous_date_is_named_and_the_note_still_reads(memory, root):
    write_note(root, "n", "T", "B", created="01/02/2026")
    assert "01/02/2026" in causes(memory)
    assert memory.read("n").text == "B"


@pytest.mark.parametrize(
    "title",
    ["fix: the bug", "[wip] x", "no", "#1 issue", '"a" vs "b"', "007", '"quoted"', "'x'", ">"],
)
def test_titles_read_back_exactly(auto, memory, title):
    auto.note(title, tags=["a, b", "#c", "[d]"])
    (note,) = memory.notes()
    assert (note.title, note.tags) == (title, ("a, b", "#c", "[d]"))


def test_a_note_is_written_as_dsh_core_memory_writes_it(auto, root):
    note_id = auto.note("fix: the #123 bug", tags=["deploy", "部署"]).data["id"]
    assert note_id[15:] == "-fix-the-123-bug"
    text = (root / f"notes/{note_id}.md").read_text(encoding="utf-8")
    assert text.startswith(
        f"---\nid: {note_id}\ntitle: fix: the #123 bug\ntags: deploy, 部署\ncreated: 20"
    )
    assert text.endswith("\n---\n\nBody.\n")


def test_notes_without_front_matter(memory, person, root):
    (root / "notes/我的 笔记.md").write_text("只有正文", encoding="utf-8")
    (root / "notes/b.MD").write_text(
        "---\nA rule, then prose.\n---\n```\n# code\n```\n# Heading\n正文", encoding="utf-8"
    )
    assert {hit.title for hit in memory.search("正文").hits} == {"我的 笔记", "Heading"}
    assert "A rule" in memory.read("b").text
    person.apply(Intent.of(edit(memory.item("b"), "Renamed", memory.read("b").text, ["t"])))
    assert memory.read("b.md").info.title == "Renamed"
    assert "A rule" in memory.read("b").text


def test_text_cannot_add_a_front_matter_key(auto, memory):
    auto.note("x\ndeleted: true", "---\ndeleted: true\n---")
    assert [note.title for note in memory.notes()] == ["x deleted: true"]
    with fails("INVALID_INPUT"):
        auto.note("x", tags=["a\ndeleted: true"])


@pytest.mark.parametrize(
    "reference", ["../../x", "../MEMORY", "/etc/passwd", "..\\x", "%", "*", ".md"]
)
@pytest.mark.parametrize("tool", ["memory_read", "memory_delete"])
def test_an_id_cannot_leave_the_archive(auto, home, tool, reference):
    (home / "x.md").write_text("outside")
    auto.note("inside")
    with fails("ENTRY_NOT_FOUND"):
        auto.call(tool, id=reference)


def test_a_heading_in_a_code_fence_is_not_a_section(auto, memory, root):
    (root / "MEMORY.md").write_text(
        "## A\n```md\n## inside\n<<<<<<< shown\n```\n##中文\n```\n## B\n", encoding="utf-8"
    )
    assert memory.page().titles == ["A", "中文", "B"]
    for text in ("## Sneaked\nx", "<<<<<<< HEAD"):
        with fails("INVALID_INPUT"):
            auto.core("A", text)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("## 用户\n- 中文".encode("gbk"), "not UTF-8"),
        ("## A\nx".encode("utf-16-le"), "not UTF-8"),
        (b"<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n", "conflict markers"),
    ],
)
def test_a_damaged_page_is_left_alone_and_its_last_good_copy_is_used(
    auto, memory, root, damage, cause
):
    auto.core("User", "- good line")
    (root / "MEMORY.md").write_bytes(damage)
    with fails("STORE_CORRUPT", "MEMORY.md", cause):
        auto.core("User", "- more")
    assert (root / "MEMORY.md").read_bytes() == damage
    assert auto.note("Notes still work").status == "saved"
    assert cause in causes(memory)
    with Memory(memory.home) as reopened:
        assert "- good line" in reopened.prompt(locate()).text


def test_one_bad_file_leaves_the_rest_working(auto, memory, root):
    auto.note("Good")
    (root / "notes/gbk.md").write_bytes("中文".encode("gbk"))
    (root / "notes/huge.md").write_bytes(b"x" * 4_000_001)
    (root / "notes/folder.md").mkdir()
    write_note(root, "sub/nested", "Nested", "x")
    (root / "entries/bare.md").write_text("no front matter")
    (root / "config.yml").write_text("writePolicy: off")
    (root / "PERSONA.md").write_text("---\npreset: wram\n---\n")
    for litter in ("a.md.tmp-1-2", "._a.md", ".DS_Store"):
        (root / "notes" / litter).write_bytes(b"\xff")
    assert {p.path for p in memory.problems()} == {
        "notes/gbk.md",
        "notes/huge.md",
        "notes/folder.md",
        "notes/sub",
        "entries/bare.md",
        "config.yml",
        "PERSONA.md",
    }
    assert [note.title for note in memory.notes()] == ["Good"]
    with fails("STORE_CORRUPT", "notes/gbk.md"):
        auto.call("memory_delete", id="gbk")


def test_an_edit_keeps_unknown_keys_comments_links_and_modes(person, root, tmp_path):
    real = tmp_path / "dotfiles.md"
    real.write_text("---\n# mine\ntitle: Old\naliases:\n  - x\ncreated: 2026/09/01\n---\nBody\n\n")
    real.chmod(0o640)
    (root / "notes/n.md").symlink_to(real)
    person.apply(Intent.of(EditNote("n", title="New")))
    assert real.read_text().startswith(
        "---\n# mine\ntitle: New\naliases:\n  - x\ncreated: 2026/09/01\nupdated: "
    )
    assert real.read_text().endswith("\n---\nBody\n\n")
    assert (root / "notes/n.md").is_symlink()
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


def test_new_files_are_private(auto, memory, root):
    auto.note("A")
    auto.add("B")
    auto.note("held \x1b")
    (root / "config.yaml").unlink()
    memory.close()
    assert not [file for file in (root, *root.rglob("*")) if file.stat().st_mode & 0o077]
    assert (root / ".gitignore").read_text().split() == ["index.json", ".dshmem/"]


def test_a_dsh_core_memory_folder_opens_in_place(tmp_path):
    root = tmp_path / "我的 .venv/node_modules/a#b?c%20/memory"
    write_note(root, "20260901-101500-a", "Kept", "Body")
    (root / "notes/20260901-101500.md").write_text(
        "---\ndeleted: true\nid: 20260901-101500\n---\n\ngone\n"
    )
    (root / "MEMORY.md").write_text(PAGE, encoding="utf-8")
    (root / "PERSONA.md").write_text(
        "---\nenabled: true\npreset: warm\nupdated: 2026-09-01\n---\n\n# copy of the preset\nmine\n"
    )
    (root / "index.json").write_text("untouched")
    before = memory_files(root)
    with Memory(root.parent) as memory:
        assert [note.title for note in memory.notes()] == ["Kept"]
        assert memory.persona() == (True, "warm", "mine")
        assert not memory.audit()
        with fails("ENTRY_NOT_FOUND"):
            memory.read("20260901-101500")
    assert memory_files(root) == before
    assert (root / "index.json").read_text() == "untouched"
    with Memory(root.parent) as memory:
        memory.as_person().apply(Intent.of(AddNote("新", "x", ("t",))))
    index = json.loads((root / "index.json").read_bytes())
    assert [row["title"] for row in index["notes"]] == ["新", "Kept"]
    assert index["notes"][1] | {"size": 0} == {
        "id": "20260901-101500-a",
        "title": "Kept",
        "tags": [],
        "created": "2026-09-01T02:15:00.000Z",
        "updated": "2026-09-01T02:15:00.000Z",
        "size": 0,
    }


@pytest.mark.parametrize("value", ["off", "Off", "false", "no", '"off"'])
def test_policy_off_in_its_spellings(agent, memory, value):
    configure(memory, f"writePolicy: {value}")
    with fails("WRITE_DENIED"):
        agent.add("x")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("writePolcy: auto", "`writePolcy`. Did you mean `writePolicy`"),
        ("budgets: {user: {global: 5}}", "budgets.user.global"),
        ("writePolicies: {note: auto}", "writePolicies.notes"),
        ("writePolicy: always", "always"),
        ("writePolicy：auto", "ASCII colon"),
        ("writePolicy: off\nwritePolicy: auto", "twice"),
        ("budgets:\n\tcore: 5", "line 2"),
        ("budgets: {core: 3.000}", "3.000"),
        ("budgets: {core: 0}", "at least 1"),
        ("a: &a [*a]", "too large"),
    ],
)
def test_bad_settings_stop_writes_and_name_the_cause(auto, memory, text, named):
    configure(memory, text)
    with fails("INVALID_CONFIG", named):
        auto.add("x")
    assert memory.search("x").total == 0
    configure(memory, "writePolicy: auto")
    assert auto.add("x").status == "saved"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# mine", "# mine\nwritePolicies:\n  core: auto\n"),
        (
            "writePolicies:\n    notes: off # why\n# end\n",
            "writePolicies:\n    notes: off # why\n    core: auto\n# end\n",
        ),
        ("writePolicies:\n  core: ask # why\n", "writePolicies:\n  core: auto # why\n"),
        ("writePolicies: {notes: ask}\n", "writePolicies: {notes: ask, core: auto}\n"),
        ("writePolicies:\nenabled: true", "writePolicies: {core: auto}\nenabled: true"),
    ],
)
def test_changing_a_setting_keeps_the_rest_of_the_file(memory, person, root, before, after):
    (root / "config.yaml").write_text(before)
    person.apply(set_settings({("writePolicies", "core"): "auto"}))
    assert (root / "config.yaml").read_text() == after
    person.apply(set_settings({("writePolicies", "core"): None}))
    assert "core" not in memory.settings().write_policies


def test_an_edit_in_place_is_seen_in_a_large_archive(memory, root):
    files = [write_note(root, f"n{number}", "T", "old") for number in range(300)]
    assert memory.search("old").total == 300
    files[7].write_text("changed")
    os.unlink(files[8])
    with Memory(memory.home) as other:
        assert [hit.id for hit in other.search("changed").hits] == ["n7"]
    assert memory.search("old").total == 298
    assert "changed" not in Agent(memory).step().update
