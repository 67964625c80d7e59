"""Keeps file and database work off the UI thread."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from textual.app import App

from dshmem.domain.text import visible
from dshmem_tui.language import cause

T = TypeVar("T")
WRITES = "writes"


class Lanes:
    """A lane is one thread, so its work ends in the order in which it was asked for."""

    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._threads: dict[str, ThreadPoolExecutor] = {}
        self._asked: Counter[str] = Counter()
        self.tasks: set[asyncio.Task[None]] = set()

    def run(self, work: Callable[[], T], lane: str = WRITES) -> asyncio.Future[T]:
        if lane not in self._threads:
            self._threads[lane] = ThreadPoolExecutor(1, f"dshmem-{lane}")
        return asyncio.shield(asyncio.wrap_future(self._threads[lane].submit(work)))

    def load(self, lane: str, work: Callable[[], T], show: Callable[[T], object]) -> None:
        """Read, then show. A read that a newer one overtakes before it starts is skipped."""
        self._asked[lane] += 1
        number = self._asked[lane]
        results = self.run(lambda: [work()] if number == self._asked[lane] else [], lane)

        async def finish() -> None:
            for result in await results:
                show(result)

        self.start(finish())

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
        self._app.notify(visible(text[:600]), severity="warning", markup=False, timeout=6)

    def close(self) -> None:
        """Writes that were asked for are finished; reads are dropped."""
        for task in self.tasks:
            task.cancel()
        for lane, thread in self._threads.items():
            thread.shutdown(cancel_futures=lane != WRITES)
