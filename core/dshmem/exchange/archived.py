"""The notes that an import must know of: those stored already, and those it is about to add."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from dshmem.domain.frontmatter import Document
from dshmem.domain.items import Item, of_note
from dshmem.domain.place import Place
from dshmem.domain.records import Note
from dshmem.domain.text import decode, digest, fold, one_line
from dshmem.exchange.incoming import IncomingNote
from dshmem.exchange.splitting import note_sized
from dshmem.exchange.steps import IMPORTED_DIGEST, IMPORTED_FROM
from dshmem.store.formats.places import project_fields
from dshmem.store.store import Store
from dshmem.system.identity import same_project

_NUMBERED_TITLE_CHARS = 280
_REWRITTEN_KEYS = dict.fromkeys(
    (
        "id",
        "title",
        "tags",
        "created",
        "updated",
        *project_fields(Place()),
        "session",
        "deleted",
        IMPORTED_FROM,
        IMPORTED_DIGEST,
    )
)


class StoredNote(NamedTuple):
    item: Item
    source: str
    edited: bool
    front_matter: str


class ProjectNotes:
    """The notes of one project or, for an empty place, those for everywhere."""

    def __init__(self, store: Store, place: Place) -> None:
        self._copies = store.copies
        self._infos = [
            info
            for info in store.copies.notes.newest()
            if info.place == place.project or same_project(info.place, place)
        ]
        self._titles = {fold(info.title) for info in self._infos}
        self._last_number: dict[str, int] = defaultdict(lambda: 1)
        self._coming: set[str] = set()

    @cached_property
    def stored(self) -> list[StoredNote]:
        notes = []
        for info, data in self._copies.notes.with_data([info.path for info in self._infos]):
            document = Document(decode(data, info.path))
            source, body = document.get(IMPORTED_FROM), document.body
            edited = (
                document.get(IMPORTED_DIGEST) != digest(body)
                if source
                else info.updated != info.created
            )
            notes.append(
                StoredNote(of_note(Note(info, body)), source, edited, document.front_matter)
            )
        return notes

    @cached_property
    def by_source(self) -> dict[str, list[StoredNote]]:
        groups = defaultdict(list)
        for note in self.stored:
            groups[note.source].append(note)
        return groups

    @cached_property
    def _texts(self) -> set[str]:
        return {note.item.text for note in self.stored}

    def holds(self, text: str) -> bool:
        # The ledger's digests spare reading every note for a text that is nowhere.
        return text in self._coming or all(
            self._copies.notes.with_text(part) and part in self._texts for part in note_sized(text)
        )

    @cached_property
    def by_title(self) -> dict[str, list[StoredNote]]:
        groups = defaultdict(list)
        for note in self.stored:
            groups[note.item.title].append(note)
        return groups

    def holds_file(self, note: IncomingNote) -> bool:
        """Two files with one text are two notes, unless title and front matter agree as well."""
        if len(note_sized(note.text)) > 1:
            return self.holds(note.text)
        return any(
            (stored.item.text, stored.item.tags) == (note.text, note.tags)
            and _kept_lines(stored.front_matter) >= _kept_lines(note.front_matter)
            for stored in self.by_title.get(note.title, [])
        )

    def release(self, title: str) -> None:
        self._titles.discard(fold(title))

    def expect(self, text: str) -> None:
        self._coming.add(text)

    def distinct(self, title: str) -> str:
        """Takes the title, with a number after it if another note has it."""
        free = title
        while fold(free) in self._titles:
            self._last_number[title] += 1
            free = f"{one_line(title, _NUMBERED_TITLE_CHARS)} ({self._last_number[title]})"
        self._titles.add(fold(free))
        return free


def _kept_lines(front_matter: str) -> set[str]:
    kept = Document(Document(f"---\n{front_matter}\n---\n").edited(_REWRITTEN_KEYS)).front_matter
    return set(filter(None, kept.split("\n")))
