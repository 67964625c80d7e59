"""The vectors on disk: one private file of equal records, appended to and now and then rewritten.

It holds no text and no names, only digests of content. Everything in it can be made again.
"""

import mmap
import os
from collections.abc import Container, Iterator
from contextlib import contextmanager
from io import BufferedRandom
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock

from dshmem.search.meaning.arrays import Records
from dshmem.search.meaning.documents import KEY_BYTES
from dshmem.search.meaning.model import DIMENSIONS, EDITION

RECORD = np.dtype(
    [
        ("key", f"V{KEY_BYTES}"),  # of the document
        ("wording", "<u8"),  # a digest of the passage, by which the next version reuses its vector
        ("start", "<u4"),
        ("end", "<u4"),
        ("size", "<u2"),  # in bytes, of what the model read
        ("is_last", "<u2"),  # of its document, which is then whole
        ("scale", "<f4"),  # times the vector, gives unit length
        ("vector", "i1", DIMENSIONS),
    ]
)

_FORMAT = 1  # goes up when the records, or the way that passages are cut, change
_GENERATION_BYTES = 16
_SPARE_RECORDS = 4096


class Position(NamedTuple):
    """How far a reader has come. Each rewrite starts a new generation."""

    generation: bytes = b""
    records: int = 0

    def leads_to(self, later: "Position") -> bool:
        return self.generation == later.generation and self.records <= later.records


def _room_for(records: int) -> Records:
    """Mapped memory costs nothing until it is used, and goes back to the system when let go."""
    return np.frombuffer(mmap.mmap(-1, records * RECORD.itemsize), RECORD)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


class VectorFile:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._path = folder / f"{EDITION}.{_FORMAT}.vectors"

    def lock(self, name: str) -> FileLock:
        self._folder.mkdir(0o700, parents=True, exist_ok=True)
        return FileLock(self._folder / f"{name}.lock", mode=0o600)

    def signature(self) -> tuple[int, ...]:
        """Differs after any change, and costs one system call."""
        try:
            status = self._path.stat()
        except FileNotFoundError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def read(self, since: Position, room: Records) -> tuple[Position, Records]:
        """Returns the end of the file, and an array that starts with all its records.

        `room` holds those up to `since`. The new ones go after them, if they belong there and fit.
        """
        with self._opened() as (file, end):
            first = since.records
            if not since.leads_to(end) or end.records > len(room):
                first, room = 0, _room_for(end.records + _SPARE_RECORDS)
            file.seek(_offset(first))
            file.readinto(room[first : end.records].view(np.uint8).data)
            return end, room

    def append(self, records: Records, generation: bytes) -> bool:
        """Refused after a rewrite, which may have erased the document that these were made from."""
        with self._opened() as (file, end):
            if end.generation != generation:
                return False
            file.seek(_offset(end.records))  # over the torn record of a killed writer, if any
            file.write(records.tobytes())
            return True

    def keep_only(self, keys: Container[bytes]) -> None:
        """Leaves nothing of any other document in the folder, whichever release wrote it."""
        if not self._folder.exists():
            return
        draft = self._folder / "draft.vectors"
        with self.lock("file"):
            data = self._path.read_bytes() if self._path.exists() else b""
            records = np.frombuffer(data[_offset(0) : _offset(_count(len(data)))], RECORD)
            kept = records[np.array([key in keys for key in records["key"].tolist()], bool)]
            with open(draft, "wb", opener=_private) as file:
                file.write(os.urandom(_GENERATION_BYTES) + kept.tobytes())
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._path)
            for path in set(self._folder.glob("*.vectors")) - {self._path}:
                path.unlink()

    @contextmanager
    def _opened(self) -> Iterator[tuple[BufferedRandom, Position]]:
        """Readers lock too, because Windows cannot replace a file that is open."""
        with self.lock("file"):
            if not self._path.exists() or self._path.stat().st_size < _GENERATION_BYTES:
                with open(self._path, "wb", opener=_private) as created:
                    created.write(os.urandom(_GENERATION_BYTES))
            with self._path.open("r+b") as file:
                size = os.fstat(file.fileno()).st_size
                yield file, Position(file.read(_GENERATION_BYTES), _count(size))


def _offset(records: int) -> int:
    return _GENERATION_BYTES + records * RECORD.itemsize


def _count(file_size: int) -> int:
    return max(0, file_size - _GENERATION_BYTES) // RECORD.itemsize
