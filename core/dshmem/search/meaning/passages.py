"""Cuts a document into the pieces that each get a vector."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dshmem.search.meaning.documents import Document

# Lengths are in UTF-8 bytes, of which a token takes about four in English and in Chinese alike.
PASSAGE_BYTES = 600
_END_BYTES = 300
_HEADING_BYTES = 250
_HINT_BYTES = 1000

_SHORTEST = 10  # characters; less than this stays with what follows it, and so does a heading
_ENDS_IN_HEADING = re.compile(r"^#{1,6} .*\s*\Z", re.MULTILINE)
_SECTION = re.compile(r"\n(?=#{1,6} )")
_PARAGRAPH = re.compile(r"\n\s*\n")
# Where to cut a paragraph that is too long, best first: a sentence, a line, a clause, a word.
_BREAKS = [
    re.compile(pattern) for pattern in (r"[.!?]\s|[。！？]", r"\n", r"[,;]\s|[，；、]", r"\s")
]
_VISIBLE = re.compile(r"\S")


class Span(NamedTuple):
    """A stretch of a document's text, in characters."""

    start: int
    end: int


class Passage(NamedTuple):
    span: Span  # empty for the hints, and for the title of a document with no text
    wording: str  # what the model reads


def passages(document: Document) -> list[Passage]:
    """Every document has at least one. Each is read under the title, which gives it a subject."""
    title = document.title if any(map(str.isalnum, document.title)) else ""
    heading = clipped(f"{title} {', '.join(document.tags)}".strip(), _HEADING_BYTES)
    found = [
        Passage(span, f"{heading}\n{document.text[span.start : span.end]}".strip())
        for span in spans(document.text)
    ]
    # A title alone gets no vector beside the others: so short a text is near to every message.
    found = found or [Passage(Span(0, 0), heading)]
    if document.hints:  # which are nearer to a message without the title
        found.append(Passage(Span(0, 0), clipped(document.hints, _HINT_BYTES)))
    return found


def spans(text: str) -> Iterator[Span]:
    end = 0
    while visible := _VISIBLE.search(text, end):
        start = visible.start()
        window = clipped(text[start : start + PASSAGE_BYTES], PASSAGE_BYTES)
        end = start + len(window)
        if _VISIBLE.search(text, end):
            end = start + _best_break(window)
        yield Span(start, start + len(text[start:end].rstrip()))


def query_parts(text: str) -> list[str]:
    """Of a long message, its start and its end: the request is there, around what was pasted."""
    text = text.strip()
    if len(clipped(text, PASSAGE_BYTES)) == len(text):
        return [text] if text else []
    return [clipped(text, _END_BYTES), clipped(text[: -_END_BYTES - 1 : -1], _END_BYTES)[::-1]]


def clipped(text: str, size: int) -> str:
    """The start of a text, of at most `size` bytes."""
    return text[:size].encode(errors="replace")[:size].decode(errors="ignore")


def _best_break(window: str) -> int:
    """Two subjects blur one vector, so the author's own breaks come first."""
    sections = [match.end() for match in _SECTION.finditer(window, _SHORTEST)]
    paragraphs = [match.end() for match in _PARAGRAPH.finditer(window, _SHORTEST)]
    for end in [*sections, *reversed(paragraphs)]:
        if not _ENDS_IN_HEADING.search(window, 0, end):
            return end
    for pattern in _BREAKS:
        if ends := [match.end() for match in pattern.finditer(window, len(window) // 3)]:
            return ends[-1]
    return len(window)
