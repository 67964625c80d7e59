"""The only code that changes the store's files. All of it needs the lock."""

import sqlite3
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from dshmem.domain.files import FOLDERS
from dshmem.domain.outcome import Progress
from dshmem.errors import Code, DshmemError, from_os_error
from dshmem.store.commit import Commit
from dshmem.store.erasure import Erasure
from dshmem.store.files.journal import Journal, OutsideEditError
from dshmem.store.files.scratch import request_draft
from dshmem.store.ledger.erase import erase_from_ledger
from dshmem.system import disk

if TYPE_CHECKING:
    from dshmem.store.store import Store


class Recorded(threading.local):
    """What this thread has done for good, so that no later failure says that nothing changed."""

    commits = 0
    last_erased = False


class Committer:
    def __init__(self, store: "Store") -> None:
        self._store = store
        self.journal = Journal(store.root, store.private)
        self.recorded = Recorded()

    def commit(self, commit: Commit, progress: Progress | None) -> int:
        mirror, paths = self._store.mirror, [change.path for change in commit.changes]
        mirror.check(paths)
        touched = {path.partition("/")[0] for path in paths}.intersection(FOLDERS)
        level = [folder for folder in touched if mirror.is_level(folder)]
        self.journal.begin(commit, progress)
        seq = self._apply(commit, level)
        self.recorded.commits += 1
        self.recorded.last_erased = bool(commit.erasure)
        self._follow_up(commit)
        return seq

    def finish_interrupted(self) -> None:
        if self.journal.unfinished() and (left := self.journal.recover()):
            with suppress(OutsideEditError):
                if not self._store.audit.marked(left.name):
                    self._apply(left, [])
                self._follow_up(left)

    def _apply(self, commit: Commit, level: list[str]) -> int:
        try:
            self.journal.swap_in(commit)
            return self._record(commit, level)
        except Exception:
            self._revert(commit)
            raise

    def _revert(self, commit: Commit) -> None:
        with suppress(sqlite3.Error):  # the failed write may have taken the room that this needs
            self._store.ledger.empty_log()
        try:
            self.journal.revert(commit)
        except OSError as error:
            raise from_os_error(error, "store.reverted_in_part") from error

    def _record(self, commit: Commit, level: list[str]) -> int:
        store, readings = self._store, []
        for path, _, after in commit.changes:
            found = disk.read(store.root, path)
            # If it was edited again already, a signature of 0 makes the next check find that.
            readings.append((path, found if found.data == after else disk.Reading(after, 0)))
        with store.ledger.transaction():
            for foreign in commit.history:
                store.audit.add(foreign.row, marks=[foreign.mark])
            store.mirror.record(readings)
            kept = commit.changes
            if commit.erasure:
                erase_from_ledger(store.ledger, commit.erasure)
                kept = []
            seq = store.audit.add(commit.row, kept, [commit.name, *commit.marks])
            for flag in commit.flags:
                store.audit.set_flag(flag)
            store.recalls.restore(commit.recalls)
            for folder in level:
                store.mirror.mark_level(folder, disk.stamp(store.root / folder))
        return seq

    def _follow_up(self, commit: Commit) -> None:
        store = self._store
        for request in commit.enqueue:
            store.queue.put(request)
        for request_id in commit.dequeue:
            store.scratch.drop_draft(request_draft(request_id))
            store.queue.remove(request_id)
        if commit.erasure:
            self._purge(commit.erasure)
        self.journal.end()

    def _purge(self, erasure: Erasure) -> None:
        store = self._store
        if erasure.marker:
            store.markers.put(erasure.marker)
        for file in erasure.loose_files:
            disk.remove(Path(file))
        for draft_id in erasure.drafts:
            store.scratch.remove_draft(draft_id)
        store.connection.take_old_state()  # a 0.1.0 process that runs on keeps copies there
        store.feed.erase()
        if not store.ledger.purge():
            raise DshmemError(Code.STORE_BUSY, "error.purge_busy")
