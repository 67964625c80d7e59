"""Everything that can be found, each under a key: its file's path, or the page's and a title."""

import re
import threading
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from dshmem.domain.files import kind_of
from dshmem.domain.items import Item, of_entry, of_page
from dshmem.domain.kinds import HitKind, Kind, Layer
from dshmem.domain.page import PAGE
from dshmem.domain.place import Place
from dshmem.search.index import Index, IndexRow
from dshmem.search.meaning.documents import Document, Listing, content_key
from dshmem.store.ledger.note_table import folded_fields, project_in
from dshmem.store.store import Store
from dshmem.system.identity import is_visible

_LISTED_AT_ONCE = 500  # Python keeps the memory of many small objects after they are gone
_ONLY_A_HEADING = re.compile(r"# .*")
_NEWEST = 2**62  # sections carry no date, and are few enough to go first


class _EntryHome(NamedTuple):
    layer: Layer
    place: Place


class ShortItem(NamedTuple):
    """A section or an entry. There are few, so they are held whole."""

    item: Item
    created: int
    updated: int

    @property
    def document(self) -> Document:
        item = self.item
        return Document(key_of(item), item.title, item.text, item.tags, updated=self.updated)

    @property
    def row(self) -> IndexRow:
        item = self.item
        home = _EntryHome(item.layer, item.place) if item.layer else None
        fields = folded_fields(item.title, item.tags, "", item.text)
        return IndexRow(self.created, key_of(item), *fields, home)


def key_of(item: Item) -> str:
    return f"{PAGE}#{item.id}" if item.kind is Kind.CORE else item.path


def _says_something(section: Item) -> bool:
    """Above the first section, most pages have only their heading."""
    is_page_heading = not section.title and _ONLY_A_HEADING.fullmatch(section.text)
    return bool(section.text) and not is_page_heading


def _kind_at(home: Hashable) -> HitKind:
    """A note's home is its project as the ledger spells it, and a section has none."""
    if isinstance(home, str):
        return HitKind.NOTE
    return HitKind.ENTRY if home else HitKind.SECTION


def read_short_items(store: Store) -> dict[str, ShortItem]:
    contents = store.contents
    sections = filter(_says_something, of_page(contents.page()))
    items = [ShortItem(item, _NEWEST - at, _NEWEST) for at, item in enumerate(sections)]
    items += [ShortItem(of_entry(e), e.created, e.updated) for e in contents.entries()]
    return {key_of(short.item): short for short in items}


def note_listings(store: Store, paths: Sequence[str] | None = None) -> Iterator[Listing]:
    for note in store.copies.notes.fingerprints(paths):
        key = content_key(note.title, note.tags, note.hints, note.text_digest)
        yield Listing(note.path, key, note.updated)


class Catalog:
    """Hold `guard` from `catch_up` until done with `index`, `short_items` and the columns."""

    def __init__(self, store: Store) -> None:
        self._store, self._subscription = store, store.feed.subscribe(self)
        self.guard = threading.RLock()
        self.index = Index()
        self.short_items: dict[str, ShortItem] = {}
        self._listed: dict[str, Listing] = {}
        self._listings: tuple[Listing, ...] | None = None

    def catch_up(self) -> None:
        self._subscription.catch_up()

    def update(self, paths: Sequence[str]) -> None:
        kinds = {path: kind_of(path) for path in paths}
        for path, kind in kinds.items():
            if kind is Kind.NOTES:
                self._replace(path, self._store.copies.notes.folded(path))
        if {Kind.CORE, Kind.ENTRY}.intersection(kinds.values()):
            before, self.short_items = self.short_items, read_short_items(self._store)
            for key in before.keys() | self.short_items.keys():
                if (short := self.short_items.get(key)) != before.get(key):
                    self._replace(key, [short.row] if short else [])

    def _replace(self, key: str, rows: Sequence[Sequence[object]]) -> None:
        self.index.update(key, rows)
        self._listed.pop(key, None)
        self._listings = None

    def rebuild(self) -> None:
        self.index, self._listed, self._listings = Index(), {}, None  # frees the old one first
        self.short_items = read_short_items(self._store)
        rows = [short.row for short in self.short_items.values()]
        self.index = Index(rows + self._store.copies.notes.all_folded())

    def erase(self) -> None:
        """Nothing is on disk, and the next search rebuilds."""

    def of_kinds(self, kinds: Sequence[HitKind]) -> bytes:
        return self.index.column(lambda home: _kind_at(home) in kinds)

    def seen_from(self, here: Place) -> bytes:
        sees_note = self._store.contents.note_filter(here)

        def sees(home: Hashable) -> bool:
            if isinstance(home, _EntryHome):
                return is_visible(home.layer, home.place, viewer=here)
            return not isinstance(home, str) or sees_note(project_in(home))

        return self.index.column(sees)

    def listings(self) -> Sequence[Listing]:
        """In the order of the index, and the same object until something changes."""
        with self.guard:
            self.catch_up()
            if self._listings is None:
                keys, listed = self.index.keys, self._listed
                unlisted = [key for key in keys if key not in listed]
                for start in range(0, len(unlisted), _LISTED_AT_ONCE):
                    paths = unlisted[start : start + _LISTED_AT_ONCE]
                    for listing in note_listings(self._store, paths):
                        listed[listing.id] = listing
                for key in self.short_items.keys() & unlisted:
                    listed[key] = self.short_items[key].document.listing
                # A note that went a moment ago keeps its place until the next catching up.
                self._listings = tuple(listed.get(key) or Listing(key, b"", 0) for key in keys)
            return self._listings
