"""Everything that is stored, as the parts that findings are about."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from dshmem.domain.findings import ARCHIVED, Part
from dshmem.domain.kinds import Kind
from dshmem.domain.records import Note, NoteInfo
from dshmem.domain.syncing import stays_here
from dshmem.domain.text import digest
from dshmem.search.facts.statements import Statement, always_shown, of_passage
from dshmem.search.meaning.documents import content_key
from dshmem.store.formats.notes import body_of
from dshmem.store.store import Store

_READ_AT_ONCE = 500


class Short(NamedTuple):
    """An entry, a line of the page, or the opening of a note."""

    part: Part
    statement: Statement
    name: str  # its own, for as long as it says the same in the same place


class Shelved(NamedTuple):
    """A note, without its text."""

    part: Part
    info: NoteInfo

    @property
    def content_key(self) -> bytes:
        return content_key(self.info.title, self.info.tags, self.info.hints, self.part.version)


def _name(part: Part, detail: object) -> str:
    return digest(repr((part.kind, part.id, part.version, part.place, detail)))


def short_parts(store: Store) -> list[Short]:
    """The page's lines first, then entries from the oldest."""
    updated = {entry.id: entry.updated for entry in store.contents.entries()}
    shorts, repeats = [], Counter[Part]()  # a section may hold one line twice
    for statement in always_shown(store.contents, None):
        item, text = statement.item, statement.whole
        assert item
        when, is_local = updated.get(item.id, 0), stays_here(item.tags)
        part = Part(
            item.kind, item.id, text, digest(text), item.layer, item.place, when, is_local=is_local
        )
        repeats[part] += 1
        shorts.append(Short(part, statement, _name(part, repeats[part])))
    return shorts


class Shelf:
    """The notes that have not been put away, by path. Its owner keeps threads apart."""

    def __init__(self, store: Store) -> None:
        self._table, self._subscription = store.copies.notes, store.feed.subscribe(self)
        self._notes: dict[str, Shelved] = {}

    def notes(self) -> dict[str, Shelved]:
        self._subscription.catch_up()
        return self._notes

    def update(self, paths: Sequence[str]) -> None:
        for path in paths:
            self._notes.pop(path, None)
        self._add(list(filter(None, map(self._table.at, paths))), paths)

    def rebuild(self) -> None:
        self._notes = {}
        self._add(self._table.newest()[::-1], None)

    def erase(self) -> None:
        """Nothing is on disk, and the next look rebuilds."""

    def _add(self, notes: Sequence[NoteInfo], paths: Sequence[str] | None) -> None:
        digests = self._table.text_digests(paths)
        for info in notes:
            if info.path in digests and ARCHIVED not in info.tags:
                part = Part(
                    Kind.NOTES,
                    info.id,
                    info.title,
                    digests[info.path],
                    place=info.place,
                    updated=info.updated,
                    is_local=stays_here(info.tags),
                )
                self._notes[info.path] = Shelved(part, info)

    def read(self, paths: Sequence[str]) -> Iterator[Note]:
        for start in range(0, len(paths), _READ_AT_ONCE):
            for info, data in self._table.with_data(paths[start : start + _READ_AT_ONCE]):
                yield Note(info, body_of(info, data))

    def openings(self, paths: Iterable[str]) -> dict[str, Short]:
        opened = {}
        for note in self.read([p for p in dict.fromkeys(paths) if p in self._notes]):
            info = note.info
            statement = of_passage(info.title, note.text)
            part = self._notes[info.path].part._replace(text=statement.shown)
            opened[info.path] = Short(part, statement, _name(part, statement.shown))
        return opened
