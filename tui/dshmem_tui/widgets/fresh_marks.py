"""Marks the rows that have just changed, for a few seconds."""

import time
from collections.abc import Hashable, Sequence
from typing import Any

from textual.widget import Widget

from dshmem_tui.widgets.rows import RowList

_SECONDS = 8.0
_TIMER_SLACK = 0.1


class FreshMarks:
    def __init__(self, owner: Widget, lists: Sequence[RowList[Any]]) -> None:
        self._owner, self._lists = owner, lists
        self._ends: dict[Hashable, float] = {}
        for rows in lists:
            rows.fresh = self._ends

    def mark(self, keys: Sequence[Hashable]) -> None:
        if keys and not self._ends:
            self._owner.set_timer(_SECONDS, self._fade)
        self._ends.update(dict.fromkeys(keys, time.monotonic() + _SECONDS))

    def _fade(self) -> None:
        now = time.monotonic() + _TIMER_SLACK
        for key in [key for key, end in self._ends.items() if end <= now]:
            del self._ends[key]
        if self._ends:
            self._owner.set_timer(_SECONDS / 4, self._fade)
        for rows in self._lists:
            rows.refresh()
