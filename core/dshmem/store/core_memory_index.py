"""index.json, which dshmem keeps for dsh-core-memory and takes nothing from."""

import json
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from dshmem.domain.files import NOTES, kind_of
from dshmem.domain.kinds import Kind
from dshmem.store.folder import INDEX
from dshmem.store.ledger.copies import Copies, Revision
from dshmem.store.ledger.database import Ledger
from dshmem.store.ledger.index_json import patch_index, render_index
from dshmem.store.mirror import Mirror
from dshmem.system import disk

_WRITTEN = "index-written"
_FEW_FILES = 20


class _Written(NamedTuple):
    stamp: int | None = None  # of the file
    forgets: int = -1
    revision: int = 0


class CoreMemoryIndex:
    """Every process shares the file, so the ledger counts which change it was last written for."""

    def __init__(
        self,
        root: Path,
        ledger: Ledger,
        mirror: Mirror,
        lock: Callable[[], AbstractContextManager[object]],
    ) -> None:
        self._file, self._ledger, self._mirror, self._lock = root / INDEX, ledger, mirror, lock
        self._copies = Copies(ledger)

    def update(self, paths: Sequence[str]) -> None:
        if any(kind_of(path) is Kind.NOTES for path in paths):
            self.rebuild()

    def rebuild(self) -> None:
        if self._count("notes-changed") <= self._count("indexed") and self._file.exists():
            return
        self._mirror.check_folder(NOTES, edits=False)
        with self._ledger.transaction():
            changed, revision = self._count("notes-changed"), self._copies.revision()
            patched = self._patched(revision)
        data = patched or render_index(self._ledger)
        with self._lock():
            if changed >= self._count("indexed"):
                disk.replace(self._file, data)
                written = _Written(disk.stamp(self._file), revision.forgets, revision.number)
                with self._ledger.transaction():
                    self._ledger.put("indexed", changed)
                    self._ledger.put(_WRITTEN, json.dumps(written))

    def _patched(self, now: Revision) -> bytes | None:
        """Only if the file is as dshmem left it, and few notes have changed since."""
        written = _Written(*json.loads(self._ledger.get(_WRITTEN) or "[]"))
        paths = self._copies.changed_since(written.revision, _FEW_FILES + 1)
        if written.forgets != now.forgets or len(paths) > _FEW_FILES:
            return None
        try:
            rendered = self._file.read_bytes()
        except OSError:
            return None
        if disk.stamp(self._file) != written.stamp:
            return None
        return patch_index(self._ledger, rendered, [p for p in paths if kind_of(p) is Kind.NOTES])

    erase = rebuild

    def _count(self, key: str) -> int:
        return int(self._ledger.get(key) or 0)
