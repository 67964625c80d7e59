"""File locks: the store's own, and the one by which an open TUI shows that it is there."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from dshmem.system import disk

if TYPE_CHECKING:
    from filelock import BaseFileLock

LOCK = "lock"


def file_lock(file: Path, *, thread_local: bool = True) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(file, mode=0o600, thread_local=thread_local)


class Presence:
    """Held by a TUI. The system frees the lock when its process dies, however it dies."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._name = f"{os.getpid()}-{os.urandom(4).hex()}"
        self._lock: BaseFileLock | None = None

    def announce(self) -> None:
        """Safe to repeat, and repeated so that it outlasts the store being recreated."""
        file = self._folder / f"{self._name}.lock"
        if not file.exists() and self._folder.parent.exists():
            self.leave()
            disk.make_folder(self._folder)
            self._lock = file_lock(file, thread_local=False)
            self._lock.acquire()

    def saw_key(self) -> None:
        disk.remove(self._folder / f"{self._name}.away")

    def leave(self) -> None:
        if self._lock:
            self._lock.release()
            self._lock = None
            _clear(self._folder, self._name)


def _clear(folder: Path, name: str) -> None:
    for ending in ("lock", "away"):
        with suppress(OSError):
            disk.remove(folder / f"{name}.{ending}")


def attentive(folder: Path) -> list[str]:
    """The TUIs that are open and have not let a wait run out since their last key."""
    names, alive = disk.names_in(folder), []
    for name in (name.removesuffix(".lock") for name in names if name.endswith(".lock")):
        try:
            with file_lock(folder / f"{name}.lock").acquire(blocking=False):
                pass
            _clear(folder, name)
        except TimeoutError:
            if f"{name}.away" not in names:
                alive.append(name)
    return alive


def mark_away(folder: Path) -> None:
    for name in attentive(folder):
        disk.write(folder / f"{name}.away", b"")
