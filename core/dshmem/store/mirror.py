"""Keeps the ledger's copies level with the files, and logs what others changed.

A folder's own stamp shows files that came or went. An edit in place shows only in that file's
stamp, so a small folder is checked in full every time, and a large one when the last check is
over a second old and no watcher is reporting edits.
"""

import json
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from dshmem.domain.actor import Source
from dshmem.domain.audit import AuditKind, AuditRow
from dshmem.domain.files import ENTRIES, FOLDERS, TOP_FILES, Change, Problem, is_memory_name
from dshmem.domain.intent import Action
from dshmem.domain.outcome import Progress
from dshmem.store.conflicts import conflict_copy, is_copy_in_folder
from dshmem.store.folder import StoreFolder
from dshmem.store.formats.parsing import effects_of
from dshmem.store.ledger.audit import Audit
from dshmem.store.ledger.copies import Copies
from dshmem.store.ledger.database import Ledger
from dshmem.store.spelling import respellings
from dshmem.store.strays import is_stray, strays_at_top, strays_in
from dshmem.system import disk

_SMALL_FOLDER = 200
_TRUSTED_SECONDS = 1.0
_BATCH = 250
_NAMED_EFFECTS, _NAMED_CHARS = 3, 400
_TURN_SECONDS = 0.003  # between batches, so that whoever waits for the lock gets it
_CLOCK_TICK_MS = 30  # two edits this close together can leave the same stamp


class Difference(NamedTuple):
    path: str
    reading: disk.Reading
    before: bytes | None


