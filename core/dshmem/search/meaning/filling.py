"""Makes the vectors that are missing: newest first, and in one process at a time."""

import hashlib
import math
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from filelock import Timeout

from dshmem.domain.outcome import Progress
from dshmem.search.meaning import ordinary
from dshmem.search.meaning.arrays import EMBEDDING, Records, dot_rows
from dshmem.search.meaning.documents import Listing
from dshmem.search.meaning.encoder import Encoder
from dshmem.search.meaning.passages import Passage
from dshmem.search.meaning.table import Table, TableReader
from dshmem.search.meaning.vector_file import RECORD, VectorFile

_BATCH = 32  # passages; a kill loses no more, and a new note waits for no more
_TURN_SECONDS = 0.2  # between looks at whether another process is still at it
_SAMPLE_SECONDS = 10  # for loading the model and embedding the sample, on a busy machine
_STALE_ROWS = 500  # fewer are not worth a rewrite


class Documents(Protocol):
    """All are called on any thread."""

    def listings(self) -> Sequence[Listing]:
        """Every document, in the order that scores come in; the same object until one changes."""

    def unlisted(self) -> Sequence[Listing]:
        """Texts that no search finds, but whose vectors are kept too."""

    def passages(self, listing: Listing, /) -> list[Passage]:
        """No passage at all, if it has changed or gone since it was listed."""


class _Piece(NamedTuple):
    key: bytes
    passage: Passage
    is_last: bool


def erase_all_but(folder: Path, keys: Iterable[bytes]) -> None:
    """Leaves no other vector on disk, not even of earlier versions. It needs no model."""
    VectorFile(folder).keep_only({ordinary.sample().key, *keys})


class Filler:
    def __init__(
        self, file: VectorFile, tables: TableReader, encoder: Encoder, documents: Documents
    ) -> None:
        self._file, self._tables, self._encoder, self._documents = file, tables, encoder, documents
        self.stopped = threading.Event()

    def missing(self, table: Table) -> list[Listing]:
        wanted = {item.key: item for item in self._all_listings() if item.key not in table.whole}
        newest_first = sorted(wanted.values(), key=attrgetter("updated"), reverse=True)
        sample = ordinary.sample().listing
        return newest_first if sample.key in table.whole else [sample, *newest_first]

    def _all_listings(self) -> list[Listing]:
        return [*self._documents.listings(), *self._documents.unlisted()]

    def fill(self, progress: Progress, seconds: float | None) -> None:
        """Returns when nothing that can be read is missing, or after about that many seconds.

        Those count from when the ordinary sample is whole, since no vector is of use before.
        """
        deadline = math.inf if seconds is None else time.monotonic() + _SAMPLE_SECONDS + seconds

        def go_on() -> bool:
            nonlocal deadline
            table = self._tables.current()
            listings = self._documents.listings()
            progress(sum(listing.key in table.whole for listing in listings), len(listings))
            if seconds is not None and ordinary.sample().key in table.whole:
                deadline = min(deadline, time.monotonic() + seconds)
            return not self.stopped.is_set() and time.monotonic() < deadline

        while self._documents.listings() and self.missing(self._tables.current()) and go_on():
            with suppress(Timeout), self._file.lock("filling").acquire(_TURN_SECONDS):
                while self._add_batch() and go_on():
                    pass
                self._drop_stale()
                break
        go_on()

    def _add_batch(self) -> bool:
        # The table is older than the reads, so an erase after a read makes the append fail.
        table = self._tables.current()
        pieces = list(islice(self._missing_pieces(table), _BATCH))
        if pieces:
            self._file.append(self._records(pieces, table), table.position.generation)
        return bool(pieces)

    def _missing_pieces(self, table: Table) -> Iterator[_Piece]:
        for listing in self.missing(table):
            is_sample = listing.key == ordinary.sample().key
            found = ordinary.sample_passages() if is_sample else self._documents.passages(listing)
            if not found:
                continue
            made = min(len(table.rows_of(listing.key)), len(found) - 1)
            for at in range(made, len(found)):
                yield _Piece(listing.key, found[at], at == len(found) - 1)

    def _records(self, pieces: Sequence[_Piece], table: Table) -> Records:
        """An edit to a long note costs only the passages that it changed."""
        records = np.zeros(len(pieces), RECORD)
        known = np.ascontiguousarray(table.records["wording"])
        fresh = []
        for row, (key, passage, is_last) in enumerate(pieces):
            data = passage.wording.encode(errors="replace")
            digest = hashlib.sha256(data).digest()
            wording = np.frombuffer(digest, np.uint64, 1)[0]
            same = np.flatnonzero(known == wording)
            vector = table.records["vector"][same[0]] if len(same) else 0
            records[row] = (key, wording, *passage.span, len(data), is_last, 0, vector)
            if not len(same):
                fresh.append(row)
        if fresh:
            answer = self._encoder.passages([pieces[row].passage.wording for row in fresh])
            vectors = np.frombuffer(answer, EMBEDDING)["vector"]
            largest = np.abs(vectors).max(axis=1, keepdims=True)
            records["vector"][fresh] = np.rint(vectors * 127 / largest)
        rounded = records["vector"].astype(np.float32)
        records["scale"] = 1 / np.sqrt(np.maximum(dot_rows(rounded, rounded), 1))
        return records

    def _drop_stale(self) -> None:
        table = self._tables.current()
        live = {ordinary.sample().key, *(listing.key for listing in self._all_listings())}
        stale = [slot for key, slot in table.slots.items() if key not in live]
        if table.passage_counts[stale].sum() > max(_STALE_ROWS, len(table.records) // 4):
            self._file.keep_only(live)
