"""Tells which section of each past page is which, as titles change and come back."""

from collections.abc import Callable, Collection
from itertools import count
from typing import NamedTuple

from dshmem.domain.files import Change
from dshmem.domain.intent import Action
from dshmem.domain.items import Item, of_page
from dshmem.domain.page import PAGE, Page, same_title
from dshmem.domain.text import decode, encode
from dshmem.errors import DshmemError
from dshmem.store.erasure import PageEdit
from dshmem.store.store import Store

# A page's sections in order, each under the number that it keeps for life.
Sections = dict[int, Item]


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


def _share_a_line(one: Item, other: Item) -> bool:
    return any(map(str.strip, set(one.text.split("\n")) & set(other.text.split("\n"))))


# From the surest sign that two sections are one to the least sure.
_SIGNS: tuple[Callable[[Item, Item], bool], ...] = (
    lambda old, new: old.title == new.title and old.text == new.text,
    lambda old, new: same_title(old.title, new.title),
    _share_a_line,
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

    def titled(self, title: str) -> int | None:
        """The section that has this title or, failing that, had it last."""
        for sections in (self.now, *(step.before for step in reversed(self.steps))):
            for number, item in sections.items():
                if item.title and same_title(item.id, title):
                    return number
        return None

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


def _comes_back(old: Item, new: Item) -> bool:
    return old.shown == new.shown or (same_title(old.title, new.title) and _share_a_line(old, new))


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
