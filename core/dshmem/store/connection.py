"""Opens this machine's state: for writing where it can, and else for reading."""

import errno
import sqlite3
import time
from contextlib import suppress

from dshmem.domain import times
from dshmem.store.files.queue import QUEUE, Queue
from dshmem.store.folder import StoreFolder
from dshmem.store.ledger.audit import Audit
from dshmem.store.ledger.database import SET_ASIDE, Ledger
from dshmem.store.ledger.faults import as_os_error, is_write_failure
from dshmem.system import disk
from dshmem.words import locale_language, say

_RETRY_SECONDS = 5  # after which a reader looks whether a full disk has room again
_LASTING = (errno.EACCES, errno.EPERM, errno.EROFS)


class Connection:
    def __init__(self, folder: StoreFolder, ledger: Ledger) -> None:
        self._folder, self._ledger = folder, ledger
        self.queue = self._own_queue = Queue(folder.private / QUEUE)
        self._old_queue = Queue(folder.lock_folder / QUEUE)
        self.obstacle: OSError | None = None  # to writing
        self._retry_at = 0.0

    def open(self) -> None:
        if self._folder.absence():
            self._open_for_reading(FileNotFoundError(), retry_after=0)
            return
        try:
            self._open_for_writing()
        except OSError as error:
            self._open_for_reading(error)
        except sqlite3.OperationalError as error:
            if not is_write_failure(error):
                raise
            self._open_for_reading(as_os_error(error, self._ledger.file))

    def is_outdated(self) -> bool:
        """Whether opening again would give something else."""
        if self.obstacle and self.obstacle.errno not in _LASTING:
            return time.monotonic() >= self._retry_at
        return self._ledger.replaced() or not (self.obstacle or self._folder.lock_folder.exists())

    def _open_for_writing(self) -> None:
        folder, ledger = self._folder, self._ledger
        laid_out = folder.lock_folder.exists()  # `git clean` takes it, with any empty folder
        folder.make_lock()
        if not (laid_out and not folder.holds_old_state() and ledger.open(writable=True)):
            with folder.locked():
                folder.lay_out()
                disk.make_folder(folder.private)
                if folder.holds_old_state():
                    from dshmem.store.migration.ledger import move_ledger

                    move_ledger(folder, ledger.file)
                if not ledger.open(writable=True):
                    ledger.create(in_memory=False)
                self.take_old_state()
        disk.make_folder(self._own_queue.folder)
        self.obstacle, self.queue = None, self._own_queue

    def take_old_state(self) -> None:
        """Needs the lock."""
        if self._folder.holds_old_state():
            from dshmem.store.migration.files import move_files

            move_files(self._folder, Audit(self._ledger), self._own_queue)

    def take_late_requests(self) -> None:
        """Those of a 0.1.0 process that has run on since the upgrade."""
        if not self.obstacle and self._old_queue.ids():
            from dshmem.store.migration.files import move_requests

            with suppress(OSError), self._folder.locked():
                move_requests(self._folder, Audit(self._ledger), self._own_queue)

    def give_up_writing(self, error: sqlite3.Error) -> None:
        """Under the lock, so that no other thread's commit is recorded in memory only."""
        obstacle = as_os_error(error, self._ledger.file)
        with self._folder.locked():
            self._open_for_reading(obstacle)

    def _open_for_reading(self, obstacle: OSError, retry_after: float = _RETRY_SECONDS) -> None:
        """What reading has to record goes to a copy of the ledger in memory."""
        self.obstacle, self._retry_at = obstacle, time.monotonic() + retry_after
        opened = False
        with suppress(sqlite3.DatabaseError):  # the files alone are enough to read from
            opened = self._ledger.open(writable=False)
        if not opened:
            self._ledger.create(in_memory=True)
        if self._folder.holds_old_state():
            from dshmem.store.migration.files import UnmovedQueue
            from dshmem.store.migration.ledger import read_in_place

            self.queue = UnmovedQueue(self._folder)
            if not opened:
                read_in_place(self._folder, self._ledger)

    def replace_damaged_ledger(self) -> None:
        ledger = self._ledger
        if self.obstacle:
            ledger.create(in_memory=True)
            return
        with self._folder.locked():
            if ledger.is_damaged():
                aside = ledger.set_aside(times.now())
                ledger.put(SET_ASIDE, aside.name)
                import logging

                message = say(locale_language(), "error.ledger_set_aside", path=aside)
                logging.getLogger("dshmem").warning(message)
            self.open()
