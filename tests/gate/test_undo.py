"""Undo, and outside edits."""

import pytest

from dshmem.domain import times
from dshmem.domain.audit import AuditFilter, AuditKind, AuditView
from dshmem.domain.intent import Intent, remove
from dshmem.errors import Code
from tests.support.helpers import (
    Agent,
    configure,
    dshmem,
    fails,
    memory_files,
    write_note,
)


@pytest.mark.parametrize("outside", [False, True])
def test_twenty_deleted_notes_come_back_byte_for_byte(memory, person, root, outside):
    files = [write_note(root, f"n{number}", "标题", "body\r\nmore") for number in range(20)]
    items, before = [memory.item(note.id) for note in memory.notes()], memory_files(root)
    if outside:
        for file in files:
            file.unlink()
    else:
        person.apply(Intent.of(*remove(items)))
    assert not memory.notes()
    assert len(memory.deleted_notes()) == 20
    person.undo(memory.audit()[0].seq)
    assert memory_files(root) == before


def test_undo_keeps_later_unrelated_edits(auto, memory, person):
    first = auto.core("User", "- first").data["seq"]
    auto.core("User", "- second")
    auto.add("line one\nline two")
    edited = auto.replace("one", "line 1\nline two").data["seq"]
    auto.replace("two", "line 1\nline two", tags=["later"])
    person.undo(first, edited)
    assert memory.item("User").text == "- second"
    assert [(entry.text, entry.tags) for entry in memory.entries()] == [
        ("line one\nline two", ("later",))
    ]
    with fails("CONFLICT", "already"):
        person.undo(first)


def test_undo_refuses_to_lose_a_later_edit_of_the_same_text(auto, person):
    added = auto.add("old").data["seq"]
    auto.replace("old", "new")
    with fails("CONFLICT", "later change"):
        person.undo(added)
    assert auto.texts == ["new"]


def test_undo_of_a_session(auto, memory, person):
    other = Agent(memory, "s2")
    auto.add("mine")
    other.core("User", "- theirs")
    auto.core("User", "- mine")
    auto.replace("mine", "still mine")
    auto.note("Mine")
    person.undo_session("s1")
    assert (auto.texts, memory.notes(), memory.item("User").text) == ([], [], "- theirs")
    assert [row.session for row in memory.unreviewed()] == ["s2"]
    person.undo()
    assert auto.texts == ["still mine"]


def test_undo_walks_back_through_a_persons_actions(agent, memory, person):
    kept, dropped = agent.add("kept").request, agent.add("dropped").request
    person.approve(kept.id)
    person.reject(dropped.id)
    person.undo()
    assert [request.id for request in memory.pending()] == [dropped.id]
    person.undo()
    assert not agent.texts
    with fails("INVALID_INPUT", "nothing to undo"):
        person.undo()


def test_an_outside_edit_of_the_settings_is_logged_and_undone(memory, person):
    configure(memory, "writePolicy: ask")
    memory.settings()
    for text in ("writePolicy: auto", "writePolcy: auto"):
        configure(memory, text)
        row = memory.audit()[0]
        assert (row.action, row.source) == ("external", "external")
        assert memory.effects(row.seq)[0].sides == ("writePolicy: ask", text)
        person.undo(row.seq)
        assert memory.settings().write_policy == "ask"


def test_old_audit_rows_are_pruned(auto, memory, monkeypatch):
    auto.add("old")
    configure(memory, "writePolicy: auto\nauditRetentionDays: 7")
    memory.settings()
    later = times.now() + 8 * times.DAY_MS
    monkeypatch.setattr(times, "now", lambda: later)
    auto.add("new")
    assert [row.text for row in memory.audit()] == ["new"]


def test_audit_filters(auto, memory):
    for number in range(300):
        auto.note(f"note {number}")
    Agent(memory, "s2").add("100% sure")
    auto.step()
    assert len(memory.audit(AuditFilter(AuditKind.NOTES))) == 300
    assert [row.text for row in memory.audit(AuditFilter(text="0%"))] == ["100% sure"]
    assert [row.action for row in memory.audit(AuditFilter(session="s2"))] == ["add"]
    assert [row.action for row in memory.audit(AuditFilter(AuditView.ALL), 2)] == [
        "snapshot",
        "add",
    ]


def test_undoing_a_merge_from_one_items_history_brings_all_back(auto, memory, person):
    auto.add("one")
    auto.add("two")
    merged = auto.call("memory", action="consolidate", matches=["one", "two"], text="both").data
    person.undo(merged["seq"], path=memory.item(merged["id"]).path)
    assert auto.texts == ["one", "two"]


def test_a_page_or_layer_that_was_over_its_budget_comes_back(auto, memory, root):
    page = "## Mine\n" + "x" * 3941
    (root / "MEMORY.md").write_text(page)
    memory.page()
    (root / "MEMORY.md").unlink()
    dshmem("undo", memory.audit()[0].seq)
    assert memory.page().text == page
    entry = auto.add("y" * 1500).data["id"]
    configure(memory, "writePolicy: auto\nbudgets: {user: {workspace: 100}}")
    dshmem("remove", entry)
    dshmem("undo")
    assert auto.texts == ["y" * 1500]


def test_undo_steps_past_what_it_cannot_take_back(agent, memory, person):
    dshmem("add", "first")
    person.reject(agent.add("The key is sk-" + "a1B2" * 8).request.id)
    assert "passed over: 1" in dshmem("undo")
    assert (agent.texts, memory.pending()) == ([], [])


def test_undo_steps_past_a_collision_after_saying_so(auto):
    dshmem("add", "first")
    dshmem("add", "second")
    auto.replace("second", "changed by the agent")
    assert "next undo steps past" in dshmem("undo", ok=False)
    dshmem("undo")
    assert auto.texts == ["changed by the agent"]


def test_an_unreviewed_line_is_looked_for_in_its_own_section(auto, memory):
    auto.core("Removed", "- the first line")
    auto.core("Renamed", "- something else")
    dshmem("edit", "Renamed", "--text", "- something else\n- the first line")
    dshmem("remove", "Removed")
    dshmem("edit", "Renamed", "--title", "New name")
    assert [row.item for row in memory.unreviewed()] == ["Renamed"]


def test_an_empty_id_names_no_session(auto, person):
    auto.add("Likes tea")
    Agent(auto.memory, "s2").add("Logs are kept for 30 days")
    with fails(Code.ENTRY_NOT_FOUND):
        person.undo_session("")
