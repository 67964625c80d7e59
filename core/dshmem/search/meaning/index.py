"""The meaning of a store's documents, kept in step with them. Safe to share between threads."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dshmem.domain.outcome import Progress
from dshmem.search.meaning import ordinary
from dshmem.search.meaning.arrays import EMBEDDING, Floats
from dshmem.search.meaning.documents import Listing
from dshmem.search.meaning.encoder import Encoder
from dshmem.search.meaning.filling import Documents, Filler
from dshmem.search.meaning.glossary import wordings
from dshmem.search.meaning.model import DIMENSIONS
from dshmem.search.meaning.nearness import Layout, Nearness
from dshmem.search.meaning.passages import query_parts
from dshmem.search.meaning.table import TableReader
from dshmem.search.meaning.vector_file import VectorFile

Answer = Callable[[], Nearness | None]


class Openings(NamedTuple):
    places: list[int]  # among the keys that were asked for
    vectors: Floats  # a row for each


class MeaningIndex:
    def __init__(self, encoder: Encoder, folder: Path, documents: Documents) -> None:
        self._encoder, self._documents = encoder, documents
        file = VectorFile(folder)
        self._tables = TableReader(file)
        self._filler = Filler(file, self._tables, encoder, documents)
        self._layout: Layout | None = None
        self._ordinary: ordinary.Ordinary | None = None

    def fill(
        self, progress: Progress = lambda done, total: None, seconds: float | None = None
    ) -> None:
        """Embeds what is new, or waits while another process does. Progress is in documents."""
        self._filler.fill(progress, seconds)

    def count_missing(self) -> int:
        whole = self._tables.current().whole
        return sum(listing.key not in whole for listing in self._documents.listings())

    def ask(self, text: str, wait: float | None = 0) -> Answer:
        """Sends the query to the model, and returns at once. The answer is for the listings as they
        are now. It is None where words must do: there are no vectors yet, or the model is not
        loaded within `wait` seconds."""
        listings = self._documents.listings()
        parts = [wording for part in query_parts(text) for wording in wordings(part)]
        reply = self._encoder.ask(parts, wait)

        def answer() -> Nearness | None:
            try:
                layout = self._layout_of(listings) if parts else None
            except OSError:
                return None
            embeddings = reply() if layout and layout.has_vectors.any() else None
            if layout and embeddings:
                return Nearness(layout, np.frombuffer(embeddings, EMBEDDING))
            return None

        return answer

    def embed(self, texts: Sequence[str], wait: float | None = 0) -> Floats | None:
        """A vector of unit length for each short text, on the same terms as `ask`."""
        answer = self._encoder.queries(texts, wait)
        return None if answer is None else np.frombuffer(answer, EMBEDDING)["vector"]

    def layout(self) -> Layout | None:
        """Of the listings as they are now. None until there are vectors."""
        try:
            return self._layout_of(self._documents.listings())
        except OSError:
            return None

    def openings(self, keys: Sequence[bytes]) -> Openings:
        """The vector of each document's first passage, for those that have one."""
        try:
            table = self._tables.current()
        except OSError:
            return Openings([], np.empty((0, DIMENSIONS), np.float32))
        places = [place for place, key in enumerate(keys) if key in table.whole]
        rows = table.first_rows[[table.slots[keys[place]] for place in places]]
        return Openings(places, table.vectors(rows))

    def has_all(self, keys: Iterable[bytes]) -> bool:
        try:
            return self._tables.current().whole.issuperset(keys)
        except OSError:
            return False

    def stop(self) -> None:
        """Makes a `fill` on another thread return after its batch."""
        self._filler.stopped.set()

    def _layout_of(self, listings: Sequence[Listing]) -> Layout | None:
        table, layout = self._tables.current(), self._layout
        if layout and layout.table is table and layout.listings is listings:
            return layout
        if self._ordinary is None:
            key = ordinary.sample().key
            if key not in table.whole:
                return None
            self._ordinary = ordinary.Ordinary(table.vectors(table.rows_of(key)))
        layout = self._layout = Layout(listings, table, self._ordinary)
        return layout
