"""Notes are too many to compare one by one, so search picks those that may be like a statement."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from dshmem.domain.files import NOTES
from dshmem.domain.items import Item, of_note
from dshmem.domain.kinds import HitKind
from dshmem.domain.place import Place
from dshmem.domain.records import Note
from dshmem.search.facts.relation import strength
from dshmem.search.facts.statements import Statement, of_passage
from dshmem.search.meaning.passages import Span, spans
from dshmem.search.retrieval import Retrieval
from dshmem.store.formats.notes import body_of
from dshmem.store.store import Store

if TYPE_CHECKING:
    from dshmem.search.meaning.arrays import Floats

_CANDIDATES = 4
_QUERY_CHARS = 80
_PASSAGES_READ = 6
_QUICK_TO_INDEX = 1000  # notes
_NEWEST = 20


class NearNote(NamedTuple):
    statement: Statement
    cosine: float | None


class NoteFinder:
    def __init__(self, store: Store, retrieval: Retrieval) -> None:
        self._store, self._retrieval = store, retrieval

    def near(
        self, new: Statement, vector: "Floats | None", here: Place, *, wait: bool
    ) -> list[NearNote]:
        found: list[NearNote] = []
        is_complete = False
        if vector is not None:
            found, is_complete = self._by_meaning(vector, here)
        if not is_complete:
            known = {near.statement.item for near in found}
            notes = [note for note in self._by_words(new, here, wait) if note not in known]
            found += [NearNote(_passage_like(new, note), None) for note in notes]
        return found

    def _by_meaning(self, vector: "Floats", here: Place) -> tuple[list[NearNote], bool]:
        """Also tells whether every note that a session here sees had its vectors."""
        import numpy as np

        catalog, index = self._retrieval.catalog, self._retrieval.meaning.index()
        with catalog.guard:
            layout = index.layout() if index else None
            if layout is None:
                return [], False
            columns = catalog.seen_from(here), catalog.of_kinds([HitKind.NOTE])
        wanted = np.logical_and(*(np.frombuffer(column, np.uint8) for column in columns))
        table = layout.table
        by_row = table.products(vector)
        cosines = np.where(wanted, layout.best_by_document(by_row), 0)
        best = cosines.argpartition(-min(_CANDIDATES, len(cosines)))[-_CANDIDATES:]
        found = []
        for listing in (layout.listings[place] for place in best if cosines[place] > 0):
            rows = table.rows_of(listing.key)
            row = rows[by_row[rows].argmax()]
            span = Span(int(table.records["start"][row]), int(table.records["end"][row]))
            for note in self._read([listing.id]):
                statement = of_passage(note.title, note.text, note, span)
                found.append(NearNote(statement, float(by_row[row])))
        return found, bool(layout.has_vectors[wanted].all())

    def _by_words(self, new: Statement, here: Place, wait: bool) -> Iterator[Item]:
        store, retrieval = self._store, self._retrieval
        notes, sees = store.copies.notes, store.contents.note_filter(here)
        paths = [twin.path for twin in notes.with_text(new.whole) if sees(twin.place)][:_CANDIDATES]
        is_indexed = bool(retrieval.catalog.index.keys)
        if wait or is_indexed or not store.copies.holds_over(NOTES, _QUICK_TO_INDEX):
            query = new.shown[:_QUERY_CHARS].replace("#", " ")
            results = retrieval.search(
                query, _CANDIDATES, here=here, only_here=True, kinds=[HitKind.NOTE], meaning=False
            )
            paths += [hit.key for hit in results.hits]
        else:  # a write does not wait for a large archive to be indexed
            paths += [note.path for note in notes.newest_of(sees, _NEWEST)]
        return self._read(list(dict.fromkeys(paths)))

    def _read(self, paths: list[str]) -> Iterator[Item]:
        for info, data in self._store.copies.notes.with_data(paths):
            yield of_note(Note(info, body_of(info, data)))


def _passage_like(new: Statement, note: Item) -> Statement:
    """Two notes are compared by their openings."""
    found = islice(spans(note.text), 1 if new.title else _PASSAGES_READ)
    passages = [of_passage(note.title, note.text, note, span) for span in found]
    return max(
        passages or [of_passage(note.title, note.text, note)],
        key=lambda passage: strength(new.fact, passage.fact, None),
    )
