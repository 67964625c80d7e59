"""Slow work holds up nothing else. Each test keeps the real work waiting until it has looked."""

import threading
import time
from contextlib import contextmanager

from dshmem import Memory
from dshmem.domain import diff
from tests.support.helpers import write_note


@contextmanager
def held_up(monkeypatch, owner, name, when=lambda *_: True):
    real, begun, released = getattr(owner, name), threading.Event(), threading.Event()

    def waiting(*arguments, **options):
        if when(*arguments):
            begun.set()
            released.wait()
        return real(*arguments, **options)

    monkeypatch.setattr(owner, name, waiting)
    try:
        yield begun
    finally:
        released.set()


def table(step):
    rows = (f"| {n * step % 97} | {n * step % 89} | {n * step % 83} | x |" for n in range(15_000))
    return "\n".join(f"## part {at}" if at % 850 == 0 else row for at, row in enumerate(rows))


async def test_no_card_waits_for_the_diff_of_a_rewritten_table(
    open_tui, agent, memory, root, monkeypatch
):
    for step in (5, 7):
        write_note(root, "table", "Table", table(step))
        memory.notes()
    agent.add("The next card")
    async with open_tui() as person:
        with held_up(monkeypatch, diff, "diff", lambda old, _: len(old) > 280_000) as begun:
            await person.pilot.press("4")
            await person.until(begun.is_set)
            agent.add("Another card")
            await person.sees("2 pending")
            await person.pilot.press("3", "j")
            await person.sees("+ Another card")
        await person.press("4")
        await person.sees("- | 5 | 5 | 5 | x |")


async def test_an_import_preview_delays_no_approval(open_tui, agent, project, monkeypatch):
    (project / "CLAUDE.md").write_text("- imported\n")
    agent.add("Urgent")
    async with open_tui() as person:
        with held_up(monkeypatch, Memory, "read_import") as begun:
            await person.press("i")
            await person.pilot.press(*"CLAUDE.md", "enter")
            await person.until(begun.is_set)
            await person.sees("+ Urgent", "▶")
            await person.pilot.press("a")
            await person.until(lambda: agent.texts == ["Urgent"])
        await person.sees("✓ imported")


async def test_a_slow_refresh_does_not_bring_a_decided_request_back(open_tui, agent, monkeypatch):
    for text in ("First", "Second"):
        agent.add(text)
    async with open_tui() as person:
        await person.sees("+ First", "▶")
        counts, show = [], person.main.requests.show
        monkeypatch.setattr(
            person.main.requests,
            "show",
            lambda state: (counts.append(len(state.pending)), show(state)),
        )
        with held_up(monkeypatch, Memory, "sync_status") as begun:
            person.main.reload()
            await person.until(begun.is_set)
            await person.pilot.press("r")
            await person.sees("1 pending", "+ Second")
        await person.sees("✗ rejected")
        assert set(counts) == {1}


async def test_a_card_that_was_read_ahead_takes_no_key_until_it_is_read_again(
    open_tui, agent, memory, monkeypatch
):
    for text in ("Logs are kept for 30 days", "Logs are kept for 90 days"):
        agent.add(text)
    async with open_tui() as person:
        main = person.main
        await person.sees("+ Logs are kept for 30", "▶")
        await person.until(lambda: main._next_card.after(main.state.pending[0].id, main.state))
        with held_up(monkeypatch, Memory, "card"):
            await person.pilot.press("a")
            await person.sees("+ Logs are kept for 90")
            await person.until(lambda: time.monotonic() > main.detail._settled_at)
            await person.pilot.press("a")
            await person.sees("only just appeared")
        await person.sees("≈ overlaps Logs are kept for 30", "▶")
    assert len(memory.pending()) == 1
