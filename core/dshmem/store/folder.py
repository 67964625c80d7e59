"""The store's folder: whether it is there, what a new one holds, and its lock."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from dshmem.domain.files import FOLDERS, TOP_FILES, private_folder, store_folder
from dshmem.domain.page import PAGE
from dshmem.domain.text import decode, encode
from dshmem.errors import BusyError, DshmemError, StoreMissingError
from dshmem.store.files.lock import LOCK, file_lock
from dshmem.store.ledger.database import LEDGER
from dshmem.system import disk
from dshmem.words import locale_language, say

if TYPE_CHECKING:
    from filelock import BaseFileLock

INDEX = "index.json"
LOCK_SECONDS = 120
_LOCK_FOLDER = ".dshmem"  # in the store, so that every home that shares the store shares the lock
# Either shows that this home has had a store. Release 0.1.0 kept only the relay outside it.
_SIGNS_OF_USE = (LEDGER, "plugin.mjs")


class StoreFolder:
    def __init__(self, home: Path) -> None:
        self.root, self.private = store_folder(home), private_folder(home)
        self.lock_folder = self.root / _LOCK_FOLDER
        self._folders = [str(self.root / name) for name in FOLDERS]

    def absence(self) -> StoreMissingError | None:
        """An empty folder counts as missing: that is what an unmounted drive leaves."""
        if all(map(os.path.isdir, self._folders)):
            return None
        for link in self._dangling_links():
            return StoreMissingError("store.dangling", path=link, target=os.readlink(link))
        # In this order, because another process may be making the store, and then its ledger.
        used = any((self.private / name).exists() for name in _SIGNS_OF_USE)
        if used and not any(os.path.lexists(self.root / n) for n in (*TOP_FILES, *FOLDERS)):
            return StoreMissingError("store.missing", path=str(self.root))
        return None

    def require(self) -> None:
        if absence := self.absence():
            raise absence

    def _dangling_links(self) -> list[str]:
        paths = (str(self.root), *self._folders)
        return [path for path in paths if os.path.islink(path) and not os.path.exists(path)]

    def remove_dangling_links(self) -> None:
        for link in self._dangling_links():
            disk.remove(Path(link))

    def make_lock(self) -> None:
        """Raises OSError where the store cannot be written."""
        disk.make_folder(self.root)
        disk.make_folder(self.lock_folder)
        os.close(os.open(self.lock_folder / LOCK, os.O_CREAT | os.O_RDWR, 0o600))

    def lay_out(self) -> None:
        """Needs the lock."""
        if set(disk.names_in(self.root)) <= {_LOCK_FOLDER}:
            disk.replace(self.root / PAGE, say(locale_language(), "model.template").encode())
        for name in FOLDERS:
            disk.make_folder(self.root / name)
        old = disk.read(self.root, ".gitignore").data
        with suppress(DshmemError):
            text = decode(old or b"", ".gitignore")
            lines = [line for line in (INDEX, f"{_LOCK_FOLDER}/") if line not in text.split()]
            if lines:
                text = "\n".join([*text.splitlines(), *lines, ""])
                disk.replace(self.root / ".gitignore", encode(text, old))

    def holds_old_state(self) -> bool:
        """Release 0.1.0 kept its ledger and queue beside the lock."""
        return bool(set(disk.names_in(self.lock_folder)) - {LOCK})

    @cached_property
    def _lock(self) -> "BaseFileLock":
        return file_lock(self.lock_folder / LOCK)

    @contextmanager
    def locked(self, seconds: float = LOCK_SECONDS) -> Iterator[None]:
        """Excludes other threads and processes. A thread may take it again."""
        try:
            self._lock.acquire(seconds, poll_interval=0.002)
        except TimeoutError:
            raise BusyError(seconds) from None
        try:
            yield
        finally:
            self._lock.release()
