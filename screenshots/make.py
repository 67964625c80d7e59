"""Draws the pictures in this folder from the demo: `python screenshots/make.py`.

Search by meaning is in them if the model has been fetched (`dshmem index`).
"""

import asyncio
import os
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from svg import Frame, picture
from textual.pilot import Pilot

from dshmem import Memory
from dshmem.memory import ModelState
from dshmem.system.shell import AGENT_SHELL_VARIABLES
from dshmem_tui import demo
from dshmem_tui.app import MemoryApp
from dshmem_tui.screens.main import IDLE_SECONDS

STILLS = {
    "review": ((126, 32), "en", ["j", "j"]),
    "search-zh": ((126, 32), "zh", ["t", "2", "slash", *"部署"]),
    "narrow": ((48, 24), "en", ["j", "j"]),
    "persona": ((80, 24), "en", ["p", "j", "j"]),
}
FILMS = {"demo": "en", "demo-zh": "zh"}
FILM_SIZE = (120, 30)


class Studio:
    def __init__(self, app: MemoryApp, pilot: Pilot[None]) -> None:
        self.app, self.pilot = app, pilot
        self.frames: list[Frame] = []

    async def shoot(self, *keys: str, seconds: float = 0) -> None:
        await self.pilot.press(*keys)
        await self.pilot.pause(1.5)
        lines = self.app.screen._compositor.render_strips()
        self.frames.append(Frame(lines, str(self.app.current_theme.background), seconds))


@asynccontextmanager
async def studio(size: tuple[int, int], language: str) -> AsyncIterator[Studio]:
    with tempfile.TemporaryDirectory() as home:
        demo.furnish(Path(home), language)
        memory = Memory(home)
        for turn in demo.TURNS[:5]:
            demo.take_turn(memory, turn)
        memory.record_model_offer()
        if memory.model_state() is ModelState.READY:
            memory.embed()
        app = MemoryApp(memory, demo.PLACE, language, demo=True)
        async with app.run_test(size=size) as pilot:
            await pilot.pause(2)
            yield Studio(app, pilot)


async def still(size: tuple[int, int], language: str, keys: list[str]) -> str:
    async with studio(size, language) as scene:
        await scene.shoot(*keys)
    return picture(scene.frames)


async def film(language: str) -> str:
    """Five requests decided, a search, why an entry is there, and a note that comes back."""
    async with studio(FILM_SIZE, language) as scene:
        await scene.shoot(seconds=3)
        for key, seconds in (("a", 2), ("a", 3), ("s", 2), ("a", 2.5), ("r", 1.5)):
            await scene.shoot(key, seconds=seconds)
        await scene.shoot("2", "slash", *"部署", seconds=3)
        await scene.shoot("ctrl+u", *"redis", "enter", seconds=3.5)
        await scene.pilot.press("escape")
        await scene.pilot.pause(IDLE_SECONDS)
        agent = scene.app.memory.as_agent(demo.AGENT)
        await asyncio.to_thread(agent.hear, demo.RECALLING, seconds=30)
        await scene.shoot(seconds=3.5)
    return picture(scene.frames)


def save(name: str, svg: str) -> None:
    Path(__file__).with_name(f"{name}.svg").write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    for variable in AGENT_SHELL_VARIABLES:  # anybody may decide about made-up memory
        os.environ.pop(variable, None)
    for name, language in FILMS.items():
        save(name, asyncio.run(film(language)))
    for name, setting in STILLS.items():
        save(name, asyncio.run(still(*setting)))
