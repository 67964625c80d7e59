"""Puts a message to the recall rule, and reads the notes that it chooses."""

from collections.abc import Mapping, Sequence

from dshmem.domain.place import Place
from dshmem.domain.recall import Recollection
from dshmem.domain.snippets import snippet
from dshmem.search.catalog import Catalog, HitKind
from dshmem.search.fused_order import flags, word_scores
from dshmem.search.meaning.dismissals import likeness
from dshmem.search.meaning.passages import PASSAGE_BYTES, Span, query_parts
from dshmem.search.meaning.recall import recall
from dshmem.search.meaning.service import Meaning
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
        allowed = flags(catalog.of_kinds([HitKind.NOTE])) & flags(catalog.seen_from(here))
        if not allowed.any():
            return []
        query = Query(tuple(terms[: max(_FEWEST_TERMS, _TERM_SCANS // len(keys))]))
        words = word_scores(catalog.index.rank(query))
    nearness = answer() if answer else None

    def dismissal(place: int) -> float | None:
        note = notes.at(keys[place]) if dismissed else None
        messages = dismissed.get(note.id, ()) if note else ()
        return likeness(message, messages, meaning.index() if nearness else None)

    recollections = []
    for chosen in recall(words, nearness, allowed, dismissal):
        for info, data in notes.with_data([keys[chosen.place]]):
            passage = _passage(body_of(info, data), chosen.passage, query)
            recollections.append(Recollection(info, passage, chosen.certainty, chosen.ground))
    return recollections


def _passage(text: str, span: Span | None, query: Query) -> str:
    if len(text) <= _SHORT_NOTE:
        return text
    return text[slice(*span)] if span else snippet(text, query.needles, PASSAGE_BYTES)
