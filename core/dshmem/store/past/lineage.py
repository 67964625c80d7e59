"""An item under all the names that it has had, with what was merged into it."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from dshmem.domain.files import LoggedChange
from dshmem.domain.intent import Action
from dshmem.domain.items import Item
from dshmem.domain.page import PAGE
from dshmem.store.formats.parsing import items_in, raw_item
from dshmem.store.past.page import PagePast, is_rewording
from dshmem.store.store import Store

_CARRYING = (Action.MOVE, Action.CONSOLIDATE, Action.EXTERNAL, Action.SYNC)


class Life(NamedTuple):
    """An item for as long as it has one home: a file, or a section of the page."""

    path: str
    section: int | None = None


class Event(NamedTuple):
    seq: int
    life: Life
    before: Item | None
    after: Item | None


def _item_in(path: str, data: bytes | None) -> Item | None:
    if data is None:
        return None
    return raw_item(path, data) if path == PAGE else next(iter(items_in(path, data)), None)


def _event(logged: LoggedChange) -> Event:
    path, before, after = logged.change.path, logged.change.before, logged.change.after
    return Event(logged.seq, Life(path), _item_in(path, before), _item_in(path, after))


class Lineage:
    def __init__(self, store: Store) -> None:
        self._store, self._audit = store, store.audit

    @cached_property
    def page(self) -> PagePast:
        return PagePast(self._store)

    def now(self, life: Life) -> Item | None:
        if life.section:
            return self.page.now.get(life.section)
        return _item_in(life.path, self._store.copies.get(life.path).data)

    def events(self, life: Life) -> list[Event]:
        """Oldest first."""
        if life.section:
            return [event for event in self._page_events if event.life == life]
        return list(map(_event, self._audit.changes_to(life.path)))

    def versions(self, life: Life) -> list[Item]:
        """Oldest first."""
        sides = [side for event in self.events(life) for side in (event.before, event.after)]
        if life.section:  # it may be older than the log, and have been a bystander ever since
            sides += [step.before.get(life.section) for step in self.page.steps[:1]]
        return list(dict.fromkeys(filter(None, [*sides, self.now(life)])))

    @cached_property
    def _page_events(self) -> list[Event]:
        return [
            Event(step.seq, Life(PAGE, number), step.before.get(number), step.after.get(number))
            for step in self.page.steps
            for number in step.before | step.after
            if step.before.get(number) != step.after.get(number)
        ]

    def sections(self) -> list[Life]:
        pages = (*(step.before for step in self.page.steps), self.page.now)
        return list(dict.fromkeys(Life(PAGE, number) for page in pages for number in page))

    def family(self, first: Life) -> list[Life]:
        family = [first]
        for life in family:  # grows as it is walked
            sides = self.page.other_sides(life.section) if life.section else set()
            family += [Life(PAGE, side) for side in sorted(sides) if Life(PAGE, side) not in family]
            for event in self.events(life):
                for other in self._counterparts(event):
                    if other.life not in family and self._belongs(event, other, family):
                        family.append(other.life)
        return family

    def _counterparts(self, event: Event) -> Iterator[Event]:
        """For an item that came, those that went in its place, and the reverse."""
        action = self._audit.get(event.seq).action
        if (event.before and event.after) or action not in _CARRYING:
            return
        changes = self._audit.changes(event.seq)
        logged = [LoggedChange(event.seq, change) for change in changes if change.path != PAGE]
        for own in [one for one in logged if one.change.path == event.life.path]:
            if action == Action.EXTERNAL and None in (own.change.before, own.change.after):
                yield from map(_event, self._audit.renamings(own.change))
        events = [_event(one) for one in logged if event.before or one.change.before]
        if len(logged) < len(changes):
            events += [other for other in self._page_events if other.seq == event.seq]
        for other in events:
            went, came = (event, other) if event.before else (other, event)
            if went.after or came.before or not (went.before and came.after):
                continue
            if action == Action.CONSOLIDATE or _is_carried(went.before, came.after, action):
                yield other

    def _belongs(self, event: Event, other: Event, family: list[Life]) -> bool:
        row, gone = self._audit.get(event.seq), self.now(other.life) is None
        if row.action != Action.CONSOLIDATE:
            # One that is stored is where the item lives now, unless the item is stored itself.
            return gone or not any(map(self.now, family))
        # A merge's result holds its sources, but also others' facts: it goes with one of them
        # only if the merge was taken back, and they go with it only if it was not.
        is_result = event.before is None
        return gone and is_result != row.undone


def _is_carried(went: Item, came: Item, action: Action) -> bool:
    if action in (Action.MOVE, Action.SYNC):
        return came.text in (went.text, f"{went.title}: {went.text}")
    # One pull can delete a note and bring another of the same title.
    same_name = bool(went.title) and went.title == came.title
    return went.text == came.text or (same_name and is_rewording(went, came))
