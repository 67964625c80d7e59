"""What is compared: an entry, a line of the page, a passage of a note, or a request's text."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from dshmem.domain.intent import Intent
from dshmem.domain.items import Item, of_entry, of_page
from dshmem.domain.kinds import Kind
from dshmem.domain.moves import is_fence, lines_of
from dshmem.domain.place import Place
from dshmem.domain.relation import Relation
from dshmem.domain.steps import (
    AddEntry,
    AddNote,
    AppendToSection,
    EditEntry,
    EditNote,
    EditSection,
)
from dshmem.domain.text import digest, fold, one_line
from dshmem.search.facts.reading import Fact, for_the_model, read_fact
from dshmem.search.facts.relation import (
    NEAR_STRENGTH,
    corrects,
    say_the_same,
    strength,
    title_bonus,
)
from dshmem.search.facts.vocabulary import edition
from dshmem.search.meaning.documents import content_key
from dshmem.search.meaning.passages import PASSAGE_BYTES, Span, clipped, spans
from dshmem.store.contents import Contents

_MOST_OF_A_WRITE = 12
_SHORT_CHARS = 200
_HOPELESS_COSINE = 0.66


class Statement(NamedTuple):
    text: str
    whole: str  # of which `text` may be only a passage
    title: str = ""  # a note's
    item: Item | None = None
    request_id: str = ""

    @property
    def shown(self) -> str:
        return f"{self.title}\n{self.text}" if self.title else self.text

    @property
    def fact(self) -> Fact:
        return read_fact(self.shown)

    @property
    def wording(self) -> str:
        """What the model reads. A note is read as the index has read the stored ones."""
        return self.shown if self.title else for_the_model(self.text)

    @property
    def vector_key(self) -> bytes:
        """Of its wording, which takes too long to work out for every statement of a store."""
        return content_key(self.title, (), f"\0fact {edition()}", digest(self.text))


class Comparison(NamedTuple):
    relation: Relation
    strength: float


def of_text(text: str, item: Item | None = None) -> Statement:
    return Statement(clipped(text, PASSAGE_BYTES), text, item=item)


def of_passage(
    title: str, text: str, item: Item | None = None, span: Span | None = None
) -> Statement:
    """Of a note: by default, its opening."""
    start, end = span if span and span.end else next(spans(text), (0, 0))
    return Statement(text[start:end], text, title, item)


def of_lines(text: str, section: Item | None = None) -> Iterator[Statement]:
    is_code = False
    for line in lines_of(text):
        if is_fence(line):
            is_code = not is_code
        elif not is_code and any(map(str.isalnum, line)) and not line.startswith(("#", "<!--")):
            yield of_text(line, section)


def of_item(item: Item) -> list[Statement]:
    match item.kind:
        case Kind.CORE:
            return list(of_lines(item.text, item))
        case Kind.NOTES:
            return [of_passage(item.title, item.text, item)]
        case Kind.ENTRY:
            return [of_text(item.text, item)]
    return []


def of_intent(intent: Intent) -> list[Statement]:
    said: list[Statement] = []
    for step in intent.steps[:_MOST_OF_A_WRITE]:
        match step:
            case AppendToSection(text=str(text)) | EditSection(text=str(text)):
                said += islice(of_lines(text), _MOST_OF_A_WRITE)
            case AddNote(text=str(text)) | EditNote(text=str(text)):
                said.append(of_passage(step.title or "", text))
            case AddEntry(text=str(text)) | EditEntry(text=str(text)):
                said.append(of_text(text))
    return said[:_MOST_OF_A_WRITE]


def always_shown(contents: Contents, place: Place | None) -> list[Statement]:
    """The entries and the lines of the page: those that a session at `place` sees, or all."""
    items = [*of_page(contents.page())[1:], *map(of_entry, contents.entries(place))]
    return [statement for item in items for statement in of_item(item)]


def compare(one: Statement, other: Statement, cosine: float | None) -> Comparison | None:
    """None for those that have nothing to do with each other."""
    is_short = max(len(one.text), len(other.text)) <= _SHORT_CHARS
    if not is_short and cosine is not None and cosine < _HOPELESS_COSINE:
        return None  # which spares reading a long passage
    found = strength(one.fact, other.fact, cosine)
    if one.title or other.title:
        # The title of a short note may be half of it, and say something else than its text.
        bodies = (read_fact(one.text), read_fact(other.text)) if is_short else None
        if bodies and all(len(body.weights) > 1 for body in bodies):
            found = max(found, strength(*bodies, cosine))
        found += title_bonus(read_fact(one.title), read_fact(other.title))
    if _are_the_same(one, other, cosine):
        return Comparison(Relation.SAME, max(found, 0))
    if found >= 0:
        return Comparison(Relation.OVERLAPS, found)
    return Comparison(Relation.NEAR, found) if found >= NEAR_STRENGTH else None


def _are_the_same(one: Statement, other: Statement, cosine: float | None) -> bool:
    if any(len(side.text) < len(side.whole.strip()) for side in (one, other)):
        # What follows the passages has not been read closely, so it must not differ at all.
        if not one.text or fold(one_line(one.whole)) != fold(one_line(other.whole)):
            return False
        return not corrects(read_fact(one.title), read_fact(other.title))
    if one.shown == other.shown or say_the_same(one.fact, other.fact, cosine):
        return True
    if not (one.title or other.title):
        return False
    if one.text != other.text and max(len(one.text), len(other.text)) > _SHORT_CHARS:
        return False
    bodies = read_fact(one.text), read_fact(other.text)
    return (
        len(bodies[0].weights) > 1
        and say_the_same(*bodies, cosine)
        and not corrects(read_fact(one.title), read_fact(other.title))
    )
