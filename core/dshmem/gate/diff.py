"""Line diffs with changed words marked, and a three-way merge."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from dshmem.store.items import Effect
from dshmem.words import Say

_CONTEXT = 2
_WORD = re.compile(r"[A-Za-z0-9_\u00c0-\u052f]+|.", re.DOTALL)  # Chinese goes by the character
_MARKED_CHARS = 20_000

Span = tuple[int, int]


class Hunk(NamedTuple):
    old_start: int
    old_end: int
    new_start: int
    new_end: int


class Line(NamedTuple):
    sign: str  # "+", "-", " " or, for lines left out, "…"
    text: str
    marks: Sequence[Span] = ()


def hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    shared = min(len(old), len(new))
    if old[:shared] == new[:shared]:
        return [] if len(old) == len(new) else [Hunk(shared, len(old), shared, len(new))]
    from rapidfuzz.distance import Indel, Levenshtein

    # Indel keeps the most lines, but needs memory for every pair of them.
    metric = Indel if len(old) * len(new) < 10**8 else Levenshtein
    found: list[Hunk] = []
    for tag, *ends in metric.opcodes(old, new).as_list():
        hunk = Hunk(*ends)
        if tag == "equal":
            continue
        if found and found[-1].old_end == hunk.old_start:
            found[-1] = found[-1]._replace(old_end=hunk.old_end, new_end=hunk.new_end)
        else:
            found.append(hunk)
    return found


def _lines(text: str) -> list[str]:
    return text.split("\n") if text else []


def diff(before: str, after: str, *, words: bool = False) -> list[Line]:
    old, new = _lines(before), _lines(after)
    lines: list[Line] = []
    at = 0
    for hunk in hunks(old, new):
        lines += _context(old[at : hunk.old_start], top=not lines)
        gone, come = old[hunk.old_start : hunk.old_end], new[hunk.new_start : hunk.new_end]
        marks = _changed_words(gone, come) if words else ([], [])
        lines += [*_signed("-", gone, marks[0]), *_signed("+", come, marks[1])]
        at = hunk.old_end
    rest = old[at:]
    lines += [Line(" ", text) for text in rest[:_CONTEXT]]
    return lines + [Line("…", "")] * (len(rest) > _CONTEXT)


def _context(same: list[str], *, top: bool) -> list[Line]:
    above = 1 if top else _CONTEXT
    lines = [Line(" ", text) for text in same]
    if len(lines) <= above + _CONTEXT + 1:
        return lines
    return [*lines[:above], Line("…", ""), *lines[-_CONTEXT:]]


def _changed_words(gone: list[str], come: list[str]) -> tuple[list[Span], list[Span]]:
    texts = "\n".join(gone), "\n".join(come)
    if not all(texts) or max(map(len, texts)) > _MARKED_CHARS:
        return [], []
    old, new = map(_WORD.findall, texts)
    old_at, new_at = (list(accumulate(map(len, words), initial=0)) for words in (old, new))
    changed = hunks(old, new)
    return (
        [(old_at[hunk.old_start], old_at[hunk.old_end]) for hunk in changed],
        [(new_at[hunk.new_start], new_at[hunk.new_end]) for hunk in changed],
    )


def _signed(sign: str, texts: list[str], marks: list[Span]) -> Iterator[Line]:
    at = 0
    for text in texts:
        spans = [(max(start - at, 0), min(end - at, len(text))) for start, end in marks]
        yield Line(sign, text, [(start, end) for start, end in spans if start < end])
        at += len(text) + 1


def as_text(effects: Iterable[Effect], say: Say) -> str:
    lines = []
    for effect in effects:
        lines.append(f"[{effect.where(say)}]")
        lines += [f"{line.sign} {line.text}" for line in diff(*effect.sides)]
    return "\n".join(lines)


def merge(base: str, current: str, wanted: str) -> str | None:
    """Apply base → wanted to a text that has since become `current`. None if the two collide."""
    if base in (current, wanted) or current == wanted:
        return wanted if base == current else current
    old = base.split("\n")
    edits: list[tuple[int, int, list[str]]] = []
    for side in (current.split("\n"), wanted.split("\n")):
        for hunk in hunks(old, side):
            edit = (hunk.old_start, hunk.old_end, side[hunk.new_start : hunk.new_end])
            if edit not in edits:
                edits.append(edit)
    merged: list[str] = []
    at = 0
    for start, end, lines in sorted(edits, key=lambda edit: edit[:2]):
        if start < at:
            return None
        merged += old[at:start] + lines
        at = end
    return "\n".join(merged + old[at:])
