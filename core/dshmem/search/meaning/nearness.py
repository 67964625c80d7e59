"""How near one query is to every document."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dshmem.search.meaning.arrays import Floats, Places, Records, dot_rows
from dshmem.search.meaning.documents import Listing
from dshmem.search.meaning.ordinary import Ordinary
from dshmem.search.meaning.passages import Span
from dshmem.search.meaning.table import Table

_LONG = 30  # passages; past this, length is held against a note no further
_FULL_SIZE = 300  # bytes
_TYPICAL_WEIGHT = np.float32(0.4)
_SHORTNESS_WEIGHT = np.float32(0.01)


class Layout:
    """Lines the table's slots up with the listings, once for all the queries that they serve."""

    def __init__(self, listings: Sequence[Listing], table: Table, ordinary: Ordinary) -> None:
        self.listings, self.table, self.ordinary = listings, table, ordinary
        slots = (table.slots.get(listing.key, -1) for listing in listings)
        self.slots: Places = np.fromiter(slots, np.intp, len(listings))
        self.spans = np.column_stack([table.records["start"], table.records["end"]])
        self.has_vectors = self.slots >= 0
        self.passage_counts = np.where(self.has_vectors, table.passage_counts[self.slots], 1)
        self.log_lengths: Floats = np.log(self.passage_counts.clip(max=_LONG), dtype=np.float32)

    def best_by_document(self, by_row: Floats) -> Floats:
        return np.where(self.has_vectors, self.table.best_by_slot(by_row)[self.slots], 0)

    @cached_property
    def head_start(self) -> Floats:
        """What each passage scores with any query, for being typical of the store or very short."""
        typical = self.ordinary.particular(self.table.typical(self.slots[self.has_vectors]))
        sizes = self.table.records["size"].clip(1, _FULL_SIZE).astype(np.float32)
        shortness: Floats = np.log(_FULL_SIZE / sizes)
        return _TYPICAL_WEIGHT * self.table.products(typical) + _SHORTNESS_WEIGHT * shortness


class Winners(NamedTuple):
    """Which passage of each document is nearest. It holds no vectors, so results may keep it."""

    slots: Places  # by document
    slot_of_row: Places
    spans: NDArray[np.uint32]
    scores: Floats

    def row(self, place: int) -> int | None:
        """None until the document at that place has vectors."""
        rows = np.flatnonzero(self.slot_of_row == self.slots[place])
        return int(rows[self.scores[rows].argmax()]) if len(rows) else None

    def span(self, row: int) -> Span | None:
        """None for the hints, and for the title of a document with no text."""
        span = Span(*self.spans[row].tolist())
        return span if span.end else None


class Nearness:
    """Arrays are in the order of the listings.

    A score is the product of the particular part of the query with a document's nearest passage:
    about 0.05 for an unrelated one, 0.15 for one on the subject, and 0.3 or more for an answer.
    """

    def __init__(self, layout: Layout, embeddings: Records) -> None:
        """There is an embedding for each part of the query, and the nearest part counts."""
        self.layout = layout
        self.vectors: Floats = embeddings["vector"]
        self.surprise = float(embeddings["surprise"].min())
        particular = map(layout.ordinary.particular, self.vectors)
        self.by_row: Floats = np.max([*map(layout.table.products, particular)], axis=0)
        self.scores = layout.best_by_document(self.by_row)
        self.winners = Winners(layout.slots, layout.table.slot_of_row, layout.spans, self.by_row)

    @cached_property
    def ordinariness(self) -> float:
        """The cosine with the nearest of the messages that need no memory."""
        return min(map(self.layout.ordinary.nearest, self.vectors))

    def cosine(self, row: int) -> float:
        """Of the whole query with that passage."""
        return float(dot_rows(self.vectors, self.layout.table.vectors(np.array([row]))[0]).max())
