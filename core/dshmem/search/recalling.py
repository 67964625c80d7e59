"""Puts a message to the recall rule, and reads the notes that it chooses."""

from collections.abc import Mapping, Sequence

from dshmem.domain.place import Place
from dshmem.domain.recall import Recollection
from dshmem.domain.snippets import snippet
from dshmem.search.catalog import Catalog, HitKind
from dshmem.search.meaning.passages import PASSAGE_BYTES, Span, query_parts
from dshmem.search.meaning.service import Meaning
from dshmem.search.recall_rule import by_words, choose
from dshmem.search.terms import Query, message_terms
from dshmem.store.formats.notes import body_of
from dshmem.store.ledger.note_table import NoteTable

_TERM_SCANS = 80_000  # terms times items; past it, only the longest terms are looked for
_FEWEST_TERMS = 6
_SHORT_NOTE = 800  # characters


def recall_notes(
    catalog: Catalog,
    meaning: Meaning,
    notes: NoteTable,
    message: str,
    here: Place,
    dismissed: Mapping[str, Sequence[str]],
    wait: float | None,
) -> list[Recollection]:
    terms = sorted(message_terms(" ".join(query_parts(message))), key=len, reverse=True)
    with catalog.guard:
        catalog.catch_up()
        answer = meaning.ask(message, wait)
        keys = catalog.index.keys
        if not keys:
            return []
        query = Query(tuple(terms[: max(_FEWEST_TERMS, _TERM_SCANS // len(keys))]))
        wanted = catalog.of_kinds([HitKind.NOTE]), catalog.seen_from(here)
        ranking = catalog.index.rank(query, *wanted)
    if nearness := answer() if answer else None:
        from dshmem.search.meaning import recall

        candidates = recall.candidates(ranking, nearness)
    else:
        candidates = by_words(ranking)

    def dismissal(place: int) -> float | None:
        note = notes.at(keys[place]) if dismissed else None
        if note is None or note.id not in dismissed:
            return None
        from dshmem.search.meaning.dismissals import likeness

        return likeness(message, dismissed[note.id], meaning.index() if nearness else None)

    recollections = []
    for chosen in choose(candidates, dismissal):
        for info, data in notes.with_data([keys[chosen.place]]):
            passage = _passage(body_of(info, data), chosen.passage, query)
            recollections.append(Recollection(info, passage, chosen.certainty, chosen.ground))
    return recollections


def _passage(text: str, span: Span | None, query: Query) -> str:
    if len(text) <= _SHORT_NOTE:
        return text
    return text[slice(*span)] if span else snippet(text, query.needles, PASSAGE_BYTES)
