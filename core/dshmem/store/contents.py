"""What the store holds, parsed from the ledger's copies and kept until they change."""

import threading
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import cast

from dshmem.domain.files import CONFIG, ENTRIES, PERSONA, TOP_FILES, kind_of, note_path
from dshmem.domain.kinds import Kind
from dshmem.domain.page import PAGE, Page
from dshmem.domain.place import Place
from dshmem.domain.records import Entry, Note, NoteInfo, Persona
from dshmem.domain.settings import Settings
from dshmem.errors import ambiguous, not_found
from dshmem.store.feed import ChangeFeed
from dshmem.store.formats.notes import body_of
from dshmem.store.formats.parsing import Parsed, parse_file
from dshmem.store.ledger.copies import Copies
from dshmem.system.identity import same_project, visible_entries
from dshmem.system.projects import is_project

_CANDIDATES_SHOWN = 8
_CANDIDATES_READ = 1000


class Contents:
    """A damaged file reads as its last good copy."""

    def __init__(self, copies: Copies, feed: ChangeFeed) -> None:
        self._copies, self._subscription = copies, feed.subscribe(self)
        self._guard = threading.RLock()
        self._top: dict[str, Parsed] = {}
        self._entries: list[Entry] | None = None

    def update(self, paths: Sequence[str]) -> None:
        for path in set(TOP_FILES).intersection(paths):
            self._top.pop(path, None)
        changed = {path for path in paths if kind_of(path) is Kind.ENTRY}
        if changed and self._entries is not None:
            kept = [entry for entry in self._entries if entry.path not in changed]
            self._entries = _oldest_first(kept, ((p, self._copies.usable(p)) for p in changed))

    def rebuild(self) -> None:
        with self._guard:
            self._top, self._entries = {}, None

    erase = rebuild

    def _parsed(self, path: str) -> Parsed:
        with self._guard:
            self._subscription.catch_up()
            if path not in self._top:
                copies = self._copies
                self._top[path] = (
                    copies.settings() if path == CONFIG else parse_file(path, copies.usable(path))
                )
            return self._top[path]

    def page(self) -> Page:
        return cast(Page, self._parsed(PAGE))

    def persona(self) -> Persona:
        return cast(Persona, self._parsed(PERSONA))

    def settings(self) -> Settings:
        return cast(Settings, self._parsed(CONFIG))

    def entries(self, place: Place | None = None) -> list[Entry]:
        """Oldest first: all of them, or those that a session at this place sees."""
        with self._guard:
            self._subscription.catch_up()
            if self._entries is None:
                self._entries = _oldest_first([], self._copies.usable_in(ENTRIES))
            entries = self._entries
        return entries if place is None else visible_entries(entries, place)

    def projects(self) -> list[Place]:
        """Every project that an entry or a note records, once for each way that it is recorded."""
        places = [
            *(entry.place.project for entry in self.entries()),
            *self._copies.notes.projects(),
        ]
        return [place for place in dict.fromkeys(places) if place != Place()]

    def note_filter(self, here: Place) -> Callable[[Place], bool]:
        """Tells by a note's place whether a session here sees it."""

        @cache
        def sees(recorded: Place) -> bool:
            return not is_project(recorded) or same_project(self._with_origin(recorded), here)

        return sees

    def _with_origin(self, recorded: Place) -> Place:
        """A note that records only its folder takes after the entries that were saved with it."""
        if recorded.origin or recorded.checkout:
            return recorded
        places = (entry.place for entry in self.entries() if not entry.place.checkout)
        return next((p for p in places if p.origin and p.workspace == recorded.workspace), recorded)

    def find_note(self, reference: str, here: Place | None = None) -> NoteInfo:
        """By exact id, by id with `.md`, or by a prefix that only one id has.

        Given a place, among the notes that a session there sees.
        """
        reference = reference.strip()
        name = reference[:-3] if reference.lower().endswith(".md") else reference
        anywhere = self._copies.notes.starting(name, _CANDIDATES_READ) if name else []
        anywhere = [note for note in anywhere if note.id in (reference, name)] or anywhere
        sees = self.note_filter(here) if here else lambda _: True
        found = [note for note in anywhere if sees(note.place)]
        if found and found[0].id in (reference, name):
            return found[0]
        if anywhere and not found:
            raise not_found("error.note_elsewhere", id=reference)
        if fault := self._copies.problem(note_path(name)):
            raise fault
        # The id of a deleted note must not fall through to a longer id that it is a prefix of.
        if not found or self._copies.get(note_path(name)).signature is not None:
            raise not_found("error.no_note", id=reference)
        if len(found) > 1:
            raise ambiguous(reference, [f"[{n.id}] {n.title}" for n in found[:_CANDIDATES_SHOWN]])
        return found[0]

    def note(self, reference: str, here: Place | None = None) -> Note:
        for info, data in self._copies.notes.with_data([self.find_note(reference, here).path]):
            return Note(info, body_of(info, data))
        raise not_found("error.no_note", id=reference)


def _oldest_first(kept: list[Entry], files: Iterable[tuple[str, bytes | None]]) -> list[Entry]:
    parsed = (parse_file(path, data) for path, data in files)
    entries = kept + [entry for entry in parsed if isinstance(entry, Entry)]
    return sorted(entries, key=lambda entry: (entry.created, entry.id))
