"""The store as one object: its folder, its lock, and the only code that changes its files."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from dshmem.domain import times
from dshmem.domain.files import ENTRIES, FOLDERS, NOTES, Problem, private_folder, store_folder
from dshmem.domain.outcome import Progress
from dshmem.domain.page import PAGE
from dshmem.domain.text import decode, encode
from dshmem.errors import BusyError, Code, DshmemError, from_os_error, unreadable
from dshmem.store.commit import Commit
from dshmem.store.contents import Contents
from dshmem.store.core_memory_index import INDEX, CoreMemoryIndex
from dshmem.store.erasure import Erasure
from dshmem.store.feed import ChangeFeed
from dshmem.store.files.journal import Journal, OutsideEditError
from dshmem.store.files.lock import LOCK, file_lock
from dshmem.store.files.queue import Queue
from dshmem.store.files.scratch import Scratch, request_draft
from dshmem.store.ledger.audit import Audit
from dshmem.store.ledger.conversations import Conversations
from dshmem.store.ledger.copies import Copies
from dshmem.store.ledger.database import LEDGER, Ledger, is_corruption
from dshmem.store.ledger.erase import erase_from_ledger
from dshmem.store.ledger.recalls import Recalls
from dshmem.store.ledger.sessions import FrozenSessions
from dshmem.store.mirror import Mirror
from dshmem.system import disk
from dshmem.words import locale_language, say

if TYPE_CHECKING:
    from filelock import BaseFileLock

_LOCK_FOLDER = ".dshmem"  # in the store, so that every home that shares the store shares the lock
_LOCK_SECONDS = 120
_READER_SECONDS = 0.1

T = TypeVar("T")


class Store:
    def __init__(self, home: Path) -> None:
        self.root = root = store_folder(home)
        self.private = private_folder(home)
        self._lock_folder = root / _LOCK_FOLDER
        self.presence = self.private / "present"
        self.ledger = Ledger(self.private / LEDGER)
        self.copies = Copies(self.ledger)
        self.audit = Audit(self.ledger)
        self.queue = Queue(self.private / "queue")
        self.scratch = Scratch(self.private)
        self.mirror = Mirror(root, self.ledger, self.held_still)
        self.recalls = Recalls(self.ledger)
        self.sessions = FrozenSessions(self.ledger)
        self.conversations = Conversations(self.ledger)
        self.feed = ChangeFeed(self.copies)
        self.contents = Contents(self.copies, self.feed)
        self._index_json = self.feed.subscribe(
            CoreMemoryIndex(root, self.ledger, self.mirror, self.locked)
        )
        self._journal = Journal(root, self.private)
        self._unwritable: OSError | None = None
        self._held = threading.local()

    # Opening

    def open(self) -> None:
        """Open the store, and make it first if there is none."""
        if set(disk.names_in(self._lock_folder)) - {LOCK} and os.access(self._lock_folder, os.W_OK):
            self._migrate()
        new = not self.ledger.file.exists()
        if new:
            with suppress(OSError):  # a read-only store still opens, and says so on a write
                self._lay_out()
        self._connect()
        if new:
            self.mirror.adopt()
        if not self._unwritable and (self._journal.unfinished() or any(self._litter())):
            with suppress(DshmemError), self.locked(_READER_SECONDS):  # busy: nothing has crashed
                for file in self._litter():
                    disk.remove(file)

    def _migrate(self) -> None:
        from dshmem.store.migration.move import move_ledger, move_the_rest

        with self._file_lock:
            disk.make_folder(self.private)
            move_ledger(self.root, self._lock_folder, self.ledger)
            self._lay_out()
            self._connect()
            move_the_rest(self.root, self._lock_folder, self.audit, self.queue)

    def _lay_out(self) -> None:
        disk.make_folder(self.root)
        disk.make_folder(self._lock_folder)
        with self._file_lock:
            if set(disk.names_in(self.root)) <= {_LOCK_FOLDER}:
                disk.replace(self.root / PAGE, say(locale_language(), "model.template").encode())
            for folder in (self.root / NOTES, self.root / ENTRIES, self.queue.folder):
                disk.make_folder(folder)
            old = disk.read(self.root, ".gitignore").data
            with suppress(DshmemError):
                text = decode(old or b"", ".gitignore")
                lines = [line for line in (INDEX, f"{_LOCK_FOLDER}/") if line not in text.split()]
                if lines:
                    text = "\n".join([*text.splitlines(), *lines, ""])
                    disk.replace(self.root / ".gitignore", encode(text, old))

    def _litter(self) -> Iterator[Path]:
        for folder in (self.root, self.queue.folder):
            yield from (folder / n for n in disk.names_in(folder) if n.endswith(disk.STAGED))

    def _connect(self) -> None:
        self._unwritable = None
        try:
            # Not the store itself: one that was just deleted may be about to be put back.
            self._lock_folder.mkdir(mode=0o700, exist_ok=True)
            os.close(os.open(self._lock_folder / LOCK, os.O_CREAT | os.O_RDWR, 0o600))
            disk.make_folder(self.private)
        except OSError as error:
            self._unwritable = error
        writable = not self._unwritable
        if not self.ledger.open(writable=writable):
            with self._file_lock if writable else nullcontext():
                if not self.ledger.open(writable=writable):
                    self.ledger.create(in_memory=not writable)

    def guarded(self, work: Callable[[], T]) -> T:
        """Run work, turning faults of the disk into clear errors and outliving a damaged ledger."""
        try:
            try:
                return work()
            except sqlite3.DatabaseError as error:
                if not is_corruption(error):
                    raise
                self.replace_damaged_ledger()
                return work()
        except OSError as error:
            raise from_os_error(error) from error
        except sqlite3.OperationalError as error:
            path = str(self.ledger.file)
            raise DshmemError(Code.STORE_IO, "error.io", path=path, cause=str(error)) from error

    def replace_damaged_ledger(self) -> None:
        if self._unwritable:
            self.ledger.create(in_memory=True)
            return
        with self._file_lock:
            if self.ledger.is_damaged():
                aside = self.ledger.set_aside(times.local(times.now(), "%Y%m%d-%H%M%S"))
                self.ledger.put("set-aside", aside.name)
                import logging

                message = say(locale_language(), "error.ledger_set_aside", path=aside)
                logging.getLogger("dshmem").warning(message)
            else:
                self._connect()

    # Reading

    def refresh(self) -> None:
        """Catch up with the page, persona, settings and entries."""
        if self.ledger.replaced() or (self._unwritable and self._came_back()):
            self._connect()
        if not self._unwritable and self._journal.unfinished() and not self._depth:
            try:
                with self.locked(_READER_SECONDS):
                    pass
            except BusyError:
                return  # a long import is under way, and the copies show the store before it
        self.mirror.check_top_files()
        self.mirror.check_folder(ENTRIES)

    def _came_back(self) -> bool:
        return isinstance(self._unwritable, FileNotFoundError) and self.root.exists()

    def refresh_notes(self, *, edits: bool = True) -> None:
        self.mirror.check_folder(NOTES, edits=edits)

    def problems(self) -> list[Problem]:
        problems = self.copies.problems() + self.mirror.strays() + self.queue.read_all().problems
        aside = str(self.private / str(self.ledger.get("set-aside")))
        if os.path.exists(aside):
            problems.append(Problem(aside, unreadable("error.ledger_set_aside", path=aside)))
        return problems

    def say(self, key: str, /, **values: object) -> str:
        return say(self.contents.settings().language, key, **values)

    @property
    def writable(self) -> bool:
        return not self._unwritable

    # Writing

    @cached_property
    def _file_lock(self) -> "BaseFileLock":
        return file_lock(self._lock_folder / LOCK)

    @property
    def _depth(self) -> int:
        return getattr(self._held, "depth", 0)

    def held_still(self) -> ExitStack:
        """The lock, where it can be had."""
        stack = ExitStack()
        if not self._unwritable and self.root.exists():
            stack.enter_context(self.locked())
        return stack

    @contextmanager
    def locked(self, seconds: float = _LOCK_SECONDS) -> Iterator[None]:
        """Exclude other threads and processes, and first finish what a crashed one began."""
        if not self._depth and (self._unwritable or self.ledger.replaced()):
            self._lay_out()
            self._connect()
        if self._unwritable:
            raise self._unwritable
        lock = self._file_lock
        try:
            lock.acquire(seconds, poll_interval=0.002)
        except TimeoutError:
            raise BusyError(seconds) from None
        self._held.depth = self._depth + 1
        try:
            if (
                self._depth == 1
                and self._journal.unfinished()
                and (left := self._journal.recover())
            ):
                with suppress(OutsideEditError):
                    self._finish(left, [])
            yield
        finally:
            self._held.depth -= 1
            lock.release()

    def commit(self, commit: Commit, progress: Progress | None = None) -> int:
        """Apply a commit durably and return its audit row's number. Needs the lock."""
        paths = [change.path for change in commit.changes]
        self.mirror.check(paths)
        touched = {path.partition("/")[0] for path in paths}.intersection(FOLDERS)
        level = [folder for folder in touched if self.mirror.is_level(folder)]
        self._journal.begin(commit, progress)
        return self._finish(commit, level)

    def _finish(self, commit: Commit, level: list[str]) -> int:
        recorded = self.audit.marked(commit.name)
        try:
            if not recorded:
                self._journal.swap_in(commit)
            seq = recorded[0].seq if recorded else self._record(commit, level)
        except Exception:
            self._journal.revert(commit)
            raise
        for request in commit.enqueue:
            self.queue.put(request)
        for request_id in commit.dequeue:
            self.scratch.drop_draft(request_draft(request_id))
            self.queue.remove(request_id)
        if commit.erasure:
            self._purge(commit.erasure)
        self._journal.end()
        return seq

    def _record(self, commit: Commit, level: list[str]) -> int:
        readings = []
        for path, _, after in commit.changes:
            found = disk.read(self.root, path)
            # If it was edited again already, a signature of 0 makes the next check find that.
            readings.append((path, found if found.data == after else disk.Reading(after, 0)))
        with self.ledger.transaction():
            for foreign in commit.history:
                self.audit.add(foreign.row, marks=[foreign.mark])
            self.mirror.record(readings)
            kept = commit.changes
            if commit.erasure:
                erase_from_ledger(self.ledger, commit.erasure)
                kept = []
            seq = self.audit.add(commit.row, kept, [commit.name, *commit.marks])
            for flag in commit.flags:
                self.audit.set_flag(flag)
            self.recalls.restore(commit.recalls)
            for folder in level:
                self.mirror.mark_level(folder, disk.stamp(self.root / folder))
        return seq

    def _purge(self, erasure: Erasure) -> None:
        for file in erasure.loose_files:
            disk.remove(Path(file))
        for draft_id in erasure.drafts:
            self.scratch.remove_draft(draft_id)
        self.feed.erase()
        if not self.ledger.purge():
            raise DshmemError(Code.STORE_BUSY, "error.purge_busy")

    def write_index(self) -> None:
        """Bring index.json up to date. It is never done on the path of a write."""
        if self.root.exists() and not (self._unwritable or self.ledger.replaced()):
            self._index_json.catch_up()
