import asyncio
import time
from contextlib import asynccontextmanager

import pytest

from dshmem import Memory
from dshmem.system.projects import locate
from dshmem_tui.app import MemoryApp


def words(row):
    return str([text for text, _ in row.spans])


class Person:
    """Presses keys and reads the screen."""

    def __init__(self, app, pilot):
        self.app, self.pilot, self.main = app, pilot, app.main

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def until(self, condition):
        deadline = time.monotonic() + 30
        while not (value := condition()):
            assert time.monotonic() < deadline, self.text
            await asyncio.sleep(0.01)
        return value

    async def sees(self, *phrases):
        await self.until(lambda: all(phrase in self.text for phrase in phrases))

    async def sees_no(self, phrase):
        await self.until(lambda: phrase not in self.text)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            # A flow that has opened a dialog goes on until that is answered.
            await self.until(lambda: not self.app.lanes.tasks or not self.main.is_active)

    async def type(self, text):
        await self.pilot.press(*text)

    async def decide(self, phrase, key):
        await self.until(
            lambda: (
                any(phrase in one.text for one in self.main.detail.detail.paragraphs)
                and "▶" in self.text
            )
        )
        await self.press(key)

    async def go_to(self, pane, phrase):
        await self.press(pane)
        rows = self.main.active
        row = await self.until(
            lambda: next(
                (row for row in rows.rows.values() if phrase in words(rows.dress(row))), None
            )
        )
        rows.select(row.key)
        await self.until(lambda: self.main.detail.row and self.main.detail.row.key == row.key)

    async def pick(self, phrase, key="enter"):
        await self.until(lambda: hasattr(self.app.screen, "list") and self.app.screen.list.total)
        rows = self.app.screen.list
        rows.select(next(row.key for row in rows.rows.values() if phrase in words(row)))
        await self.press(key)

    async def editor(self):
        await self.until(lambda: hasattr(self.app.screen, "area") and self.app.screen.focused)
        return self.app.screen


@pytest.fixture
def open_tui(home):
    @asynccontextmanager
    async def opened(size=(140, 44), lang=None, place=None, demo=False):
        app = MemoryApp(Memory(home), place or locate(), lang, demo=demo)
        async with app.run_test(size=size, notifications=True) as pilot:
            person = Person(app, pilot)
            await person.until(
                lambda: app.main.state and app.memory._watcher and not app.lanes.tasks
            )
            yield person
            assert "Something went wrong" not in str(list(app._notifications))

    return opened
