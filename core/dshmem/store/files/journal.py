"""Makes a change to several files and the ledger all or nothing, across a crash.

The journal's name is its state. `draft`: new files are being staged beside their targets, and a
crash discards them. `commit`: all is staged, and whoever holds the lock next finishes the job.
`revert`: finishing failed or met an outside edit, and what was swapped in is being put back.
"""

import os
from collections.abc import Sequence
from pathlib import Path

import msgspec

from dshmem.domain.files import Change
from dshmem.domain.outcome import Progress
from dshmem.store.commit import Commit
from dshmem.system import disk

_BATCH = 250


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
            _sync(self._root, commit.changes)
            self._move(self._draft, self._commit)
        except BaseException:
            self._discard(commit)
            raise

    def _stage(self, changes: Sequence[Change]) -> None:
        """New files are synced after all are written, which lets the disk do them together."""
        new = []
        for change in changes:
            if change.after is not None:
                target = _target(self._root, change)
                staged, exists = disk.staged_name(target), change.before is not None
                disk.make_folder(target.parent)
                disk.write(staged, change.after, disk.mode_of(target), sync=exists)
                new += [] if exists else [staged]
        for staged in new:
            disk.sync_file(staged)

    def swap_in(self, commit: Commit) -> None:
        """Editors ignore the lock, so each file is checked just before it is replaced."""
        for change in commit.changes:
            target = _target(self._root, change)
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
                disk.rename(staged, target)
        _sync(self._root, commit.changes)

    def revert(self, commit: Commit) -> None:
        if self._commit.exists():
            self._move(self._commit, self._revert)
        put_back(self._root, commit.changes)
        disk.remove(self._revert)

    def end(self) -> None:
        disk.remove(self._commit)

    def recover(self) -> Commit | None:
        """Clear up after a crash, and return the commit that is still to be finished, if any."""
        if self._revert.exists():
            self.revert(Commit.load(self._revert.read_bytes()))
        if self._draft.exists():
            try:
                self._discard(Commit.load(self._draft.read_bytes()))
            except msgspec.DecodeError:  # cut short, so nothing was staged yet
                disk.remove(self._draft)
        return Commit.load(self._commit.read_bytes()) if self._commit.exists() else None

    def _discard(self, commit: Commit) -> None:
        _unstage(self._root, commit.changes)
        disk.remove(self._draft)

    def _move(self, old: Path, new: Path) -> None:
        disk.rename(old, new)
        disk.sync_folder(new.parent)


def put_back(root: Path, changes: Sequence[Change]) -> None:
    """Undo as much of a change as reached the files, leaving any that was edited since."""
    for change in changes:
        found = disk.read(root, change.path)
        if found.fault or found.data != change.after:
            continue
        if change.before is None:
            disk.remove(root / change.path)
        else:
            disk.replace(root / change.path, change.before)
    _unstage(root, changes)


def _unstage(root: Path, changes: Sequence[Change]) -> None:
    for change in changes:
        disk.remove(disk.staged_name(_target(root, change)))
    _sync(root, changes)


def _target(root: Path, change: Change) -> Path:
    file = root / change.path
    return Path(os.path.realpath(file)) if os.path.islink(file) else file


def _sync(root: Path, changes: Sequence[Change]) -> None:
    for folder in {_target(root, change).parent for change in changes}:
        disk.sync_folder(folder)
