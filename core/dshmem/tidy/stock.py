"""Everything that is stored, as the parts that findings are about."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dshmem.domain.findings import ARCHIVED, Part
from dshmem.domain.items import Item, of_note
from dshmem.domain.kinds import Kind
from dshmem.domain.records import Note, NoteInfo
from dshmem.domain.syncing import stays_here
from dshmem.domain.text import digest
from dshmem.search.facts.statements import Statement, always_shown
from dshmem.search.meaning.documents import content_key
from dshmem.store.formats.notes import body_of
from dshmem.store.store import Store

_READ_AT_ONCE = 500


class Short(NamedTuple):
    """An entry, or a line of the page."""

    part: Part
    statement: Statement


class Shelved(NamedTuple):
    """A note, without its text."""

    part: Part
    info: NoteInfo

    @property
    def content_key(self) -> bytes:
        return content_key(self.info.title, self.info.tags, self.info.hints, self.part.version)


def short_parts(store: Store) -> list[Short]:
    """The page's lines first, then entries from the oldest."""
    updated = {entry.id: entry.updated for entry in store.contents.entries()}
    shorts = []
    for statement in always_shown(store.contents, None):
        item, text = statement.item, statement.whole
        assert item
        when = updated.get(item.id, 0)
        part = Part(item.kind, item.id, text, digest(text), item.layer, item.place, when)
        shorts.append(Short(part._replace(is_local=stays_here(item.tags)), statement))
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
        digests = {one.path: one.text_digest for one in self._table.fingerprints(paths)}
        for info in notes:
            if info.path in digests and ARCHIVED not in info.tags:
                version = digests[info.path]
                part = Part(
                    Kind.NOTES, info.id, info.title, version, None, info.place, info.updated
                )
                self._notes[info.path] = Shelved(
                    part._replace(is_local=stays_here(info.tags)), info
                )

    def read(self, paths: Sequence[str]) -> Iterator[Item]:
        for start in range(0, len(paths), _READ_AT_ONCE):
            for info, data in self._table.with_data(paths[start : start + _READ_AT_ONCE]):
                yield of_note(Note(info, body_of(info, data)))
