"""Search over the store's notes: the one engine behind the TUI, the CLI and the tools."""

import threading
from functools import cached_property

from dshmem.domain.text import fold
from dshmem.errors import Json
from dshmem.search.index import Index
from dshmem.search.ranking import Ranking
from dshmem.search.snippets import snippet
from dshmem.search.terms import Query, parse_query
from dshmem.store.formats.notes import NoteInfo, body_of
from dshmem.store.store import Store

_RELOAD_OVER = 300  # changed files, past which loading afresh is quicker


class Hit:
    def __init__(self, info: NoteInfo, data: bytes, query: Query) -> None:
        self.info, self.query, self._data = info, query, data
        self.id, self.title, self.tags = info.id, info.title, info.tags

    @cached_property
    def text(self) -> str:
        return body_of(self.info, self._data)

    @cached_property
    def snippet(self) -> str:
        return snippet(self.text, self.query.needles)

    def to_json(self) -> Json:
        return self.info.to_json() | {"snippet": self.snippet}


class Results:
    """`hits` are the best `limit` of `total`. `page` reads any stretch of the ranking."""

    def __init__(
        self, store: Store, query: Query, ranking: Ranking, limit: int, searched: int
    ) -> None:
        self.query, self.total, self.searched = query, ranking.total, searched
        self._store, self._ranking = store, ranking
        self.hits = self.page(0, limit)

    def page(self, start: int, count: int) -> list[Hit]:
        notes = self._store.copies.notes_at(self._ranking.best(start + count)[start:])
        return [Hit(info, data, self.query) for info, data in notes]

    def position(self, path: str) -> int | None:
        return self._ranking.position(path)

    def to_json(self) -> Json:
        return {"total": self.total, "hits": [hit.to_json() for hit in self.hits]}


class Archive:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._guard = threading.Lock()
        self._index = Index()
        self._lineage, self._rev = (0, 0), 0

    def _current(self) -> Index:
        copies = self._store.copies
        lineage, rev = copies.revision()
        if (lineage, rev) != (self._lineage, self._rev):
            changed = copies.changed_since(self._rev, _RELOAD_OVER)
            if lineage != self._lineage or len(changed) >= _RELOAD_OVER:
                self._index = Index()  # frees the old one first
                self._index = Index(copies.all_folded())
            else:
                for path in changed:
                    if path.startswith("notes/"):
                        self._index.update(path, copies.folded(path))
            self._lineage, self._rev = lineage, rev
        return self._index

    def search(self, text: str, limit: int, tag: str = "") -> Results:
        """An empty query lists every note, newest first. `tag` must match a whole tag."""
        with self._guard:
            index = self._current()
            query = parse_query(text, index.tag_pattern)
            if name := fold(tag.strip()):
                name = name if index.tag_pattern(name) else name.removeprefix("#")
                query = query._replace(tags=(*query.tags, f"\n{name}\n"))
            ranking = index.rank(query)
        return Results(self._store, query, ranking, limit, len(index.paths))
