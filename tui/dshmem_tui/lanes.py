"""Keeps file and database work off the UI thread."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from enum import StrEnum, auto
from typing import Any, TypeVar

from textual.app import App

from dshmem.domain.text import visible
from dshmem_tui.language import cause

T = TypeVar("T")


class Lane(StrEnum):
    """Work in one lane never queues behind work in another."""

    WRITES = auto()
    READS = auto()  # what a command needs before its dialog opens
    IMPORT = auto()
    STATE = auto()
    SEARCH = auto()
    SEARCH_PAGES = auto()
    MEANING = auto()
    DOWNLOAD = auto()
    SYNC = auto()
    PROJECTS = auto()
    TIDY = auto()
    AUDIT = auto()
    DETAIL = auto()
    NEXT_CARD = auto()
    STORY = auto()
    PREVIEW = auto()
    CONNECTION = auto()
    PRESENCE = auto()


# A long diff must not hold up the next selection. Other lanes have one thread, and so an order.
_THREADS = {Lane.DETAIL: 8, Lane.PREVIEW: 8}
_TOAST_SECONDS = 6


class Lanes:
    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._executors: dict[Lane, ThreadPoolExecutor] = {}
        self._last_asked: Counter[Lane] = Counter()
        self._last_shown: Counter[Lane] = Counter()
        self._last_write: asyncio.Future[Any] | None = None
        self.closed = False
        self.tasks: set[asyncio.Task[None]] = set()

    def run(self, lane: Lane, work: Callable[[], T]) -> asyncio.Future[T]:
        if lane not in self._executors:
            self._executors[lane] = ThreadPoolExecutor(_THREADS.get(lane, 1), f"dshmem-{lane}")
        return asyncio.shield(asyncio.wrap_future(self._executors[lane].submit(work)))

    def write(self, work: Callable[[], T]) -> asyncio.Future[T]:
        self._last_write = written = self.run(Lane.WRITES, work)
        return written

    async def writes_done(self) -> None:
        while self._last_write and not self._last_write.done():
            await asyncio.wait([self._last_write])

    async def read(self, work: Callable[[], T], lane: Lane = Lane.READS) -> T:
        """Sees the writes that were asked for before it, and delays none that come after."""
        await self.writes_done()
        return await self.run(lane, work)

    def load(self, lane: Lane, work: Callable[[], T], show: Callable[[T], object]) -> None:
        """Read, then show. One that a newer load overtakes is skipped."""
        if self.closed:
            return
        self._last_asked[lane] += 1
        number = self._last_asked[lane]
        results = self.run(lane, lambda: [work()] if number == self._last_asked[lane] else [])

        async def finish() -> None:
            for result in await results:
                if number > self._last_shown[lane]:
                    self._last_shown[lane] = number
                    show(result)

        self.start(finish())

    def drop_loads(self, lane: Lane) -> None:
        """Those that are under way are not shown."""
        self._last_shown[lane] = self._last_asked[lane]

    def start(self, flow: Awaitable[object]) -> None:
        """Whatever goes wrong in it becomes a message."""

        async def guarded() -> None:
            try:
                await flow
            except Exception as error:
                self.complain(cause(error))

        task = asyncio.create_task(guarded())
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)

    def complain(self, text: str) -> None:
        self._app.clear_notifications()
        self._app.notify(
            visible(text[:600]), severity="warning", markup=False, timeout=_TOAST_SECONDS
        )
        self._app.set_timer(_TOAST_SECONDS + 0.2, self._repaint)

    def _repaint(self) -> None:
        """A toast's edge may cut a wide character in two, which Textual then leaves blank."""
        self._app.screen.refresh()

    def close(self) -> None:
        """Writes that were asked for are finished; reads are dropped."""
        self.closed = True
        for task in self.tasks:
            task.cancel()
        for lane, executor in self._executors.items():
            executor.shutdown(cancel_futures=lane is not Lane.WRITES)
