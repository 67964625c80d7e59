"""What of a store has vectors: the documents that are searched, and the facts that are compared."""

from collections.abc import Sequence
from typing import NamedTuple

from dshmem.search.catalog import Catalog, note_listings, read_short_items
from dshmem.search.facts.statements import Statement, always_shown
from dshmem.search.meaning.documents import Document, Listing
from dshmem.search.meaning.passages import Passage, Span, passages
from dshmem.store.formats.notes import body_of
from dshmem.store.store import Store


class _Facts(NamedTuple):
    source: object  # the catalog's short items, which are replaced when one changes
    by_key: dict[bytes, Statement]


class Corpus:
    def __init__(self, store: Store, catalog: Catalog) -> None:
        self._store, self._catalog = store, catalog
        self._facts = _Facts(None, {})

    def listings(self) -> Sequence[Listing]:
        return self._catalog.listings()

    def unlisted(self) -> list[Listing]:
        """Each entry, and each line of the page, as likeness words it."""
        return [Listing("", key, 0) for key in self._current_facts()]

    def _current_facts(self) -> dict[bytes, Statement]:
        with self._catalog.guard:
            self._catalog.catch_up()
            if self._facts.source is not self._catalog.short_items:
                self._facts = _Facts(self._catalog.short_items, self._read_facts())
            return self._facts.by_key

    def _read_facts(self) -> dict[bytes, Statement]:
        return {fact.vector_key: fact for fact in always_shown(self._store.contents, None)}

    def stored_keys(self) -> set[bytes]:
        """Straight from the ledger, so it needs no guard."""
        short = [item.document.key for item in read_short_items(self._store).values()]
        notes = [listing.key for listing in note_listings(self._store)]
        return {*short, *notes, *self._read_facts()}

    def passages(self, listing: Listing) -> list[Passage]:
        if listing.id:
            document = self._read(listing.id)
            return passages(document) if document and document.key == listing.key else []
        fact = self._current_facts().get(listing.key)
        return [Passage(Span(0, 0), fact.wording)] if fact else []

    def _read(self, key: str) -> Document | None:
        for info, data in self._store.copies.notes.with_data([key]):
            text = body_of(info, data)
            return Document(key, info.title, text, info.tags, info.hints, info.updated)
        with self._catalog.guard:
            self._catalog.catch_up()
            short = self._catalog.short_items.get(key)
            return short.document if short else None
