"""Puts a message to the recall rule, and reads the notes that it chooses."""

from collections.abc import Mapping, Sequence

from dshmem.domain.kinds import HitKind
from dshmem.domain.place import Place
from dshmem.domain.recall import Recollection
from dshmem.domain.text import fold
from dshmem.search.catalog import Catalog
from dshmem.search.meaning.passages import Span, query_parts, spans
from dshmem.search.meaning.service import Meaning
from dshmem.search.recall_rule import by_words, choose
from dshmem.search.terms import Query, message_terms
from dshmem.store.formats.notes import body_of
from dshmem.store.ledger.note_table import NoteTable

_TERM_SCANS = 80_000  # terms times items; past it, only the longest terms are looked for
_FEWEST_TERMS = 6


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
            text = body_of(info, data)
            passage = slice(*(chosen.passage or _passage_by_words(text, query)))
            recollections.append(Recollection(info, text, passage, chosen.certainty, chosen.ground))
    return recollections


def _passage_by_words(text: str, query: Query) -> Span:
    """The first of those that hold the most of the query."""

    def letters_matched(span: Span) -> int:
        folded = fold(text[span.start : span.end])
        return sum(len(term) for term in query.terms if term in folded)

    return max(spans(text), key=letters_matched, default=Span(0, 0))