class Mirror:
    def __init__(
        self,
        folder: StoreFolder,
        ledger: Ledger,
        lock: Callable[[], AbstractContextManager[object]],
    ) -> None:
        self.watchers = 0
        self._folder, self._root, self._ledger, self._lock = folder, folder.root, ledger, lock
        self._copies, self._audit = Copies(ledger), Audit(ledger)
        self._scanned: dict[tuple[int, str], float] = {}
        self._young: dict[str, float] = {}

    def check_top_files(self) -> None:
        young, self._young = self._young, {}
        self._young.update((path, end) for path, end in list(young.items()) if end > time.time())
        self.check(list(TOP_FILES))
        self._mark_adopted("")
        for folder in FOLDERS:
            paths = [path for path in list(young) if path.startswith(f"{folder}/")]
            # With the rest of the folder, so that one outside action stays one audit row.
            if self._differences(paths):
                self.scan(folder, also=paths)

    def check_folder(self, folder: str, *, edits: bool = True) -> None:
        """With edits=False, a large folder is only checked for files that came or went."""
        last = self._scanned.get((self._ledger.generation, folder))
        due = last is None or (not self.watchers and time.monotonic() - last > _TRUSTED_SECONDS)
        if (
            (edits and due)
            or not self.is_level(folder)
            or not self._copies.holds_over(folder, _SMALL_FOLDER)
        ):
            self.scan(folder)

    def adopt(self) -> None:
        """Take in what a new or upgraded ledger finds. A large archive waits for its first use."""
        if self._ledger.get(f"stamp:{ENTRIES}") is None:
            self.check_top_files()
            for folder in FOLDERS:
                if len(disk.names_in(self._root / folder)) <= _SMALL_FOLDER:
                    self.scan(folder)

    def is_level(self, folder: str) -> bool:
        return bool(self._ledger.get(f"stamp:{folder}") == (disk.stamp(self._root / folder) or 0))

    def mark_level(self, folder: str, stamp: int | None) -> None:
        self._keep(f"stamp:{folder}", stamp or 0)

    def scan(self, folder: str, progress: Progress | None = None, also: Sequence[str] = ()) -> None:
        generation, stamp = self._ledger.generation, disk.stamp(self._root / folder)
        known = self._copies.signatures(folder)
        found, strays = self._list(folder, known)
        differing = [] if found == known else _differing(found, known)
        gone = [f"{folder}/{name}" for name in differing if name not in found]
        present = [f"{folder}/{name}" for name in differing if name in found]
        self.check(sorted({*self._as_listed(gone), *present, *also}), progress)
        if generation == self._ledger.generation:
            self._keep(f"strays:{folder}", json.dumps(sorted(strays)) if strays else None)
            self._mark_adopted(folder)
            self.mark_level(folder, stamp)
            self._scanned[generation, folder] = time.monotonic()

    def _list(self, folder: str, known: Collection[str]) -> tuple[dict[str, int], list[str]]:
        names, strays = [], []
        for name in disk.names_in(self._root / folder):
            if name in known or is_memory_name(name):
                names.append(name)
            elif is_stray(self._root / folder, name):
                strays.append(name)
        return disk.stamps_in(self._root / folder, names), strays

    def check(self, paths: list[str], progress: Progress | None = None) -> None:
        """Compare files with their copies. All that differ make one `external` audit row."""
        # Without the lock first, so that reading an unchanged store costs no lock.
        if len(paths) <= _BATCH and not self._differences(paths):
            return
        paths, seq = self._as_listed(paths), 0
        for start in range(0, len(paths), _BATCH):
            batch = paths[start : start + _BATCH]
            with self._lock(), self._ledger.transaction():
                differences = self._differences(batch)
                self._folder.require()  # a store that has just gone has not been emptied
                seq = self._absorb(differences, seq)
            if len(paths) > _BATCH:
                time.sleep(_TURN_SECONDS)
            if progress:
                progress(start + len(batch), len(paths))

    def _as_listed(self, paths: list[str]) -> list[str]:
        """Follow renames that changed only a name's spelling."""
        respelled = respellings(self._root, paths)
        for old, new in respelled.items():
            with self._lock(), self._ledger.transaction():
                if self._copies.get(old).signature is not None:
                    self._copies.respell(old, new)
        return [respelled.get(path, path) for path in paths]

    def _differences(self, paths: Iterable[str]) -> list[Difference]:
        differences = []
        for path in dict.fromkeys(paths):
            reading, copy = self._judged(path, disk.read(self._root, path)), self._copies.get(path)
            if reading.signature != copy.signature or not (
                reading.fault or reading.data == copy.data
            ):
                differences.append(Difference(path, reading, copy.data))
        return differences

    def _judged(self, path: str, reading: disk.Reading) -> disk.Reading:
        """A conflict copy counts as unreadable, so every scan looks whether it still is one."""

        def was_one() -> bool:
            return self._copies.problem(path) == conflict_copy(path)

        data = None if path in TOP_FILES else reading.data
        if data and is_copy_in_folder(self._root, path, data, was_one):
            return disk.Reading(signature=0, fault=conflict_copy(path))
        return reading

    def _absorb(self, differences: list[Difference], seq: int) -> int:
        adopted = {folder for folder in ("", *FOLDERS) if self._ledger.get(f"adopted:{folder}")}
        changes = [
            Change(path, before, reading.data)
            for path, reading, before in differences
            if not reading.fault
            and reading.data != before
            and (before is not None or path.rpartition("/")[0] in adopted)
        ]
        if changes and not seq:
            row = AuditRow(Action.EXTERNAL, AuditKind.EXTERNAL, Source.EXTERNAL)
            seq = self._audit.add(
                replace(row, text=outside_edit_text(changes), item=changes[0].path)
            )
        self._audit.attach(seq, changes)
        self.record([(path, reading) for path, reading, _ in differences])
        # A conflict copy can arrive before its original, and is then known only now.
        arrived = [change.path for change in changes if change.before is None]
        alike = [p for path in arrived for p in self._copies.paths(path[:-3]) if p != path]
        self.record([(d.path, d.reading) for d in self._differences(alike) if d.reading.fault])
        return seq

    def record(self, readings: list[tuple[str, disk.Reading]]) -> None:
        self._copies.record((path, self._judged(path, reading)) for path, reading in readings)
        for path, reading in readings[-20:]:
            if (end := (reading.modified + _CLOCK_TICK_MS) / 1000) > time.time() > end - 1:
                self._young[path] = end

    def _mark_adopted(self, folder: str) -> None:
        """Until a folder has been read once, the files found in it are not news."""
        self._keep(f"adopted:{folder}", 1)

    def _keep(self, key: str, value: object) -> None:
        if self._ledger.get(key) != value:
            self._ledger.put(key, value)

    def strays(self) -> list[Problem]:
        problems = list(strays_at_top(self._root))
        for folder in FOLDERS:
            problems += strays_in(folder, json.loads(self._ledger.get(f"strays:{folder}") or "[]"))
        return problems


def outside_edit_text(changes: Sequence[Change]) -> str:
    """What the first few items now say. Only their files are parsed, however many changed."""
    effects = islice(effects_of(changes), _NAMED_EFFECTS)
    return "\n".join(effect.summary[:_NAMED_CHARS] or effect.item.path for effect in effects)


def _differing(found: dict[str, int], known: dict[str, int]) -> list[str]:
    changed = [name for name, stamp in found.items() if known.get(name) != stamp]
    return sorted([*changed, *(known.keys() - found.keys())])
