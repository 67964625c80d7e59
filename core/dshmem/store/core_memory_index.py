"""index.json, which dshmem keeps for dsh-core-memory and never reads."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from dshmem.domain.files import NOTES, kind_of
from dshmem.domain.kinds import Kind
from dshmem.store.folder import INDEX
from dshmem.store.ledger.database import Ledger
from dshmem.store.ledger.index_json import render_index
from dshmem.store.mirror import Mirror
from dshmem.system import disk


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

    def update(self, paths: Sequence[str]) -> None:
        if any(kind_of(path) is Kind.NOTES for path in paths):
            self.rebuild()

    def rebuild(self) -> None:
        if self._count("notes-changed") <= self._count("indexed") and self._file.exists():
            return
        self._mirror.check_folder(NOTES, edits=False)
        changed, data = self._count("notes-changed"), render_index(self._ledger)
        with self._lock():
            if changed >= self._count("indexed"):
                disk.replace(self._file, data)
                self._ledger.put("indexed", changed)

    erase = rebuild

    def _count(self, key: str) -> int:
        return int(self._ledger.get(key) or 0)
