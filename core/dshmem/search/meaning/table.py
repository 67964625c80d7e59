"""The vector file as one process last read it. A table never changes, so threads can share it."""

import threading
from functools import cached_property
from itertools import compress

import numkong
import numpy as np

from dshmem.search.meaning.arrays import Floats, Places, Records
from dshmem.search.meaning.vector_file import RECORD, Position, VectorFile

_KEYS_AT_ONCE = 1000  # Python keeps the memory of many small objects after they are gone
_SAMPLED_ROWS = 512
_FEW_ROWS = 20


class Table:
    """A row is a passage. A slot is a document's content, which many rows may belong to."""

    def __init__(
        self, position: Position, records: Records, earlier: "Table | None" = None
    ) -> None:
        """`earlier` is a table of the first of these records."""
        self.position, self.records = position, records
        new = records[len(earlier.records) :] if earlier else records
        self.slots: dict[bytes, int] = dict(earlier.slots) if earlier else {}
        self.whole: set[bytes] = set(earlier.whole) if earlier else set()
        slots = np.empty(len(new), np.intp)
        for start in range(0, len(new), _KEYS_AT_ONCE):
            some = new[start : start + _KEYS_AT_ONCE]
            keys = some["key"].tolist()
            slots[start : start + len(keys)] = [
                self.slots.setdefault(key, len(self.slots)) for key in keys
            ]
            self.whole.update(compress(keys, some["is_last"].tolist()))
        self.slot_of_row: Places = (
            np.concatenate([earlier.slot_of_row, slots]) if earlier else slots
        )
        self.passage_counts = np.bincount(self.slot_of_row, minlength=len(self.slots))

    @cached_property
    def _scales(self) -> Floats:
        """Whatever bytes the file holds, no score is infinite or not a number."""
        scales = self.records["scale"]
        return np.where((scales > 0) & (scales < 1), scales, 0)

    @cached_property
    def first_rows(self) -> Places:
        """By slot."""
        return np.unique(self.slot_of_row, return_index=True)[1]

    def rows_of(self, key: bytes) -> Places:
        return np.flatnonzero(self.slot_of_row == self.slots.get(key, -1))

    def vectors(self, rows: Places) -> Floats:
        vectors: Floats = self.records["vector"][rows] * self._scales[rows, np.newaxis]
        return vectors

    def products(self, vector: Floats) -> Floats:
        """Of the vector with every row, in 8 bits: five times quicker than numpy's floats."""
        step = max(float(np.abs(vector).max()), 1e-9) / 127
        rounded = np.rint(vector / step).astype(np.int8)
        sums = numkong.cdist(rounded[np.newaxis], self.records["vector"], "dot")
        return np.asarray(sums).astype(np.float32).ravel() * self._scales * np.float32(step)

    def best_by_slot(self, by_row: Floats) -> Floats:
        best = np.full(len(self.slots), -1, np.float32)
        np.maximum.at(best, self.slot_of_row, by_row)
        return best

    def typical(self, slots: Places) -> Floats:
        """The mean of a passage from each, drawn toward zero when there are too few to tell."""
        row_of_slot = np.empty(len(self.slots), np.intp)
        row_of_slot[self.slot_of_row] = np.arange(len(self.records))
        rows = row_of_slot[slots[:: 1 + len(slots) // _SAMPLED_ROWS]]
        total: Floats = self.vectors(rows).sum(axis=0)
        return total / np.float32(len(rows) + _FEW_ROWS)


class TableReader:
    """Follows the file, whoever writes it, reading only what is new."""

    def __init__(self, file: VectorFile) -> None:
        self._file = file
        self._guard = threading.Lock()
        self._signature: tuple[int, ...] | None = None
        self._room: Records = np.empty(0, RECORD)
        self._table = Table(Position(), self._room)

    def current(self) -> Table:
        with self._guard:
            signature = self._file.signature()
            if signature != self._signature:
                earlier = self._table
                position, self._room = self._file.read(earlier.position, self._room)
                if position != earlier.position:
                    kept = earlier if earlier.position.leads_to(position) else None
                    self._table = Table(position, self._room[: position.records], kept)
                self._signature = signature
            return self._table
