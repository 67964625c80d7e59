"""What the store holds, parsed from the ledger's copies and kept until they change."""

import threading
from collections.abc import Iterable, Sequence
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
from dshmem.system.projects import is_visible

_CANDIDATES_SHOWN = 8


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
        if place is None:
            return entries
        return [entry for entry in entries if is_visible(entry.layer, entry.place, place)]

    def find_note(self, reference: str) -> NoteInfo:
        """By exact id, by id with `.md`, or by a prefix that only one id has."""
        reference = reference.strip()
        name = reference[:-3] if reference.lower().endswith(".md") else reference
        found = self._copies.notes_starting(name, _CANDIDATES_SHOWN) if name else []
        for note in found:
            if note.id in (reference, name):
                return note
        if fault := self._copies.problem(note_path(name)):
            raise fault
        # The id of a deleted note must not fall through to a longer id that it is a prefix of.
        if not found or self._copies.get(note_path(name)).signature is not None:
            raise not_found("error.no_note", id=reference)
        if len(found) > 1:
            sample = [f"[{note.id}] {note.title}" for note in found]
            raise ambiguous(reference, sample)
        return found[0]

    def note(self, reference: str) -> Note:
        for info, data in self._copies.notes_at([self.find_note(reference).path]):
            return Note(info, body_of(info, data))
        raise not_found("error.no_note", id=reference)


def _oldest_first(kept: list[Entry], files: Iterable[tuple[str, bytes | None]]) -> list[Entry]:
    entries = kept + [
        cast(Entry, parse_file(path, data)) for path, data in files if data is not None
    ]
    return sorted(entries, key=lambda entry: (entry.created, entry.id))
