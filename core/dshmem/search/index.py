"""Every note's folded text in memory, oldest first, and the ranking over it."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import compress, repeat
from math import log
from operator import add, itemgetter
from typing import Any

from stringzilla import contains, count

from dshmem.search.terms import Query

TITLE_POINTS = TAG_POINTS = 3
BODY_POINTS = 50
PHRASE_POINTS = 2

_CAPPED = bytes(min(number, BODY_POINTS) for number in range(256))
_SATURATED = [2.2 * points / (points + 1.2) for points in range(BODY_POINTS + 7)]
_CACHED_TERMS = 128


class Index:
    """Rows are (created, path, title, tags, body), with tags between line feeds."""

    def __init__(self, rows: Iterable[Sequence[Any]] = ()) -> None:
        ordered = sorted(rows, key=itemgetter(0, 1))
        self.paths: list[str] = [row[1] for row in ordered]
        self._created: list[int] = [row[0] for row in ordered]
        self._heads: list[bytes] = [row[2] + row[3] for row in ordered]
        self._bodies: list[bytes] = [row[4] for row in ordered]
        self._points: dict[str, bytearray] = {}

    def update(self, path: str, rows: Iterable[Sequence[Any]]) -> None:
        """Drop a note, and put in what it has become, if anything."""
        columns = (self.paths, self._created, self._heads, self._bodies)
        if path in self.paths:
            at = self.paths.index(path)
            for column in columns:
                del column[at]
        for created, _, title, tags, body in rows:
            places = range(len(self.paths))
            at = bisect_left(
                places, (created, path), key=lambda i: (self._created[i], self.paths[i])
            )
            self.paths.insert(at, path)
            self._created.insert(at, created)
            self._heads.insert(at, title + tags)
            self._bodies.insert(at, body)
        self.forget_terms()

    def forget_terms(self) -> None:
        self._points.clear()

    def tag_pattern(self, word: str) -> str | None:
        """The whole tag if there is one, or else any tag that starts so."""
        for pattern in (f"\n{word}\n", f"\n{word}"):
            if any(map(contains, self._heads, repeat(pattern.encode()))):
                return pattern
        return None

    def rank(self, query: Query) -> list[str]:
        """Paths, best first; newest first among equals."""
        size = len(self.paths)
        if query.literal or query.terms:
            order = self._ranked(query)
        else:
            order = list(range(size - 1, -1, -1))
        for pattern in query.tags:
            heads = map(self._heads.__getitem__, order)
            order = list(compress(order, map(contains, heads, repeat(pattern.encode()))))
        return list(map(self.paths.__getitem__, order))

    def _ranked(self, query: Query) -> list[int]:
        literal = self._points_for(query.literal) if query.literal else bytearray()
        first = _best_first(literal)
        if query.terms == (query.literal,):
            return first
        terms = [self._points_for(term) for term in query.terms]
        if query.phrase:
            terms.append(self._phrase_points(query.phrase, terms))
        scores = [0.0] * len(self.paths)
        for points in terms:
            scores = _with_term(scores, points)
        for at in first:
            scores[at] = 0.0
        return first + _best_first(scores)

    def _points_for(self, term: str) -> bytearray:
        points = self._points.pop(term, None)
        if points is None:
            points = self._count(term.encode())
        self._points[term] = points
        if len(self._points) > _CACHED_TERMS:
            del self._points[next(iter(self._points))]
        return points

    def _count(self, needle: bytes) -> bytearray:
        counts = list(map(count, self._bodies, repeat(needle)))
        try:
            points = bytearray(counts).translate(_CAPPED)
        except ValueError:  # some count does not fit a byte
            points = bytearray(map(min, counts, repeat(BODY_POINTS)))
        heads = self._heads
        for at in compress(range(len(heads)), map(contains, heads, repeat(needle))):
            title, _, tags = heads[at].partition(b"\n")
            points[at] += TITLE_POINTS * (needle in title) + TAG_POINTS * (needle in tags)
        return points

    def _phrase_points(self, phrase: str, terms: list[bytearray]) -> bytearray:
        """Only notes that hold the rarest term can hold the phrase."""
        needle, points = phrase.encode(), bytearray(len(self.paths))
        rarest = max(terms, key=lambda points: points.count(0))
        candidates = list(compress(range(len(points)), rarest))
        for column in (self._bodies, self._heads):
            texts = map(column.__getitem__, candidates)
            for at in compress(candidates, map(contains, texts, repeat(needle))):
                points[at] = PHRASE_POINTS
        return points


def _with_term(scores: list[float], points: bytearray) -> list[float]:
    size = len(points)
    holders = size - points.count(0)
    rarity = log(1 + (size - holders + 0.5) / (holders + 0.5))
    worth = [rarity * saturated for saturated in _SATURATED]
    if holders > size / 2:
        return list(map(add, scores, map(worth.__getitem__, points)))
    for at in compress(range(size), points) if holders else ():
        scores[at] += worth[points[at]]
    return scores


def _best_first(scores: Sequence[float]) -> list[int]:
    newest_first = compress(range(len(scores) - 1, -1, -1), reversed(scores))
    return sorted(newest_first, key=scores.__getitem__, reverse=True)
