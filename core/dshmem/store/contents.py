"""What the store holds, parsed from the ledger's copies and kept until they change."""

import threading
from collections.abc import Iterable
from typing import cast

from dshmem.domain import times
from dshmem.domain.page import PAGE, Page
from dshmem.errors import DshmemError, not_found
from dshmem.store.formats.entries import ENTRIES, Entry
from dshmem.store.formats.notes import NOTES, Note, NoteInfo, body_of
from dshmem.store.formats.paths import TOP_FILES, Parsed, kind_of, parse
from dshmem.store.formats.persona import PERSONA, Persona
from dshmem.store.formats.settings import CONFIG, Settings
from dshmem.store.ledger.copies import Copies
from dshmem.store.ledger.database import Ledger
from dshmem.system.projects import Place

_CANDIDATES_SHOWN = 8


class Contents:
    """A damaged file reads as its last good copy."""

    def __init__(self, ledger: Ledger, copies: Copies) -> None:
        self._ledger, self._copies = ledger, copies
        self._guard = threading.Lock()
        self._lineage, self._rev = (0, 0), 0
        self._top: dict[str, Parsed] = {}
        self._entries: list[Entry] | None = None

    def _catch_up(self) -> None:
        lineage, rev = self._copies.revision()
        if lineage != self._lineage:
            self._top, self._entries = {}, None
        elif rev != self._rev:
            changed = self._copies.changed_since(self._rev)
            for path in set(TOP_FILES).intersection(changed):
                self._top.pop(path, None)
            paths = {path for path in changed if kind_of(path) == "entry"}
            if paths and self._entries is not None:
                kept = [entry for entry in self._entries if entry.path not in paths]
                self._entries = _oldest_first(kept, ((p, self._copies.usable(p)) for p in paths))
        self._lineage, self._rev = lineage, rev

    def _parsed(self, path: str) -> Parsed:
        with self._guard:
            self._catch_up()
            if path not in self._top:
                copies = self._copies
                self._top[path] = (
                    copies.settings() if path == CONFIG else parse(path, copies.usable(path))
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
            self._catch_up()
            if self._entries is None:
                self._entries = _oldest_first([], self._copies.usable_in(ENTRIES))
            entries = self._entries
        return entries if place is None else [e for e in entries if e.visible_from(place)]

    def with_recalls(self, entries: Iterable[Entry]) -> list[Entry]:
        recalls = {row[0]: row[1:] for row in self._ledger.rows("SELECT * FROM recalls")}
        return [
            entry._replace(recall_count=seen[0], last_recalled=seen[1]) if seen else entry
            for entry, seen in ((entry, recalls.get(entry.id)) for entry in entries)
        ]

    def count_recalls(self, entries: Iterable[Entry]) -> None:
        self._ledger.run_many(
            "INSERT INTO recalls VALUES (?1, 1, ?2)"
            " ON CONFLICT (id) DO UPDATE SET count = count + 1, last = ?2",
            [(entry.id, times.now()) for entry in entries],
        )

    def find_note(self, reference: str) -> NoteInfo:
        """By exact id, by id with `.md`, or by a prefix that only one id has."""
        reference = reference.strip()
        name = reference[:-3] if reference.lower().endswith(".md") else reference
        found = self._copies.notes_starting(name, _CANDIDATES_SHOWN) if name else []
        for note in found:
            if note.id in (reference, name):
                return note
        if fault := self._copies.problem(f"{NOTES}/{name}.md"):
            raise fault
        # The id of a deleted note must not fall through to a longer id that it is a prefix of.
        if not found or self._copies.get(f"{NOTES}/{name}.md").signature is not None:
            raise not_found("error.no_note", id=reference)
        if len(found) > 1:
            sample = [f"[{note.id}] {note.title}" for note in found]
            raise ambiguous(reference, sample)
        return found[0]

    def note(self, reference: str) -> Note:
        for info, data in self._copies.notes_at([self.find_note(reference).path]):
            return Note(info, body_of(info, data))
        raise not_found("error.no_note", id=reference)


def ambiguous(match: str, sample: list[str]) -> DshmemError:
    listing = "\n".join(f"- {line}" for line in sample)
    details = {"match": match, "candidates": len(sample), "sample": sample, "listing": listing}
    return DshmemError("AMBIGUOUS_MATCH", "error.ambiguous", **details)


def _oldest_first(kept: list[Entry], files: Iterable[tuple[str, bytes | None]]) -> list[Entry]:
    entries = kept + [cast(Entry, parse(path, data)) for path, data in files if data is not None]
    return sorted(entries, key=lambda entry: (entry.created, entry.id))
