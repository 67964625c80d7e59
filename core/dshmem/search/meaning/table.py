"""The vector file as one process last read it. A table never changes, so threads can share it."""

import threading
from functools import cached_property

import numkong
import numpy as np

from dshmem.search.meaning.arrays import Floats, Places, Records
from dshmem.search.meaning.vector_file import RECORD, Position, VectorFile

_SAMPLED_ROWS = 512
_FEW_ROWS = 20


class Table:
    """A row is a passage. A slot is a document's content, which many rows may belong to."""

    def __init__(
        self, position: Position, records: Records, earlier: "Table | None" = None
    ) -> None:
        self.position = position
        self.slots: dict[bytes, int] = dict(earlier.slots) if earlier else {}
        keys = records["key"]
        slots = [self.slots.setdefault(key, len(self.slots)) for key in keys.tolist()]
        self.slot_of_row: Places = np.array(slots, np.intp)
        self.whole: set[bytes] = set(keys[records["is_last"] == 1].tolist())
        self.records = records
        if earlier:
            self.slot_of_row = np.concatenate([earlier.slot_of_row, self.slot_of_row])
            self.whole |= earlier.whole
            self.records = np.frombuffer(b"".join([earlier.records.data, records.data]), RECORD)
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
        self._table = Table(Position(), np.empty(0, RECORD))

    def current(self) -> Table:
        with self._guard:
            signature = self._file.signature()
            if signature != self._signature:
                earlier = self._table
                position, records = self._file.read(earlier.position)
                if position != earlier.position:
                    is_everything = len(records) == position.records
                    self._table = Table(position, records, None if is_everything else earlier)
                self._signature = signature
            return self._table
