"""What sync tools and git leave behind is named, and never reaches a model."""

import pytest

from dshmem.system.projects import locate
from tests.support.helpers import dshmem, dshmem_json, fails, write_note
from tests.support.terminal import Terminal

ADDED_BY_TOOLS = [
    " (conflicted copy)",
    " (Li's conflicted copy 2026-01-05)",
    " (conflicted copy 2026-01-05 101500)",
    " (Case Conflict)",
    " (Li 的冲突副本 2026-01-05)",
    "（冲突的副本 2026-01-05）",
    " (Li 衝突的複本 2026-01-05)",
    "_conflict-20260105-101500",
    "_冲突文件_Li_20260105101500",
    ".sync-conflict-20260105-101500-ABCDEFG",
    "-DESKTOP-4F7K2QX",
    "-OFFICE",
    "-Li的MacBook Pro",
    " 2",
    " (1)",
    " - 副本",
    "_REMOTE_4242",
]
CONFLICT = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> origin/main"


def copy_beside(file, name):
    copy = file.with_name(name.format(stem=file.stem))
    copy.write_text(file.read_text("utf-8").replace("of mine", "of theirs"), "utf-8")
    return copy


@pytest.fixture
def originals(auto, root):
    auto.add("Entry of mine")
    auto.note("Note of mine")
    auto.core("User", "- Line of mine")
    return [*root.glob("entries/*"), *root.glob("notes/*"), root / "MEMORY.md"]


@pytest.mark.parametrize(
    "name",
    [*(f"{{stem}}{added}.md" for added in ADDED_BY_TOOLS), "{stem}.md.orig", "{stem}.md~HEAD"],
)
def test_a_conflict_copy_is_named_and_not_used(memory, root, originals, name):
    copies = [copy_beside(file, name) for file in originals]
    assert "theirs" not in memory.prompt(locate()).text
    assert memory.search("theirs").total == 0
    assert {p.path: p.error.key for p in memory.problems()} == {
        copy.relative_to(root).as_posix(): "store.conflict_copy" for copy in copies
    }
    for copy in copies:
        copy.unlink()
    assert not memory.problems()


def test_a_copy_may_come_before_its_original_and_outlive_it(memory, person, originals):
    note, data = originals[1], originals[1].read_bytes()
    copy = copy_beside(note, "{stem} 2.md")
    note.unlink()
    assert [one.title for one in memory.notes()] == ["Note of theirs"]
    note.write_bytes(data)
    assert [one.title for one in memory.notes()] == ["Note of mine"]
    copy_beside(originals[0], "{stem} 2.md")
    for original in originals[:2]:
        person.forget(memory.plan_forget(original.stem))
    assert (memory.notes(), memory.entries()) == ([], [])
    copy.rename(copy.with_name("theirs.md"))
    assert [one.title for one in memory.notes()] == ["Note of theirs"]


def test_a_persons_own_names_are_notes(memory, root):
    names = [
        "chapter",
        "chapter 2",
        "chapter-API",
        "resolving a conflict",
        "处理冲突",
        "conflict (git)",
    ]
    for name in names:
        write_note(root, name, name, "Body")
    (root / "MEMORY-ideas.md").write_text("Mine")
    assert {note.id for note in memory.notes()} == set(names)
    assert not memory.problems()


def test_doctor_and_a_running_tui_name_them(root, originals):
    with Terminal() as tui:
        tui.expect("Note of mine")
        copy_beside(root / "MEMORY.md", "MEMORY.sync-conflict-1.md")
        tui.expect("! MEMORY.sync-conflict-1.md")
        write_note(root, "merged", "Merged", CONFLICT)
        tui.expect("! notes/merged.md")
    report = dshmem("doctor", ok=False)
    assert "MEMORY.sync-conflict-1.md is a conflict copy" in report
    assert "notes/merged.md has git conflict markers at line 8" in report


@pytest.mark.parametrize(
    "text", [f"---\ntitle: T\n---\n{CONFLICT}\n", f"---\n{CONFLICT}\n---\nBody\n", CONFLICT]
)
def test_a_note_with_conflict_markers_is_not_served(root, text):
    write_note(root, "n", "T", "ours")
    assert dshmem_json("search", "ours")["total"] == 1
    (root / "notes/n.md").write_text(text)
    assert dshmem_json("search", "ours")["total"] == 0
    assert "conflict markers" in dshmem("call", "memory_read", '{"id": "n"}', ok=False)


def test_a_note_about_conflicts_is_a_note(auto, memory):
    auto.note("Fenced", f"```\n{CONFLICT}\n```")
    auto.note("One marker", "Look for\n<<<<<<< HEAD")
    with fails("INVALID_INPUT", "code fence"):
        auto.note("Bare", CONFLICT)
    assert len(memory.notes()) == 2


@pytest.mark.parametrize("left", ["front matter", "nothing", "blank lines"])
def test_an_entry_emptied_by_hand_is_gone_until_that_is_undone(root, originals, left):
    head = originals[0].read_text().replace("Entry of mine", "")
    originals[0].write_text({"front matter": head, "nothing": "", "blank lines": "\n \n"}[left])
    assert "Entry of mine" not in dshmem("prompt")
    dshmem("undo", dshmem_json("audit")[0]["seq"])
    assert "Entry of mine" in dshmem("prompt")
