"""Decides the fate of each incoming item in turn, counting what the earlier ones will add."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from dshmem.domain.files import ENTRIES
from dshmem.domain.items import Item
from dshmem.domain.kinds import Layer
from dshmem.domain.limits import checked_text
from dshmem.domain.moves import tags_as_note
from dshmem.domain.place import Place
from dshmem.domain.records import Entry
from dshmem.domain.syncing import tags_after
from dshmem.domain.text import line_feeds, one_line, trim
from dshmem.exchange.archived import ProjectNotes
from dshmem.exchange.earlier import EarlierCopy, EarlierImports, make_up
from dshmem.exchange.exporting import page_sections
from dshmem.exchange.fragments import texts_for_model
from dshmem.exchange.incoming import (
    Incoming,
    IncomingEntry,
    IncomingFile,
    IncomingItem,
    IncomingNote,
)
from dshmem.exchange.lines import BULLET, bare_lines, undecorated
from dshmem.exchange.plan import Fate, PlannedItem
from dshmem.exchange.restoring import restored
from dshmem.exchange.splitting import note_sized
from dshmem.store.store import Store
from dshmem.system.identity import is_visible

_TITLE_CHARS = 60
_TITLE_PART_CHARS = 50
_TOP_BULLET = re.compile(r"\n(?=[-*+] )")


class _Viewpoint(NamedTuple):
    layer: Layer
    place: Place


@dataclass
class _LayerView:
    """A layer as a session at one place sees it."""

    stored: list[Entry]
    known: set[tuple[str, ...]]
    used: int


class Placer:
    def __init__(self, store: Store, incoming: Incoming) -> None:
        self._store, self._incoming = store, incoming
        self._settings = store.contents.settings()
        self._earlier = EarlierImports(incoming)
        self._views: dict[_Viewpoint, _LayerView] = {}
        self._notes: dict[str, ProjectNotes] = {}
        self._added: list[IncomingEntry] = []

    def place(self, item: IncomingItem) -> PlannedItem:
        match item:
            case IncomingEntry():
                return self._entry(replace(item, text=_checked(item.text)))
            case IncomingNote():
                return self._note(replace(item, text=_checked(item.text)))
            case IncomingFile():
                planned = restored(self._store, item)
                if isinstance(planned.stored_as, IncomingNote):
                    return self._archive(planned.fate, planned.stored_as)
                return planned

    def _note(self, note: IncomingNote) -> PlannedItem:
        notes = self._notes_of(note.place)
        if notes.holds_file(note):
            return PlannedItem(Fate.KNOWN, note)
        earlier = self._earlier.versions_of(note, [], notes)
        if any(copy.is_current for copy in earlier):
            return PlannedItem(Fate.KNOWN, note)
        if any(copy.edited for copy in earlier):
            return self._beside(earlier, note)
        notes.expect(note.text)
        return PlannedItem(Fate.UPDATE if earlier else Fate.ADD, note, [c.item for c in earlier])

    def _entry(self, entry: IncomingEntry) -> PlannedItem:
        view, notes = self._view(entry.layer, entry.place), self._notes_of(entry.place)
        same_id = entry.id and self._store.copies.get(f"{ENTRIES}/{entry.id}.md").data
        if bare_lines(entry.text) in view.known or (same_id and entry.text.encode() in same_id):
            return PlannedItem(Fate.KNOWN, entry)
        if self._incoming.budgeted and notes.holds(entry.text):
            return PlannedItem(Fate.KNOWN, _as_note(entry))
        earlier = self._earlier.versions_of(entry, view.stored, notes)
        if any(copy.is_current for copy in earlier):
            return PlannedItem(Fate.KNOWN, entry)
        if same_id or any(copy.edited for copy in earlier):
            return self._beside(earlier, _as_note(entry))
        replaces = [copy.item for copy in earlier]
        if entry.section and (
            fragments := self._earlier.fragments_of(entry.section, view.stored, notes)
        ):
            if make_up(entry.section, fragments):
                return PlannedItem(Fate.KNOWN, entry)
            replaces += fragments
        return self._add_or_overflow(entry, replaces)

    def _add_or_overflow(self, entry: IncomingEntry, replaces: Sequence[Item]) -> PlannedItem:
        views = [
            view
            for at, view in self._views.items()
            if at.layer == entry.layer and is_visible(at.layer, entry.place, at.place)
        ]
        freed = sum(len(old.text) for old in replaces if old.layer)
        for view in views:
            view.used -= freed
        budget = self._settings.budget(entry.layer)
        share = budget if self._incoming.may_fill_layers else budget // 2
        room = max(freed, share - max((view.used for view in views), default=0))
        if self._incoming.budgeted and len(entry.text) > room:
            return self._archive(Fate.OVERFLOW, _as_note(entry), replaces)
        self._added.append(entry)
        for view in views:
            view.known.add(bare_lines(entry.text))
            view.used += len(entry.text)
        return PlannedItem(Fate.UPDATE if replaces else Fate.ADD, entry, replaces)

    def _beside(self, earlier: Sequence[EarlierCopy], note: IncomingNote) -> PlannedItem:
        """An edited copy is kept. If that stays on this machine, so does the new one."""
        tags = tags_after((tag for copy in earlier for tag in copy.item.tags), note.tags)
        return self._archive(Fate.DIFFERS, replace(note, tags=tags))

    def _archive(
        self, fate: Fate, note: IncomingNote, replaces: Sequence[Item] = ()
    ) -> PlannedItem:
        notes = self._notes_of(note.place)
        if notes.holds(note.text):
            return PlannedItem(Fate.KNOWN, note)
        notes.expect(note.text)
        for old in replaces:
            notes.release(old.title)
        return PlannedItem(fate, replace(note, title=notes.distinct(note.title)), replaces)

    def _notes_of(self, place: Place) -> ProjectNotes:
        if place.workspace not in self._notes:
            self._notes[place.workspace] = ProjectNotes(self._store, place)
        return self._notes[place.workspace]

    def _view(self, layer: Layer, place: Place) -> _LayerView:
        at = _Viewpoint(layer, place)
        if at not in self._views:
            visible = self._store.contents.entries(place)
            stored = [entry for entry in visible if entry.layer == layer]
            added = [
                e.text
                for e in self._added
                if e.layer == layer and is_visible(layer, e.place, place)
            ]
            used = sum(map(len, added)) + sum(len(entry.text) for entry in stored)
            texts = [*added, *texts_for_model(stored).values()]
            if self._incoming.may_fill_layers:
                texts += [entry.text for entry in stored]
            else:
                texts += self._exported(visible)
            self._views[at] = _LayerView(stored, set(map(bare_lines, texts)), used)
        return self._views[at]

    def _exported(self, visible: list[Entry]) -> list[str]:
        """What an export of these entries reads back as: markdown has no layers, and no page."""
        texts = [section.text for section in page_sections(self._store.contents.page())]
        for text in texts_for_model(visible).values():
            texts += [text, *(_TOP_BULLET.split(text) if BULLET.match(text) else [])]
        return texts


def _checked(text: str) -> str:
    for part in note_sized(text):
        checked_text(part)
    return trim(line_feeds(text))


def _title(entry: IncomingEntry) -> str:
    """The two innermost headings and as many more as fit, or else the first line."""
    if not (entry.section and entry.section.trail):
        return one_line(undecorated(entry.text.partition("\n")[0][:1000]), _TITLE_CHARS)
    *outer, title = (one_line(part, _TITLE_CHARS) for part in entry.section.trail)
    for heading in reversed(outer):
        longer = f"{one_line(heading, _TITLE_PART_CHARS)} › {title}"
        if len(longer) > _TITLE_CHARS and " › " in title:
            break
        title = longer
    return title


def _as_note(entry: IncomingEntry) -> IncomingNote:
    return IncomingNote(
        entry.place,
        _title(entry),
        entry.text,
        tags_as_note(entry.layer, entry.tags),
        entry.source,
        created=entry.created,
        updated=entry.updated,
    )
