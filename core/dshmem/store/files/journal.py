"""Makes a change to several files and the ledger all or nothing, across a crash.

The journal's name is its state. `draft`: new files are being staged beside their targets, and a
crash discards them. `commit`: all is staged, and whoever holds the lock next finishes the job.
`revert`: finishing failed or met an outside edit, and what was swapped in is being put back.
"""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from dshmem.errors import Json
from dshmem.store.formats.paths import Change
from dshmem.store.ledger.audit import Row
from dshmem.system import disk

Progress = Callable[[int, int], None]

_BATCH = 250


@dataclass
class Commit:
    row: Row
    changes: list[Change] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)
    resolve: list[str] = field(default_factory=list)  # requests that leave the queue
    enqueue: list[Json] = field(default_factory=list)
    flags: list[tuple[str, int, int]] = field(default_factory=list)  # on earlier audit rows
    recalls: list[tuple[str, int, int | None]] = field(default_factory=list)
    history: list[tuple[str, Row]] = field(default_factory=list)  # another tool's rows, by mark
    forget: Json | None = None
    name: str = field(default_factory=lambda: f"commit:{os.urandom(8).hex()}")

    def dump(self) -> bytes:
        # Latin-1 carries any bytes through JSON.
        record = json.dumps(vars(self), ensure_ascii=False, default=lambda b: b.decode("latin-1"))
        return record.encode()

    @classmethod
    def load(cls, data: bytes) -> "Commit":
        record = json.loads(data)
        record["row"] = Row(*record["row"])
        record["history"] = [(mark, Row(*row)) for mark, row in record["history"]]
        record["changes"] = [
            Change(path, *(None if side is None else side.encode("latin-1") for side in sides))
            for path, *sides in record["changes"]
        ]
        return cls(**record)


class OutsideEditError(Exception):
    """A file was not as planned, so nothing was changed."""


class Journal:
    """Every method needs the store's lock."""

    def __init__(self, root: Path, private: Path) -> None:
        self._root = root
        self._draft, self._commit, self._revert = self._files = tuple(
            private / f"journal.{state}" for state in ("draft", "commit", "revert")
        )

    def unfinished(self) -> bool:
        return any(map(os.path.exists, self._files))

    def begin(self, commit: Commit, progress: Progress | None = None) -> None:
        try:
            disk.write(self._draft, commit.dump())
            for start in range(0, len(commit.changes), _BATCH):
                self._stage(commit.changes[start : start + _BATCH])
                if progress:
                    progress(min(start + _BATCH, len(commit.changes)), len(commit.changes))
            self._sync(commit)
            self._move(self._draft, self._commit)
        except BaseException:
            self._discard(commit, self._draft)
            raise

    def _stage(self, changes: list[Change]) -> None:
        """New files are synced after all are written, which lets the disk do them together."""
        new = []
        for change in changes:
            if change.after is not None:
                target = self._target(change)
                staged, exists = disk.staged_name(target), change.before is not None
                disk.make_folder(target.parent)
                disk.write(staged, change.after, disk.mode_of(target), sync=exists)
                new += [] if exists else [staged]
        for staged in new:
            disk.sync_file(staged)

    def swap_in(self, commit: Commit) -> None:
        """Editors ignore the lock, so each file is checked just before it is replaced."""
        for change in commit.changes:
            target = self._target(change)
            staged = disk.staged_name(target)
            if change.after is not None and not staged.exists():
                continue
            found = disk.read(self._root, change.path)
            if change.after is None and found.signature is None:
                continue
            if found.fault or found.data != change.before:
                raise OutsideEditError(change.path)
            if change.after is None:
                disk.remove(self._root / change.path)
            else:
                os.replace(staged, target)
        self._sync(commit)

    def revert(self, commit: Commit) -> None:
        if self._commit.exists():
            self._move(self._commit, self._revert)
        for change in commit.changes:
            found = disk.read(self._root, change.path)
            if found.fault or found.data != change.after:
                continue
            if change.before is None:
                disk.remove(self._root / change.path)
            else:
                disk.replace(self._root / change.path, change.before)
        self._discard(commit, self._revert)

    def end(self) -> None:
        disk.remove(self._commit)

    def recover(self) -> Commit | None:
        """Clear up after a crash, and return the commit that is still to be finished, if any."""
        if self._revert.exists():
            self.revert(Commit.load(self._revert.read_bytes()))
        if self._draft.exists():
            try:
                self._discard(Commit.load(self._draft.read_bytes()), self._draft)
            except ValueError:  # cut short, so nothing was staged yet
                disk.remove(self._draft)
        return Commit.load(self._commit.read_bytes()) if self._commit.exists() else None

    def _target(self, change: Change) -> Path:
        file = self._root / change.path
        return Path(os.path.realpath(file)) if os.path.islink(file) else file

    def _discard(self, commit: Commit, journal: Path) -> None:
        for change in commit.changes:
            disk.remove(disk.staged_name(self._target(change)))
        self._sync(commit)
        disk.remove(journal)

    def _sync(self, commit: Commit) -> None:
        for folder in {self._target(change).parent for change in commit.changes}:
            disk.sync_folder(folder)

    def _move(self, old: Path, new: Path) -> None:
        os.replace(old, new)
        disk.sync_folder(new.parent)
