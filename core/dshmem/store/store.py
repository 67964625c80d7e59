"""The store as one object: its parts, catching up with the files, and the lock."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TypeVar

from dshmem.domain.files import ENTRIES, NOTES, TOP_FILES, Problem
from dshmem.domain.outcome import Progress
from dshmem.errors import BusyError, DshmemError, from_os_error, invalid, unreadable
from dshmem.store.commit import Commit
from dshmem.store.committing import Committer
from dshmem.store.connection import Connection
from dshmem.store.contents import Contents
from dshmem.store.core_memory_index import CoreMemoryIndex
from dshmem.store.feed import ChangeFeed
from dshmem.store.files.markers import Markers
from dshmem.store.files.queue import Queue, QueueReading
from dshmem.store.files.scratch import Scratch
from dshmem.store.folder import LOCK_SECONDS, StoreFolder
from dshmem.store.ledger.audit import Audit
from dshmem.store.ledger.conversations import Conversations
from dshmem.store.ledger.copies import Copies
from dshmem.store.ledger.database import LEDGER, SET_ASIDE, Ledger
from dshmem.store.ledger.faults import as_os_error, is_corruption, is_write_failure
from dshmem.store.ledger.recalls import Recalls
from dshmem.store.ledger.sessions import FrozenSessions
from dshmem.store.mirror import Mirror
from dshmem.system import disk
from dshmem.words import say

_READER_SECONDS = 0.1
_DISK_FAULTS = (OSError, sqlite3.OperationalError)

T = TypeVar("T")


class _Held(threading.local):
    depth = 0


class Store:
    def __init__(self, home: Path) -> None:
        self.folder = StoreFolder(home)
        self.root, self.private = self.folder.root, self.folder.private
        self.presence = self.private / "present"
        self.ledger = Ledger(self.private / LEDGER)
        self.connection = Connection(self.folder, self.ledger)
        self.copies = Copies(self.ledger)
        self.audit = Audit(self.ledger)
        self.markers = Markers(self.private / "sync" / "forgotten")
        self.scratch = Scratch(self.private)
        self.mirror = Mirror(self.folder, self.ledger, self.held_still)
        self.recalls = Recalls(self.ledger)
        self.sessions = FrozenSessions(self.ledger)
        self.conversations = Conversations(self.ledger)
        self.feed = ChangeFeed(self.copies)
        self.contents = Contents(self.copies, self.feed)
        self._index_json = self.feed.subscribe(
            CoreMemoryIndex(self.root, self.ledger, self.mirror, self.locked)
        )
        self._committer = Committer(self)
        self._held = _Held()

    @property
    def queue(self) -> Queue:
        return self.connection.queue

    @property
    def writable(self) -> bool:
        return not self.connection.obstacle

    # Opening

    def open(self) -> None:
        """A first use makes the store. One that has gone missing opens, and says so when used."""
        if self.writable:  # else this is a second try, after the ledger could not be written
            self.connection.open()
        if self.folder.absence():
            return
        self.mirror.adopt()
        if self.writable and (self._committer.journal.unfinished() or any(self._litter())):
            with suppress(BusyError, OSError), self.held_still(_READER_SECONDS):
                for file in self._litter():
                    disk.remove(file)

    def _litter(self) -> Iterator[Path]:
        for folder in (self.root, self.queue.folder):
            yield from (folder / n for n in disk.names_in(folder) if n.endswith(disk.STAGED))

    def start_afresh(self, *, restore: bool) -> None:
        """Make a missing store anew: empty, or from the last seen copies. Nothing is logged."""
        folder = self.folder
        if not folder.absence():
            raise invalid("store.in_place", path=str(self.root))
        folder.remove_dangling_links()
        folder.make_lock()
        with folder.locked():
            self.ledger.open(writable=True)
            gone = [path for path in self.copies.paths() if not os.path.lexists(self.root / path)]
            for path in gone if restore else ():
                if (data := self.copies.get(path).data) is not None:
                    disk.replace(self.root / path, data)
            folder.lay_out()
            self.mirror.record([(p, disk.read(self.root, p)) for p in {*gone, *TOP_FILES}])
            self.connection.open()

    def guarded(self, work: Callable[[], T]) -> T:
        """Run work, outliving a damaged or unwritable ledger. A fault of the disk is named."""
        recorded = self._committer.recorded
        commits = recorded.commits
        try:
            try:
                return work()
            except sqlite3.DatabaseError as error:
                if is_corruption(error):
                    self.connection.replace_damaged_ledger()
                elif is_write_failure(error) and recorded.commits == commits:
                    self.connection.give_up_writing(error)
                else:
                    raise
                return work()
        except _DISK_FAULTS as error:
            cause = as_os_error(error, self.ledger.file)
            if recorded.commits == commits:
                raise from_os_error(cause) from error
            key = "store.erased_in_part" if recorded.last_erased else "store.saved_in_part"
            raise from_os_error(cause, key) from error

    # Reading

    def refresh(self) -> None:
        """Catch up with the page, persona, settings and entries."""
        self.folder.require()
        if self.connection.is_outdated():
            self.connection.open()
        if self.writable and not self._held.depth and self._committer.journal.unfinished():
            try:
                with self.held_still(_READER_SECONDS):
                    pass
            except BusyError:
                return  # a long import is under way, and the copies show the store before it
        self.connection.take_late_requests()
        self.mirror.check_top_files()
        self.mirror.check_folder(ENTRIES)

    def refresh_notes(self, *, edits: bool = True) -> None:
        self.mirror.check_folder(NOTES, edits=edits)

    def problems(self, reading: QueueReading | None = None) -> list[Problem]:
        """A `reading` of the queue spares another."""
        queue = reading or self.queue.read_all()
        problems = self.copies.problems() + self.mirror.strays() + queue.problems
        aside = str(self.private / str(self.ledger.get(SET_ASIDE)))
        if os.path.exists(aside):
            problems.append(Problem(aside, unreadable("error.ledger_set_aside", path=aside)))
        return problems

    def say(self, key: str, /, **values: object) -> str:
        return say(self.contents.settings().language, key, **values)

    # Writing

    def held_still(self, seconds: float = LOCK_SECONDS) -> AbstractContextManager[None]:
        """For a reader: the lock where it can be had, even if a change cannot be finished yet."""
        self.folder.require()
        if not self.writable:
            return nullcontext()
        return self._holding(seconds, (DshmemError, *_DISK_FAULTS))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Exclude other threads and processes, and first finish what a crashed one began."""
        self.folder.require()
        if not self._held.depth and (not self.writable or self.connection.is_outdated()):
            self.connection.open()
        self._check_writable()
        with self._holding(LOCK_SECONDS, ()):
            self._check_writable()  # another thread may have given up meanwhile
            yield

    def _check_writable(self) -> None:
        if obstacle := self.connection.obstacle:
            raise obstacle

    @contextmanager
    def _holding(self, seconds: float, tolerated: tuple[type[Exception], ...]) -> Iterator[None]:
        with self.folder.locked(seconds):
            self._held.depth += 1
            try:
                if self._held.depth == 1 and self.writable:
                    with suppress(*tolerated):
                        self._committer.finish_interrupted()
                yield
            finally:
                self._held.depth -= 1

    def commit(self, commit: Commit, progress: Progress | None = None) -> int:
        """Apply a commit durably and return its audit row's number. Needs the lock."""
        self._check_writable()
        return self._committer.commit(commit, progress)

    def write_index(self) -> None:
        """Bring index.json up to date. It is never done on the path of a write."""
        if self.writable and not (self.folder.absence() or self.ledger.replaced()):
            self._index_json.catch_up()
