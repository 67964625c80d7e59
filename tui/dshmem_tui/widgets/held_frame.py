"""Lets the steps of one action come on screen together."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from textual.screen import Screen

_AT_MOST_SECONDS = 0.05


class HeldFrame:
    """A frame for each step would only delay the last, and show a list beside the wrong card."""

    def __init__(self, screen: Screen[Any]) -> None:
        self._screen, self._batch = screen, ExitStack()
        self._deadline: asyncio.TimerHandle | None = None
        self._is_due = False  # released, and not yet painted
        self._waiting: list[Callable[[], None]] = []

    def hold(self) -> None:
        if not self._deadline:
            self._batch.enter_context(self._screen.app.batch_update())
            self._deadline = asyncio.get_running_loop().call_later(_AT_MOST_SECONDS, self.release)

    def release(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None
            self._batch.close()
            self._is_due = True
            self._screen.call_after_refresh(self._painted)
            while self._waiting:
                self._screen.call_after_refresh(self._waiting.pop(0))

    def _painted(self) -> None:
        self._is_due = False

    def once_shown(self, callback: Callable[[], None]) -> None:
        """At once, or else when the held frame is on screen."""
        if self._deadline:
            self._waiting.append(callback)
        elif self._is_due:
            self._screen.call_after_refresh(callback)
        else:
            callback()
