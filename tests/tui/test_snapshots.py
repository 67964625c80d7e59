"""The demo at three sizes in both languages. `pytest --snapshot-update` renews the pictures."""

import os
import time

import pytest

from dshmem import Memory
from dshmem.domain import times
from dshmem_tui import demo


@pytest.fixture
def still(monkeypatch):
    """A clock that is the same on every run."""
    ticks = iter(range(10**6))
    monkeypatch.setattr(times, "now", lambda: 1_798_900_000_000)
    monkeypatch.setattr(times, "precise", lambda: times.now() + next(ticks))
    with monkeypatch.context() as zone:
        zone.setitem(os.environ, "TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    "size", [(160, 45), (80, 24), (40, 15), (60, 45)], ids=lambda size: f"{size[0]}x{size[1]}"
)
async def test_screens(open_tui, home, still, snapshot, size, lang):
    demo.furnish(home, lang)
    with Memory(home) as memory:
        for turn in demo.TURNS:
            demo.take_turn(memory, turn)
    async with open_tui(size, lang, demo.PLACE, demo=True) as person:
        await person.sees("▶")
        await person.pilot.pause()
        assert person.text == snapshot(name="request")
        await person.press("2", "slash", *"部署")
        await person.sees("hugo", "MB")
        await person.until(lambda: person.main.detail.detail.footnote)
        await person.pilot.pause()
        assert person.text == snapshot(name="search")
