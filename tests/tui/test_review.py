"""Deciding on requests."""

from contextlib import suppress

import pytest

from dshmem import DshmemError
from dshmem.domain.actor import Actor
from dshmem.domain.intent import Intent
from dshmem.domain.steps import EditEntry
from dshmem_tui.panes import detail
from dshmem_tui.screens import main
from tests.support.helpers import Agent, configure, memory_files


def stored(memory, agent, *texts, **more):
    for text in texts:
        memory.as_person().approve(agent.add(text, **more).request.id)


def marks(person):
    spans = (span for one in person.main.detail.detail.paragraphs for span in one.spans)
    return [text for text, ink in spans if ink in ("added", "removed")]


async def test_the_card_and_one_key_each_way(open_tui, agent, memory):
    stored(memory, agent, "A; B; C")
    agent.actor = Actor("mcp", agent.actor.place, "session-7", client="codex")
    agent.replace("B", "只有 B")
    agent.add("Second")
    async with open_tui() as person:
        await person.sees(
            "2 pending",
            "- A; B; C",
            "+ 只有 B",
            "Budget",
            "7 → 4 / 2000",
            "codex",
            "Can still be saved",
        )
        assert "session-7" not in person.text
        await person.press("enter")
        await person.sees("codex · mcp", "session session-7")
        await person.press("escape")
        assert marks(person) == ["A;", "; C", "只有"]
        await person.decide("只有", "a")
        await person.decide("Second", "r")
        await person.sees("0 pending", "✗ rejected Second", "Nothing to decide")
        assert agent.texts == ["只有 B"]
        await person.press("u", "u")
        await person.sees("1 pending")
        assert agent.texts == ["A; B; C"]


async def test_reason_edit_and_send_elsewhere(open_tui, agent, memory):
    for text in ("Rejected one", "Edited one", "Global one", "Archived one"):
        agent.add(text)
    async with open_tui() as person:
        await person.decide("Rejected one", "R")
        await person.type("不对")
        await person.press("enter")
        await person.decide("Edited one", "e")
        await person.editor()
        await person.type(" 改")
        await person.sees("12 / 2000")
        await person.press("ctrl+s")
        await person.decide("Global one", "m")
        await person.pick("About me · Everywhere")
        await person.decide("Archived one", "m")
        await person.pick("Archive")
        await person.sees("0 pending")
    assert memory.audit()[-1].reason == "不对"
    assert [(str(e.layer), e.text) for e in memory.entries()] == [
        ("user/workspace", "Edited one 改"),
        ("user/user-global", "Global one"),
    ]
    assert [note.title for note in memory.notes()] == ["Archived one"]


async def test_replace_the_similar_item(open_tui, agent, memory):
    stored(memory, agent, "Builds run on the Alpha machine")
    memory.as_person().approve(agent.core("User", "- 用的是 macOS 14\n- other").request.id)
    agent.add("Builds run on the Bravo machine")
    agent.core("User", "- 用的是 macOS 15")
    async with open_tui() as person:
        await person.sees("≈ overlaps Builds run on the Alpha machine", "r reject · s replace")
        assert marks(person) == ["Bravo", "Alpha"]
        await person.decide("Builds run on the Bravo machine", "s")
        await person.sees("Approved in place of: Builds run on the Alpha machine")
        await person.decide("macOS 15", "s")
        await person.sees("0 pending")
    assert (agent.texts, memory.item("User").text) == (
        ["Builds run on the Bravo machine"],
        "- 用的是 macOS 15\n- other",
    )


@pytest.mark.parametrize(
    ("store", "phrases"),
    [
        (
            lambda agent: agent.add("Builds run on the Alpha machine", scope="user-global"),
            ["would also reach other projects"],
        ),
        (
            lambda agent: agent.note("Builds", "Builds run on Alpha", scope="user-global"),
            ["would lose the old text"],
        ),
        (
            lambda agent: agent.note("Builds", "Builds run on Alpha.\n\n" + "Precious.\n" * 90),
            ["All of this would go", "Precious."],
        ),
    ],
)
async def test_replace_asks_before_doing_more_than_the_card_shows(
    open_tui, agent, memory, store, phrases
):
    memory.as_person().approve(store(agent).request.id)
    agent.add("Builds run on the Bravo machine")
    before = memory_files(memory.root)
    async with open_tui((80, 24)) as person:
        await person.decide("Bravo", "=")
        await person.pick("Alpha")
        await person.sees(*phrases)
        await person.press("escape")
        await person.sees_no("Replace it?")
    assert (memory_files(memory.root), len(memory.pending())) == (before, 1)


