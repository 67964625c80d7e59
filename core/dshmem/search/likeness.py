"""The stored and pending items that are most like a request."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from dshmem.domain.items import Item, of_entry, of_page
from dshmem.domain.place import Place
from dshmem.domain.request import Request, Similar
from dshmem.domain.steps import overwritten_id
from dshmem.domain.text import fold, one_line
from dshmem.search.catalog import HitKind
from dshmem.search.retrieval import Retrieval
from dshmem.store.contents import Contents

_LIKENESS = 60
_SHOWN = 3
_COMPARED_CHARS = 200  # as much as a request's summary holds
_QUERY_CHARS = 40  # of a request, to find notes like it
_NOTES = 5


def notes_like(retrieval: Retrieval, request: Request) -> list[Item]:
    """Notes are too many to compare one by one, so search picks the candidates."""
    text = request.summary[:_QUERY_CHARS]
    results = retrieval.search(text, _NOTES, kinds=[HitKind.NOTE], meaning=False)
    return [hit.item for hit in results.hits]


def _candidates(
    contents: Contents, place: Place, pending: Iterable[Request], notes: Iterable[Item]
) -> Iterator[Similar]:
    for entry in contents.entries(place):
        yield Similar(entry.text, of_entry(entry))
    for section in of_page(contents.page())[1:]:
        yield from (Similar(line, section) for line in section.text.split("\n") if line.strip())
    yield from (Similar(f"{note.title} {note.text[:_COMPARED_CHARS]}", note) for note in notes)
    yield from (Similar(request.summary, request_id=request.id) for request in pending)


@lru_cache(2048)
def _comparable(text: str) -> str:
    return fold(one_line(text, _COMPARED_CHARS)).strip("-* ")


def most_like(
    contents: Contents, request: Request, pending: Iterable[Request], notes: Iterable[Item] = ()
) -> list[Similar]:
    wording = request.wording
    own = {request.id, *map(overwritten_id, request.intent.steps)}
    candidates = _candidates(contents, request.actor.place, pending, notes)
    others = [c for c in candidates if (c.item.id if c.item else c.request_id) not in own]
    if wording is None or not others:
        return []
    from rapidfuzz import fuzz

    text = _comparable(f"{wording.title or ''} {wording.text}"[: _COMPARED_CHARS * 2])
    texts = [_comparable(other.text) for other in others]
    # The second measure finds the same words in another order.
    scores = (max(fuzz.ratio(text, t), fuzz.token_sort_ratio(text, t) - 5) for t in texts)
    scored = sorted(zip(scores, others, strict=True), key=lambda pair: -pair[0])
    return [other for score, other in scored[:_SHOWN] if score >= _LIKENESS]
