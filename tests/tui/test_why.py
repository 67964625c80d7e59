"""Why something is in memory, what came back unasked, and what each session did."""

from dshmem.domain.audit import AuditKind
from dshmem_tui.screens import main
from tests.support.helpers import Agent, write_note

FLAKY = "test_refund_race is flaky again, it failed twice today"


def talking(agent, said, title="Fix the build"):
    session = agent.memory.as_agent(agent.actor)
    session.introduce("dsh", title)
    return session.hear(said, seconds=30)


def shelve(root):
    write_note(
        root, "flaky", "Flaky test: test_refund_race", "It failed as workers shared a sequence."
    )
    for number in range(20):
        write_note(root, f"n{number}", f"Other {number}", "Nothing to do with it.")


async def test_a_card_and_then_the_item_say_what_led_to_it(open_tui, agent, memory):
    talking(agent, "We use pnpm here")
    agent.add("Uses pnpm")
    async with open_tui() as person:
        await person.sees("You said We use pnpm here", "Fix the build · dsh")
        assert "s1" not in person.text
        await person.decide("Uses pnpm", "a")
        talking(agent, "Version 9, to be exact")
        memory.as_person().approve(agent.replace("pnpm", "Uses pnpm 9").request.id)
        await person.go_to("1", "Uses pnpm 9")
        await person.sees("by dsh “Fix the build”, approved by you (tui)", "all 2 changes")
        await person.press("enter")
        await person.sees("You said We use pnpm here", "You said Version 9", "- Uses pnpm")


async def test_what_was_said_is_hidden_in_an_agents_shell(open_tui, agent, monkeypatch):
    talking(agent, "Between you and me")
    agent.add("A fact")
    monkeypatch.setenv("DSH_SHELL", "1")
    async with open_tui() as person:
        await person.sees("+ A fact")
        await person.press("enter")
        await person.sees("session s1")
        assert "Between" not in person.text


async def test_a_recall_shows_live_and_one_key_dismisses_it(open_tui, agent, memory, root):
    shelve(root)
    async with open_tui((80, 24)) as person:
        assert talking(agent, FLAKY).notes
        await person.sees(f"You said {FLAKY}", "↩ Flaky test", "rare words", "N not relevant")
        await person.press("N")
        await person.sees("Not relevant to such messages: Flaky test")
        assert len(memory.dismissed_recalls()) == 1
        await person.press("u")
        await person.until(lambda: not memory.dismissed_recalls())


async def test_a_recall_moves_nothing_while_the_person_is_busy(
    open_tui, agent, memory, root, monkeypatch
):
    monkeypatch.setattr(main, "IDLE_SECONDS", 3600)
    shelve(root)
    async with open_tui() as person:
        await person.press("j")
        talking(agent, FLAKY)
        await person.sees("↩ Flaky test: test_refund_race ← test_refund_race is", "N not relevant")
        assert person.main.active is person.main.core.list
        await person.press("N")
        (recall,) = await person.until(memory.dismissed_recalls)
    assert memory.audit_row(recall).kind is AuditKind.RECALL


async def test_sessions_are_listed_by_title_and_can_be_undone(open_tui, auto, memory, root):
    shelve(root)
    other = Agent(memory, "s2")
    talking(other, "Hello", "Another matter")
    other.add("Stays")
    auto.step()
    talking(auto, FLAKY)
    auto.call("memory_read", id="n3")
    auto.add("Goes")
    async with open_tui() as person:
        await person.press("S")
        await person.sees("▸ Fix the build  project · dsh", "Another matter")
        await person.sees("Recalled", "Flaky test", "Looked up", "add Goes", "Told at its start")
        await person.press("X")
        await person.sees("Undid what the session saved: Fix the build")
    assert auto.texts == ["Stays"]