async def test_replace_asks_before_dropping_the_rest_of_a_wrapped_bullet(open_tui, agent, memory):
    text = "- Builds run on the Alpha machine\n  since May\n- Hosts:\n  staging: 10.0.0.1"
    memory.as_person().approve(agent.core("Environment", text).request.id)
    agent.add("Builds run on the Bravo machine")
    async with open_tui() as person:
        await person.decide("Bravo", "s")
        await person.sees("All of this would go", "since May")
        await person.press("enter")
        await person.sees("0 pending")
        agent.core("Environment", "staging: 10.0.0.9")
        await person.decide("10.0.0.9", "s")
        await person.sees("0 pending")
    assert memory.item("Environment").text.startswith(
        "- Builds run on the Bravo machine\n- Hosts:\n"
    )
    assert "10.0.0.1" not in memory.item("Environment").text


async def test_replace_asks_before_rejecting_a_whole_batch(open_tui, agent, memory):
    agent.add("Builds run on the Bravo machine")
    agent.core("Environment", "- Builds run on the Alpha machine\n- Likes tea")
    async with open_tui((80, 24)) as person:
        await person.decide("Bravo", "s")
        await person.sees("All of this would go", "+ - Likes tea")
        await person.press("enter")
        await person.sees("0 pending")
    assert agent.texts == ["Builds run on the Bravo machine"]


async def test_replace_an_item_that_is_searched_for(open_tui, agent, memory):
    memory.as_person().approve(agent.core("Environment", "- Editor: vim\n- zsh").request.id)
    agent.add("Writes code in Helix")
    async with open_tui() as person:
        await person.sees("by words only")
        await person.decide("Helix", "s")
        await person.sees("Search for the item")
        await person.press(*"vim", "enter")
        await person.pick("Environment")
        await person.sees("which line")
        await person.pick("vim")
        await person.sees("would also reach other projects")
        await person.press("enter")
        await person.sees("0 pending")
        assert memory.item("Environment").text == "- Writes code in Helix\n- zsh"
        await person.press("u")
        await person.sees("Undid")
    assert memory.item("Environment").text == "- Editor: vim\n- zsh"


async def test_replace_a_pending_request_and_what_was_rejected_before(open_tui, agent, memory):
    memory.as_person().reject(agent.add("The server listens on port 9090").request.id, "wrong")
    Agent(memory, "s2").add("The server listens on port 8080")
    with suppress(DshmemError):  # the first time, it is only told of the rejection
        agent.add("The server listens on port 9090")
    agent.add("The server listens on port 9090")
    async with open_tui() as person:
        await person.go_to("3", "9090")
        await person.sees("! rejected before", "wrong", "port 8080  pending")
        await person.decide("9090", "equals_sign")
        await person.pick("8080")
        await person.sees("0 pending")
    assert agent.texts == ["The server listens on port 9090"]


@pytest.mark.usefixtures("with_model")
async def test_a_card_gains_what_is_alike_in_meaning_when_the_model_has_loaded(
    open_tui, agent, memory
):
    stored(memory, agent, "回复一律使用中文")
    agent.add("Always reply in Chinese")
    async with open_tui() as person:
        await person.until(lambda: person.main.detail.detail.similar)
        await person.sees("≈1 add")
        assert person.main.detail.detail.similar[0].text == "回复一律使用中文"


async def test_a_changed_target_is_shown_anew_and_not_applied(open_tui, agent, memory):
    stored(memory, agent, "old text")
    agent.replace("old", "new text")
    async with open_tui() as person:
        await person.sees("- old text")
        memory.as_person().apply(Intent.of(EditEntry(memory.entries()[0].id, "by hand")))
        await person.sees("- by hand", "target has changed")
        await person.decide("hand", "a")
        await person.sees("nothing was applied")
        assert agent.texts == ["by hand"]
        await person.decide("hand", "a")
    assert agent.texts == ["new text"]


async def test_a_key_just_after_a_card_appears_decides_nothing(
    open_tui, agent, memory, monkeypatch
):
    monkeypatch.setattr(detail, "SETTLE_SECONDS", 3600)
    async with open_tui() as person:
        agent.add("Slips in")
        await person.sees("+ Slips in")
        await person.press("a")
        await person.sees("only just appeared")
        await person.press("r", "A", "ctrl+y")
    assert len(memory.pending()) == 1


