"""Where a query matches in a text as it was written, and the words around the best match."""

import re
from collections.abc import Sequence
from itertools import islice

from dshmem.domain.text import fold, one_line

_BEFORE = 24

Span = tuple[int, int]


def _unfolded(text: str, offset: int) -> int:
    """The place in a text that an offset in its folded form stands for."""
    at = 0
    for size in (256, 16, 1):
        while at < len(text) and (width := len(fold(text[at : at + size]))) <= offset:
            offset, at = offset - width, at + size
    return min(at, len(text))


def spans(text: str, needles: Sequence[str], limit: int = 200) -> list[Span]:
    if not needles:
        return []
    folded = fold(text)
    found = [
        m.span() for m in islice(re.finditer("|".join(map(re.escape, needles)), folded), limit)
    ]
    if len(folded) == len(text):
        return found
    return [(_unfolded(text, start), _unfolded(text, end)) for start, end in found]


def snippet(text: str, needles: Sequence[str], length: int = 160) -> str:
    """Needles come longest first, and the longest is the most telling."""
    folded = fold(text) if needles else ""
    at = next((at for at in map(folded.find, needles) if at >= 0), 0)
    start = max(0, (at if len(folded) == len(text) else _unfolded(text, at)) - _BEFORE)
    if start and (gap := text.find(" ", start, start + _BEFORE // 2)) >= 0:
        start = gap
    return "…" * bool(start) + one_line(text[start : start + length * 5], length)
