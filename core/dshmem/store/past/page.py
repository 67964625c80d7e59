"""Tells which section of each past page is which, as titles change and come back."""

from collections.abc import Callable, Collection
from itertools import count
from typing import NamedTuple

from dshmem.domain.files import Change
from dshmem.domain.intent import Action
from dshmem.domain.items import Item, of_page
from dshmem.domain.page import PAGE, Page, refuse_conflict_markers, same_title
from dshmem.domain.text import decode, encode
from dshmem.errors import DshmemError
from dshmem.store.erasure import PageEdit
from dshmem.store.store import Store

# A page's sections in order, each under the number that it keeps for life.
Sections = dict[int, Item]

_FENCES = ("```", "~~~")
_COMPARED_CHARS = 4000
_REWORDED_PERCENT = 80


class PageStep(NamedTuple):
    seq: int
    change: Change
    before: Sections
    after: Sections


def _sections_in(data: bytes | None) -> list[Item]:
    try:
        return of_page(Page(decode(data or b"", PAGE)))
    except DshmemError:
        return of_page(Page((data or b"").decode(errors="replace")))


def _worded_lines(item: Item) -> set[str]:
    """Unrelated texts have their code fences and rules in common."""
    lines = (line.strip() for line in item.text.split("\n"))
    return {line for line in lines if any(map(str.isalnum, line)) and not line.startswith(_FENCES)}


def is_rewording(one: Item, other: Item) -> bool:
    """Half of the shorter text is lines of the other, or the two differ in few characters."""
    from rapidfuzz import fuzz

    ours, theirs = _worded_lines(one), _worded_lines(other)
    if not (ours and theirs):
        return False
    if 2 * len("".join(ours & theirs)) >= min(len("".join(ours)), len("".join(theirs))):
        return True
    our_words, their_words = (
        "\n".join(sorted(lines))[:_COMPARED_CHARS] for lines in (ours, theirs)
    )
    return fuzz.ratio(our_words, their_words) >= _REWORDED_PERCENT


# From the surest sign that two sections are one to the least sure.
_SIGNS: tuple[Callable[[Item, Item], bool], ...] = (
    lambda old, new: old.title == new.title and old.text == new.text,
    lambda old, new: same_title(old.title, new.title),
    is_rewording,
)


class PagePast:
    def __init__(self, store: Store) -> None:
        self._numbers = count(1)
        self._latest: Sections = {}
        self._removed: Sections = {}
        self.steps: list[PageStep] = []
        for logged in store.audit.changes_to(PAGE):
            action = store.audit.get(logged.seq).action
            before = self._advance(logged.change.before)
            after = self._advance(logged.change.after, one_edit=action == Action.CORE_REPLACE)
            self.steps.append(PageStep(logged.seq, logged.change, before, after))
        self.now = self._advance(store.copies.get(PAGE).data)

    def _advance(self, data: bytes | None, *, one_edit: bool = False) -> Sections:
        """With `one_edit`, a section that went and one that came are known to be the same."""
        sections, left = _sections_in(data), dict(self._latest)
        numbers: dict[int, int] = {}  # by position on the page
        for sign in (*_SIGNS, lambda _old, _new: one_edit):
            _pair(sections, left, numbers, sign)
        _pair(sections, self._removed, numbers, _comes_back)
        self._removed |= left
        self._latest = {
            numbers.get(at) or next(self._numbers): item for at, item in enumerate(sections)
        }
        return self._latest

    def titled(self, title: str, at_row: int | None = None) -> int | None:
        """The section that has this title, now or at an audit row, or else had it last."""
        pages = [*(step.before for step in self.steps), self.now]
        if at_row is not None:
            pages = pages[: 1 + sum(step.seq < at_row for step in self.steps)]
        for sections in reversed(pages):
            for number, item in sections.items():
                if item.title and same_title(item.id, title):
                    return number
        return None

    def other_sides(self, number: int) -> set[int]:
        """The copies of a section that a merge conflict put beside it, and that are gone."""
        sides = set()
        for step in self.steps:
            if (own := step.after.get(number)) and _has_conflict(step.change.after):
                sides |= {n for n, item in step.after.items() if same_title(item.title, own.title)}
        return sides - {number, *self.now}

    def without(self, numbers: Collection[int]) -> list[PageEdit]:
        """The past changes that hold these sections, as they would be without them."""
        edits = []
        for step in self.steps:
            if any(number in numbers for number in (*step.before, *step.after)):
                before = _cut(step.change.before, step.before, numbers)
                after = _cut(step.change.after, step.after, numbers)
                differ = (before or b"").strip() != (after or b"").strip()
                edits.append(PageEdit(step.seq, Change(PAGE, before, after) if differ else None))
        return edits


def _has_conflict(data: bytes | None) -> bool:
    try:
        refuse_conflict_markers((data or b"").decode(errors="replace"), PAGE)
    except DshmemError:
        return True
    return False


def _comes_back(old: Item, new: Item) -> bool:
    return old.shown == new.shown or (
        same_title(old.title, new.title) and bool(_worded_lines(old) & _worded_lines(new))
    )


def _pair(
    sections: list[Item],
    unclaimed: Sections,
    numbers: dict[int, int],
    sign: Callable[[Item, Item], bool],
) -> None:
    for at, item in enumerate(sections):
        if at not in numbers:
            number = next((n for n, old in unclaimed.items() if sign(old, item)), None)
            if number:
                numbers[at] = number
                del unclaimed[number]


def _cut(data: bytes | None, sections: Sections, numbers: Collection[int]) -> bytes | None:
    if data is None or not any(number in numbers for number in sections):
        return data
    try:
        text, like = decode(data, PAGE), data
    except DshmemError:
        text, like = data.decode(errors="replace"), b""
    pairs = zip(sections, Page(text).sections, strict=True)
    return encode("".join(text[s.start : s.end] for n, s in pairs if n not in numbers), like)