@pytest.mark.parametrize("busy", ["slash", "j"])
async def test_a_request_moves_nothing_while_the_person_is_busy(
    open_tui, agent, memory, monkeypatch, busy
):
    monkeypatch.setattr(main, "IDLE_SECONDS", 3600 if busy == "j" else 0)
    async with open_tui() as person:
        await person.press(busy)
        focused = person.app.focused
        agent.add("Arrives")
        await person.sees("1 pending")
        await person.press("a")
        assert person.app.focused is focused
        assert "+ Arrives" not in person.text
    assert len(memory.pending()) == 1


async def test_marked_requests_are_decided_together(open_tui, agent):
    for text in ("one", "hid\x1bden", "three", "unmarked"):
        agent.add(text)
    async with open_tui() as person:
        await person.press("space", "space", "space")
        await person.decide("unmarked", "a")
        await person.sees("2 pending", "1 left out", "hid␛den: flagged")
    assert agent.texts == ["one", "three"]


async def test_a_removal_among_marked_requests_is_left_out(open_tui, agent, memory):
    stored(memory, agent, "precious")
    agent.add("one")
    agent.call("memory", action="remove", match="precious")
    agent.add("three")
    agent.add("unmarked")
    async with open_tui() as person:
        await person.press("space", "space", "space")
        await person.decide("unmarked", "a")
        await person.sees("2 pending", "1 left out", "precious: it removes")
    assert agent.texts == ["precious", "one", "three"]


async def test_a_notes_card_shows_its_scope_and_m_changes_it(open_tui, agent, memory):
    agent.note("Runbook")
    async with open_tui() as person:
        await person.sees("Archive · project")
        await person.decide("Runbook", "m")
        await person.pick("Archive · Everywhere")
        assert [note.place.workspace for note in await person.until(memory.notes)] == [""]
        await person.go_to("2", "Runbook")
        await person.press("m")
        await person.pick("Archive · This project")
        await person.until(lambda: memory.notes()[0].place.name == "project")


async def test_always_allow_then_review_later_then_revoke(open_tui, agent, memory):
    agent.note("First")
    async with open_tui() as person:
        await person.decide("First", "A")
        await person.sees("ask +1")
        assert [agent.note(title).status for title in ("Keep me", "Drop me")] == ["saved", "saved"]
        assert agent.add("An entry").status == "queued"
        await person.go_to("3", "Keep me")
        await person.decide("Keep me", "a")
        await person.go_to("3", "Drop me")
        await person.decide("Drop me", "r")
        await person.sees_no("unreviewed")
        await person.press("o")
        await person.pick("Archive", "d")
        await person.until(lambda: not memory.settings().write_policies)
        await person.pick("Everything else")
        await person.sees("refuse")
        await person.pick("off")
        await person.until(lambda: memory.settings().write_policy == "off")
    assert {note.title for note in memory.notes()} == {"First", "Keep me"}


async def test_keys_can_be_remapped_and_the_mouse_works(open_tui, agent, memory):
    configure(memory, "keys: {approve: x}")
    agent.add("By key")
    agent.add("Left alone")
    agent.add("By mouse")
    async with open_tui() as person:
        await person.decide("By key", "a")
        assert not agent.texts
        await person.decide("By key", "x")
        await person.sees("2 pending")
        await person.pilot.click("#requests", (5, 2))
        await person.sees("+ By mouse", "x approve  r reject")
        await person.pilot.click("#footer", (3, 0))
        await person.until(lambda: agent.texts == ["By key", "By mouse"])


async def test_in_an_agents_shell_it_only_shows(open_tui, agent, memory, monkeypatch):
    agent.add("Mine")
    monkeypatch.setenv("DSH_SHELL", "1")
    async with open_tui() as person:
        await person.decide("Mine", "a")
        await person.sees("Read-only", "DSH_SHELL is set")
    assert len(memory.pending()) == 1


async def test_a_long_request_says_how_long_it_is(open_tui, agent):
    agent.note("Looks short", "harmless" + "\n" * 100 + "and then this")
    async with open_tui() as person:
        await person.sees("102 lines", "+ harmless", "▼")
        await person.press("enter", "G")
        await person.sees("+ and then this", "Can still be saved")


async def test_the_log_names_a_rejected_note_by_its_title(open_tui, agent, person):
    person.reject(agent.note("Release runbook", "Tag it.\nWatch the error rate.").request.id)
    async with open_tui((80, 24)) as reader:
        await reader.press("4")
        await reader.sees("rejected Release runbook")
