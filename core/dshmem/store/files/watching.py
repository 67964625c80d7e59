"""Follows the store live, with a slow stat check behind the system's notifications."""

import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress

from watchfiles import Change, watch

from dshmem.domain.files import FOLDERS, is_memory_path
from dshmem.domain.outcome import Progress
from dshmem.errors import DshmemError
from dshmem.store.store import Store
from dshmem.system import disk

_TICK_SECONDS = 4.0
_FIRST_BATCH_MS = 100  # an empty one comes after this, if nothing has happened
_STEP_MS = 20  # a change shows in one to two steps, and each step wakes the thread
_SETTLE_SECONDS = 0.15
_INDEX_SECONDS = 3.0
_SCAN_SHARE = 0.0004  # of one core, for the full checks that find what no notification told


class Watcher(threading.Thread):
    """Calls `changed`, from its own thread, whenever memory, the queue or the log has changed."""

    def __init__(
        self,
        store: Store,
        changed: Callable[[], None],
        progress: Progress | None = None,
        failed: Callable[[DshmemError], None] | None = None,
    ) -> None:
        super().__init__(name="dshmem-watcher", daemon=True)
        self._store, self._changed, self._progress, self._failed = store, changed, progress, failed
        self._stopping = threading.Event()
        self._version: object = None
        self._next_scan = self._next_index = 0.0

    def stop(self) -> None:
        self._stopping.set()
        if self is not threading.current_thread():
            self.join()

    def run(self) -> None:
        self._store.mirror.watchers += 1
        try:
            while not self._stopping.is_set():
                self._next_scan = 0.0
                try:
                    self._follow(self._folders())
                except (OSError, RuntimeError):  # a folder has gone, or the system has no watches
                    self._attempt(self._catch_up)
                    self._stopping.wait(0.5)
        except _StoppedError:
            pass
        finally:
            self._store.mirror.watchers -= 1

    def _folders(self) -> dict[str, str]:
        """The folders to watch, by real path, each with its prefix in the store."""
        store = self._store
        wanted = {store.root: "", store.private: "/", store.queue.folder: "/"}
        wanted |= {store.root / folder: f"{folder}/" for folder in FOLDERS}
        if not store.root.is_dir():
            wanted[store.root.parent] = "/"
        return {os.path.realpath(path): prefix for path, prefix in wanted.items() if path.is_dir()}

    def _follow(self, folders: dict[str, str]) -> None:
        """Returns when the folders themselves have changed, as a watch does not outlive that."""
        batches = watch(
            *folders,
            watch_filter=None,
            debounce=50,
            step=_STEP_MS,
            stop_event=self._stopping,
            rust_timeout=_FIRST_BATCH_MS,
            yield_on_timeout=True,
            force_polling=False,
            recursive=False,
            ignore_permission_denied=True,
        )
        next_tick = 0.0
        with closing(batches):
            for changes in batches:
                if not changes and time.monotonic() < next_tick:
                    continue
                paths = {file: self._in_store(folders, file) for _, file in changes}
                reshaped = any((Change.deleted, folder) in changes for folder in folders)
                if reshaped or any(
                    path and not os.path.exists(file) for file, path in paths.items()
                ):
                    # An editor may be between its rename and its write, or `rm` still at work.
                    self._settle()
                    reshaped = reshaped or self._store.ledger.replaced()
                if reshaped or folders != self._folders():
                    return
                # The first batch shows that the watch is running, so the scan leaves no gap.
                edited = sorted(filter(None, paths.values()))
                self._attempt(self._catch_up, edited if next_tick else edited or None)
                next_tick = time.monotonic() + _TICK_SECONDS

    def _settle(self) -> None:
        stamps: object = None
        for _ in range(20):
            before, stamps = (
                stamps,
                [disk.stamp(self._store.root / name) for name in ("", *FOLDERS)],
            )
            if before == stamps or self._stopping.wait(_SETTLE_SECONDS):
                return

    @staticmethod
    def _in_store(folders: dict[str, str], file: str) -> str:
        folder, name = os.path.split(file)
        path = folders.get(folder, "/") + name
        return path if is_memory_path(path) else ""

    def _attempt(self, work: Callable[..., None], *arguments: object) -> None:
        try:
            self._store.guarded(lambda: work(*arguments))
        except DshmemError as error:
            if self._failed and self._version != str(error):
                _call_back(self._failed, error)
            self._version = str(error)

    def _catch_up(self, paths: list[str] | None = None) -> None:
        store = self._store
        if paths and not store.connection.is_outdated():
            store.mirror.check(paths)
            self._announce()
        store.refresh()
        self._announce()
        if time.monotonic() >= self._next_scan:
            started = time.thread_time()
            for folder in FOLDERS:
                store.mirror.scan(folder, self._report)
            rest = (time.thread_time() - started) / _SCAN_SHARE
            self._next_scan = time.monotonic() + min(max(5, rest), 600)
        store.refresh_notes()
        self._announce()
        if paths == [] and time.monotonic() >= self._next_index:
            with suppress(OSError):  # it is derived, and is tried again
                store.write_index()
            self._next_index = time.monotonic() + _INDEX_SECONDS

    def _report(self, done: int, total: int) -> None:
        if self._stopping.is_set():
            raise _StoppedError
        if self._progress:
            _call_back(self._progress, done, total)
        self._announce(queue_only=True)

    def _announce(self, *, queue_only: bool = False) -> None:
        store = self._store
        queue = disk.stamp(store.queue.folder), sorted(store.queue.ids())
        version = queue, store.copies.revision(), store.audit.last_seq(), store.mirror.strays()
        known = self._version if isinstance(self._version, tuple) else (None,)
        if known[0] != queue if queue_only else known != version:
            self._version = version
            _call_back(self._changed)


def _call_back(callback: Callable[..., None], *arguments: object) -> None:
    """Readers rely on the watcher for edits, so no fault of its user may end it."""
    try:
        callback(*arguments)
    except Exception:
        logging.getLogger("dshmem").exception("%r", callback)


class _StoppedError(Exception):
    pass
