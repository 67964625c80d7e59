"""Sees a request within milliseconds, while agents are at work.

A watch wakes its thread at every step. The store's own takes long steps so that an idle TUI costs
next to nothing; this one takes short steps, on the queue alone, for a minute after any change.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_STEP_MS = 2
_ALERT_SECONDS = 60


class Lookout:
    def __init__(self, queue_folder: Path, changed: Callable[[], None]) -> None:
        self._folder, self._changed = queue_folder, changed
        self._until: float | None = None
        self._stopped = False
        self._thread: threading.Thread | None = None

    def stir(self) -> None:
        """The first call only tells that the store has been read, and so starts nothing."""
        if self._until is None:
            self._until = 0.0
            return
        self._until = time.monotonic() + _ALERT_SECONDS
        if not (self._stopped or (self._thread and self._thread.is_alive())):
            self._thread = threading.Thread(target=self._watch, name="dshmem-lookout", daemon=True)
            self._thread.start()

    def is_set(self) -> bool:
        """Whether to stop: watchfiles asks this at every step."""
        return self._stopped or time.monotonic() > (self._until or 0.0)

    def stop(self) -> None:
        self._stopped = True
        if self._thread:
            self._thread.join()

    def _watch(self) -> None:
        from watchfiles import Change, watch

        with suppress(OSError, RuntimeError):  # the store's own watch still sees everything
            for _ in watch(
                self._folder,
                watch_filter=lambda change, path: change is Change.added and path.endswith(".json"),
                debounce=50,
                step=_STEP_MS,
                stop_event=self,
                force_polling=False,
                recursive=False,
            ):
                self._changed()
