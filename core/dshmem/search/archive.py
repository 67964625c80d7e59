"""Search over the store's notes: the one engine behind the TUI, the CLI and the tools."""

import threading
from collections.abc import Sequence
from functools import cached_property

from dshmem.domain.files import kind_of
from dshmem.domain.kinds import Kind
from dshmem.domain.place import Place
from dshmem.domain.records import NoteInfo
from dshmem.domain.snippets import snippet
from dshmem.domain.text import fold
from dshmem.errors import Json
from dshmem.search.index import Index
from dshmem.search.ranking import Ranking
from dshmem.search.terms import Query, parse_query
from dshmem.store.formats.notes import body_of
from dshmem.store.store import Store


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
        self, store: Store, query: Query, rankings: Sequence[Ranking], limit: int, searched: int
    ) -> None:
        self.query, self.searched = query, searched
        self.total = sum(ranking.total for ranking in rankings)
        self.elsewhere = 0  # matches in other projects, which were left out
        self._store, self._rankings = store, rankings
        self.hits = self.page(0, limit)

    def page(self, start: int, count: int) -> list[Hit]:
        paths: list[str] = []
        for ranking in self._rankings:
            paths += ranking.best(start + count - len(paths))
        notes = self._store.copies.notes.with_data(paths[start:])
        return [Hit(info, data, self.query) for info, data in notes]

    def position(self, path: str) -> int | None:
        ahead = 0
        for ranking in self._rankings:
            if (position := ranking.position(path)) is not None:
                return ahead + position
            ahead += ranking.total
        return None

    def to_json(self) -> Json:
        return {"total": self.total, "hits": [hit.to_json() for hit in self.hits]}


class Archive:
    def __init__(self, store: Store) -> None:
        self._store, self._subscription = store, store.feed.subscribe(self)
        self._guard = threading.Lock()
        self._index = Index()

    def update(self, paths: Sequence[str]) -> None:
        for path in paths:
            if kind_of(path) is Kind.NOTES:
                self._index.update(path, self._store.copies.notes.folded(path))

    def rebuild(self) -> None:
        self._index = Index()  # frees the old one first
        self._index = Index(self._store.copies.notes.all_folded())

    def erase(self) -> None:
        """Nothing is on disk, and the next search rebuilds."""

    def search(
        self,
        text: str,
        limit: int,
        tag: str = "",
        here: Place | None = None,
        *,
        only_here: bool = False,
    ) -> Results:
        """An empty query lists every note, newest first. `tag` must match a whole tag.

        The notes that a session `here` sees come first, or alone.
        """
        with self._guard:
            self._subscription.catch_up()
            index = self._index
            query = parse_query(text, index.tag_pattern)
            if name := fold(tag.strip()):
                name = name if index.tag_pattern(name) else name.removeprefix("#")
                query = query._replace(tags=(*query.tags, f"\n{name}\n"))
            ranking = index.rank(query)
            if here is None:
                return Results(self._store, query, [ranking], limit, len(index.paths))
            own, others = ranking.split(index.of_projects(self._store.contents.note_filter(here)))
        rankings = [own] if only_here else [own, others]
        results = Results(self._store, query, rankings, limit, len(index.paths))
        results.elsewhere = others.total if only_here else 0
        return results
