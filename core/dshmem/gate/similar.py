"""The stored and pending items that are most like a request."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dshmem.errors import Json
from dshmem.gate.requests import Request
from dshmem.store.contents import Contents
from dshmem.store.items import Item, of_entry, of_page
from dshmem.store.text import fold

_LIKENESS = 62
_SHOWN = 3
_COMPARED_CHARS = 400


class Similar(NamedTuple):
    text: str
    item: Item | None = None
    request_id: str = ""

    def to_json(self) -> Json:
        return {
            "id": self.item.id if self.item else self.request_id,
            "pending": not self.item,
            "text": self.text,
        }


def stored_facts(contents: Contents, request: Request) -> Iterator[Similar]:
    for entry in contents.entries(request.actor.place):
        yield Similar(entry.text, of_entry(entry))
    for section in of_page(contents.page())[1:]:
        yield from (Similar(line, section) for line in section.text.split("\n") if line.strip())


def pending_texts(requests: Iterable[Request]) -> list[Similar]:
    return [Similar(request.summary, request_id=request.id) for request in requests]


def most_like(request: Request, candidates: Iterable[Similar]) -> list[Similar]:
    step = request.worded
    own = {step.id for step in request.intent.steps if step.verb != "add"}
    others = [
        c for c in candidates if c.request_id != request.id and not (c.item and c.item.id in own)
    ]
    if step is None or not others:
        return []
    from rapidfuzz import fuzz

    def likeness(other: Similar) -> float:
        text = request.summary if other.request_id else f"{step.title or ''} {step.text}"
        pair = [fold(side[:_COMPARED_CHARS]).strip("-* ") for side in (text, other.text)]
        return max(fuzz.ratio(*pair), fuzz.token_set_ratio(*pair) - 10)

    scored = sorted(((likeness(other), other) for other in others), key=lambda pair: -pair[0])
    return [other for score, other in scored[:_SHOWN] if score >= _LIKENESS]
