"""Line diffs with changed words marked, and a three-way merge."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import accumulate
from typing import NamedTuple

from dshmem.domain.items import Effect
from dshmem.words import Say

_CONTEXT = 2
_WORD = re.compile(r"[A-Za-z0-9_\u00c0-\u052f]+|.", re.DOTALL)  # Chinese goes by the character
_MARKED_CHARS = 20_000
# The shortest diff costs a step for every pair of lines. These bounds keep the whole linear.
_EXACT_PAIRS = 25_000_000
_FEW_EDITS = 1000

CharRange = tuple[int, int]


class Sign(StrEnum):
    ADDED = "+"
    REMOVED = "-"
    SAME = " "
    SKIPPED = "…"


class Hunk(NamedTuple):
    old_start: int
    old_end: int
    new_start: int
    new_end: int


class Line(NamedTuple):
    sign: Sign
    text: str
    marks: Sequence[CharRange] = ()


def hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    shared = min(len(old), len(new))
    if old[:shared] == new[:shared]:
        return [] if len(old) == len(new) else [Hunk(shared, len(old), shared, len(new))]
    if (shortest := _shortest_hunks(old, new)) is not None:
        return shortest
    found: list[Hunk] = []
    old_at = new_at = 0
    for old_end, new_end in [*_anchors(old, new), (len(old), len(new))]:
        gone, come = old[old_at:old_end], new[new_at:new_end]
        if gone != come:
            for hunk in _shortest_hunks(gone, come) or [Hunk(0, len(gone), 0, len(come))]:
                in_old = old_at + hunk.old_start, old_at + hunk.old_end
                found.append(Hunk(*in_old, new_at + hunk.new_start, new_at + hunk.new_end))
        old_at, new_at = old_end + 1, new_end + 1
    return found


def _shortest_hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk] | None:
    """None if the two are both long and far apart."""
    from rapidfuzz.distance import Indel, Levenshtein

    if len(old) * len(new) <= _EXACT_PAIRS:
        opcodes = Indel.opcodes(old, new)
    elif Levenshtein.distance(old, new, score_cutoff=_FEW_EDITS) <= _FEW_EDITS:
        opcodes = Levenshtein.opcodes(old, new, score_hint=_FEW_EDITS)
    else:
        return None
    found: list[Hunk] = []
    for tag, *ends in opcodes.as_list():
        hunk = Hunk(*ends)
        if tag == "equal":
            continue
        if found and found[-1].old_end == hunk.old_start:
            found[-1] = found[-1]._replace(old_end=hunk.old_end, new_end=hunk.new_end)
        else:
            found.append(hunk)
    return found


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """Old and new places of the longest run of lines that each side has once, in one order."""
    in_old, in_new = Counter(old), Counter(new)
    old_place = {line: at for at, line in enumerate(old)}
    run_ends: list[int] = []  # for each length, the lowest old place at which such a run ends
    previous: dict[int, int | None] = {}
    new_place: dict[int, int] = {}
    for new_at, line in enumerate(new):
        if in_old[line] == in_new[line] == 1:
            old_at = old_place[line]
            length = bisect_left(run_ends, old_at)
            previous[old_at] = run_ends[length - 1] if length else None
            new_place[old_at] = new_at
            run_ends[length : length + 1] = [old_at]
    run = []
    at = run_ends[-1] if run_ends else None
    while at is not None:
        run.append((at, new_place[at]))
        at = previous[at]
    return run[::-1]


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
        lines += [*_signed(Sign.REMOVED, gone, marks[0]), *_signed(Sign.ADDED, come, marks[1])]
        at = hunk.old_end
    rest = old[at:]
    lines += [Line(Sign.SAME, text) for text in rest[:_CONTEXT]]
    if len(rest) > _CONTEXT:
        lines.append(Line(Sign.SKIPPED, ""))
    return lines


def _context(same: list[str], *, top: bool) -> list[Line]:
    above = 1 if top else _CONTEXT
    lines = [Line(Sign.SAME, text) for text in same]
    if len(lines) <= above + _CONTEXT + 1:
        return lines
    return [*lines[:above], Line(Sign.SKIPPED, ""), *lines[-_CONTEXT:]]


def _changed_words(gone: list[str], come: list[str]) -> tuple[list[CharRange], list[CharRange]]:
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


def _signed(sign: Sign, texts: list[str], marks: list[CharRange]) -> Iterator[Line]:
    """Deals out marks, which count from the start of the first text, to their lines."""
    line_start = first = 0
    for text in texts:
        line_end = line_start + len(text)
        while first < len(marks) and marks[first][1] <= line_start:
            first += 1
        own = []
        for at in range(first, len(marks)):
            start, end = max(marks[at][0], line_start), min(marks[at][1], line_end)
            if start >= line_end:
                break
            if start < end:
                own.append((start - line_start, end - line_start))
        yield Line(sign, text, own)
        line_start = line_end + 1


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
    edits: dict[tuple[int, int, tuple[str, ...]], None] = {}  # what both did counts once
    for side in (current.split("\n"), wanted.split("\n")):
        for hunk in hunks(old, side):
            edits[hunk.old_start, hunk.old_end, tuple(side[hunk.new_start : hunk.new_end])] = None
    merged: list[str] = []
    at = 0
    for start, end, lines in sorted(edits, key=lambda edit: edit[:2]):
        if start < at:
            return None
        merged += [*old[at:start], *lines]
        at = end
    return "\n".join(merged + old[at:])
