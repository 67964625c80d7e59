"""Every note's folded text in memory, oldest first, and the points that a term earns in each."""

import sys
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, reduce
from itertools import accumulate, compress, repeat
from operator import and_, itemgetter
from typing import Any

from stringzilla import Str, contains, count

from dshmem.domain.place import Place
from dshmem.search.ranking import Ranking, mask, places
from dshmem.search.terms import Query
from dshmem.store.ledger.note_table import project_in

TITLE_POINTS = TAG_POINTS = 3
BODY_POINTS = 50
PHRASE_POINTS = 2

_CAPPED = bytes(min(number, BODY_POINTS) for number in range(256))
_CACHED_TERMS = 128


class Index:
    """Rows are (created, path, title, tags, body, project), with tags between line feeds."""

    def __init__(self, rows: Iterable[Sequence[Any]] = ()) -> None:
        ordered = sorted(rows, key=itemgetter(0, 1))
        self.paths: list[str] = [row[1] for row in ordered]
        self._created: list[int] = [row[0] for row in ordered]
        self._titles: list[bytes] = [row[2] for row in ordered]
        self._tags: list[bytes] = [row[3] for row in ordered]
        self._bodies: list[bytes] = [row[4] for row in ordered]
        self._projects: list[str] = [sys.intern(row[5]) for row in ordered]
        self._points: dict[str, bytes] = {}

    def update(self, path: str, rows: Iterable[Sequence[Any]]) -> None:
        """Drop a note, and put in what it has become, if anything."""
        self.paths = list(self.paths)  # a ranking that is on screen keeps the list that it had
        columns: tuple[list[Any], ...] = (
            self._created,
            self.paths,
            self._titles,
            self._tags,
            self._bodies,
            self._projects,
        )
        if path in self.paths:
            at = self.paths.index(path)
            for column in columns:
                del column[at]
        for row in rows:
            places = range(len(self.paths))
            at = bisect_left(
                places, (row[0], path), key=lambda i: (self._created[i], self.paths[i])
            )
            for column, value in zip(columns, row, strict=True):
                column.insert(at, value)
        for joined in ("_every_tag", "_every_title", "_every_project"):
            vars(self).pop(joined, None)
        self.forget_terms()

    @cached_property
    def _every_tag(self) -> bytes:
        return b"".join(self._tags)

    @cached_property
    def _every_title(self) -> Str:
        return Str(b"\n".join(self._titles))

    @cached_property
    def _every_project(self) -> set[str]:
        return set(self._projects)

    def of_projects(self, wanted: Callable[[Place], bool]) -> bytes:
        """A column that says which notes belong to the projects that are wanted."""
        chosen = {project for project in self._every_project if wanted(project_in(project))}
        return bytes(map(chosen.__contains__, self._projects))

    def forget_terms(self) -> None:
        self._points.clear()

    def tag_pattern(self, word: str) -> str | None:
        """The whole tag if there is one, or else any tag that starts so."""
        for pattern in (f"\n{word}\n", f"\n{word}"):
            if contains(self._every_tag, pattern.encode()):
                return pattern
        return None

    def rank(self, query: Query) -> Ranking:
        literal = self._points_for(query.literal) if query.literal else None
        terms = [self._points_for(term) for term in query.terms if term != query.literal]
        if query.phrase:
            terms.append(self._phrase_points(query.phrase, terms))
        filters = [_holders(self._tags, pattern.encode()) for pattern in query.tags]
        return Ranking(self.paths, literal, terms, filters)

    def _points_for(self, term: str) -> bytes:
        points = self._points.pop(term, None)
        if points is None:
            points = self._count(term.encode())
        self._points[term] = points
        if len(self._points) > _CACHED_TERMS:
            del self._points[next(iter(self._points))]
        return points

    def _count(self, needle: bytes) -> bytes:
        try:
            in_body = bytearray(map(count, self._bodies, repeat(needle))).translate(_CAPPED)
        except ValueError:  # some count does not fit a byte
            counts = map(count, self._bodies, repeat(needle))
            in_body = bytearray(map(min, counts, repeat(BODY_POINTS)))
        points = int.from_bytes(in_body) + TITLE_POINTS * int.from_bytes(self._in_title(needle))
        if contains(self._every_tag, needle):
            points += TAG_POINTS * int.from_bytes(_holders(self._tags, needle))
        return points.to_bytes(len(in_body))

    def _in_title(self, needle: bytes) -> bytes:
        """Few titles hold a term, so this finds the matches and counts the lines between them."""
        found = bytearray(len(self.paths))
        *between, _ = self._every_title.split(needle)
        for at in accumulate(map(count, between, repeat(b"\n"))):
            found[at] = 1
        return bytes(found)

    def _phrase_points(self, phrase: str, terms: list[bytes]) -> bytes:
        """Only notes that hold every term can hold the phrase."""
        size, needle = len(self.paths), phrase.encode()
        points = bytearray(size)
        candidates = list(compress(places(size), reduce(and_, map(mask, terms)).to_bytes(size)))
        for column in (self._bodies, self._titles):
            found = map(contains, map(column.__getitem__, candidates), repeat(needle))
            for at in compress(candidates, found):
                points[at] = PHRASE_POINTS
        return bytes(points)


def _holders(texts: list[bytes], needle: bytes) -> bytes:
    return bytes(map(contains, texts, repeat(needle)))
