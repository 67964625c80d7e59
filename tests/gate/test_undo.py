"""Undo, outside edits, and forget."""

import pytest

from dshmem.domain import times
from dshmem.domain.audit import AuditFilter, AuditKind, AuditView
from dshmem.domain.intent import Intent, edit, remove
from tests.support.helpers import Agent, configure, fails, files_holding, memory_files, write_note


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


@pytest.mark.parametrize("kind", ["entry", "note", "deleted note", "section"])
def test_forget_leaves_no_trace_in_any_byte(auto, memory, person, root, kind):
    auto.core("Projects", "- stays")
    old, new = "zebra-crossing 旧的秘密", 'okapi "quoted" 新的秘密'
    if kind == "entry":
        reference = auto.add(old).data["id"]
    elif kind == "section":
        reference = auto.core("Private", old).data["id"]
    else:
        reference = auto.note("Zebra crossing", old + "\nfiller" * 3000).data["id"]
    auto.step()
    person.apply(Intent.of(edit(item := memory.item(reference), item.title, new, ())))
    auto.core("Projects", "- stays too")
    person.reject(auto.add(f"{new} \x1b").request.id)
    memory.scratch.keep_draft("edit:x", {"values": [new]})
    Agent(memory, "s2").step()
    assert memory.search("okapi").total == ("note" in kind)
    if kind == "deleted note":
        auto.call("memory_delete", id=reference)
    person.forget(memory.item(reference, deleted=True))
    assert [files_holding(memory.home, word) for word in ("ebra", "okapi", "的秘密")] == [
        [],
        [],
        [],
    ]
    assert not memory.search("okapi").total
    assert "ebra" not in "".join(auto.step())
    assert memory.item("Projects").text == "- stays\n- stays too"
    assert len(memory.history(memory.item("Projects"))) == 2
    with fails("INVALID_INPUT"):
        person.undo(memory.audit()[0].seq)


def test_forget_spares_what_only_shares_its_words(auto, memory, person):
    auto.add("Python")
    note = auto.note("Deployment", "## Steps to reproduce\nmine").data["id"]
    other = auto.note("Deployment of Python", "## Steps to reproduce\ntheirs").data["id"]
    deleted = auto.call("memory_delete", id=other).data["seq"]
    request = auto.add("Deployment uses Python \x1b").request
    person.forget(memory.item(memory.entries()[0].id))
    person.forget(memory.item(note))
    person.undo(deleted)
    assert [kept.id for kept in memory.notes()] == [other]
    assert [waiting.id for waiting in memory.pending()] == [request.id]


def test_undoing_a_merge_from_one_items_history_brings_all_back(auto, memory, person):
    auto.add("one")
    auto.add("two")
    merged = auto.call("memory", action="consolidate", matches=["one", "two"], text="both").data
    person.undo(merged["seq"], path=memory.item(merged["id"]).path)
    assert auto.texts == ["one", "two"]
