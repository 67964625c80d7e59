"""The meaning of a store's documents, kept in step with them. Safe to share between threads."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dshmem.search.meaning import ordinary
from dshmem.search.meaning.arrays import EMBEDDING, Floats
from dshmem.search.meaning.documents import Listing
from dshmem.search.meaning.encoder import Encoder
from dshmem.search.meaning.filling import Filler, Read
from dshmem.search.meaning.glossary import glossed
from dshmem.search.meaning.model import ModelState, Progress
from dshmem.search.meaning.nearness import Layout, Nearness
from dshmem.search.meaning.passages import query_parts
from dshmem.search.meaning.table import TableReader
from dshmem.search.meaning.vector_file import VectorFile


class MeaningIndex:
    def __init__(self, encoder: Encoder, folder: Path, read: Read) -> None:
        """`read` gives a document as it is stored now, or None. It is called on any thread.

        The index closes the encoder when it is closed.
        """
        self._encoder = encoder
        self._file = VectorFile(folder)
        self._tables = TableReader(self._file)
        self._filler = Filler(self._file, self._tables, encoder, read)
        self._layout: Layout | None = None
        self._ordinary: ordinary.Ordinary | None = None

    def update(self, listings: Sequence[Listing]) -> None:
        """Takes every document of the store, in the order that scores are wanted in."""
        self._filler.listings = tuple(listings)
        self._filler.wake()

    def fill_in_background(self) -> None:
        """From now until closed, and as soon as there is a model."""
        self._filler.start()

    def fill(
        self, progress: Progress = lambda done, total: None, seconds: float | None = None
    ) -> None:
        """Embeds what is new, or waits while another process does. Progress is in documents."""
        self._filler.fill(progress, seconds)

    def count_missing(self) -> int:
        whole = self._tables.current().whole
        return sum(listing.key not in whole for listing in self._filler.listings)

    def erase(self, *ids: str) -> None:
        """Leaves on disk no vector of these documents, of their earlier versions, or of any other
        that is no longer listed. Call it once `read` no longer finds them. It needs no model."""
        self.update([listing for listing in self._filler.listings if listing.id not in ids])
        self._file.keep_only(self._filler.live_keys())
        self._layout = None

    def rebuild(self) -> None:
        """Throws every vector away, to be made again."""
        self._file.keep_only(())
        self._filler.wake()

    def nearness(self, text: str, wait: float | None = 0) -> Nearness | None:
        """None where words must do: there is no model or no vectors yet, or the model is not
        loaded within `wait` seconds. Asking starts the load."""
        parts = [glossed(part) for part in query_parts(text)]
        if not parts or self._encoder.model.state is not ModelState.READY:
            return None
        try:
            layout = self._current_layout()
        except OSError:
            return None
        if layout is None or not layout.has_vectors.any():
            return None
        answer = self._encoder.queries(parts, wait)
        return Nearness(layout, np.frombuffer(answer, EMBEDDING)) if answer else None

    def embed(self, texts: Sequence[str], wait: float | None = 0) -> Floats | None:
        """A vector of unit length for each short text, on the same terms as `nearness`."""
        answer = self._encoder.queries(texts, wait)
        return None if answer is None else np.frombuffer(answer, EMBEDDING)["vector"]

    def close(self) -> None:
        self._filler.stop()
        self._encoder.close()
        self._filler.join()

    def _current_layout(self) -> Layout | None:
        table, listings, layout = self._tables.current(), self._filler.listings, self._layout
        if layout and layout.table is table and layout.listings is listings:
            return layout
        if self._ordinary is None:
            key = ordinary.sample().key
            if key not in table.whole:
                return None
            self._ordinary = ordinary.Ordinary(table.vectors(table.rows_of(key)))
        layout = self._layout = Layout(listings, table, self._ordinary)
        return layout
