"""Orders notes by their points, scoring exactly only those that can be among the best.

A column holds one byte for each note. Read as one large number, whole columns add up or mask one
another in a single step, which gives every note a coarse score at almost no cost.
"""

from bisect import bisect_left
from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from itertools import compress, islice
from math import ceil, log
from operator import add

MOST_POINTS = 56

_SATURATED = [2.2 * points / (points + 1.2) for points in range(MOST_POINTS + 1)]
_LITERAL_FLOOR = 255 - MOST_POINTS  # coarse scores above this are literal matches
_LITERAL_SCORE = bytes(points and min(_LITERAL_FLOOR + points, 255) for points in range(256))
_ANY = bytes([0] + [255] * 255)
_VALUES = bytes(range(256))


@lru_cache(1)
def places(size: int) -> list[int]:
    """Walking a list takes a third of the time that making the numbers anew does."""
    return list(range(size))


def mask(column: bytes) -> int:
    return int.from_bytes(column.translate(_ANY))


def _worth(points: bytes) -> list[float]:
    """What each number of points counts for, with BM25's idf as the term's rarity."""
    holders = len(points) - points.count(0)
    rarity = log(1 + (len(points) - holders + 0.5) / (holders + 0.5))
    return [rarity * saturated for saturated in _SATURATED]


class Ranking:
    """Literal matches first, by their points; then by score; newest first among equals."""

    def __init__(
        self,
        paths: Sequence[str],
        literal: bytes | None,
        terms: Sequence[bytes],
        filters: Sequence[bytes],
    ) -> None:
        self._paths, self._literal = paths, literal
        self._terms = [
            (points, _worth(points)) for points in terms if points.count(0) < len(points)
        ]
        self._listing = literal is None and not terms
        coarse = int.from_bytes(b"\1" * len(paths)) if self._listing else self._coarse_scores()
        for allowed in filters:
            coarse &= mask(allowed)
        self._coarse = coarse.to_bytes(len(paths))
        self.total = len(paths) - self._coarse.count(0)
        self._best: list[str] = []

    def _coarse_scores(self) -> int:
        """Each term is rounded up, so a sum is too high by less than the number of terms."""
        highest = sum(worth[-1] for _, worth in self._terms)
        coarse = 0
        for points, worth in self._terms:
            scale = (_LITERAL_FLOOR - len(self._terms)) / highest
            table = bytes([ceil(value * scale) for value in worth]).ljust(256)
            coarse += int.from_bytes(points.translate(table))
        if self._literal is None:
            return coarse
        return coarse & ~mask(self._literal) | int.from_bytes(
            self._literal.translate(_LITERAL_SCORE)
        )

    def split(self, column: bytes) -> tuple["Ranking", "Ranking"]:
        """The same order among the notes that a column holds, and among the others."""
        coarse, held = int.from_bytes(self._coarse), mask(column)
        return self._narrowed(coarse & held), self._narrowed(coarse & ~held)

    def _narrowed(self, coarse: int) -> "Ranking":
        narrowed = copy(self)
        narrowed._coarse, narrowed._best = coarse.to_bytes(len(self._paths)), []
        narrowed.total = len(self._paths) - narrowed._coarse.count(0)
        return narrowed

    def best(self, count: int) -> list[str]:
        """The paths of the first `count`."""
        if len(self._best) < min(count, self.total):
            # Whoever asks for more is paging, and will ask again.
            self._best = list(
                map(self._paths.__getitem__, self._order(count + 4 * len(self._best)))
            )
        return self._best[:count]

    def _order(self, count: int) -> list[int]:
        coarse, newest_first = self._coarse, reversed(places(len(self._coarse)))
        if self._listing:
            return list(islice(compress(newest_first, reversed(coarse)), count))
        above = bisect_left(
            _VALUES, True, key=lambda low: len(coarse.translate(None, _VALUES[:low])) < count
        )
        lowest = max(1, above - 1 - len(self._terms))
        near = coarse.translate(bytes(lowest).ljust(256, b"\1"))
        candidates = list(compress(newest_first, reversed(near)))
        scores = [0.0] * len(candidates)
        for points, worth in self._terms:
            scores = list(
                map(add, scores, map(worth.__getitem__, map(points.__getitem__, candidates)))
            )
        if literal := self._literal:
            scores = [
                literal[at] * 1e9 or score for at, score in zip(candidates, scores, strict=True)
            ]
        order = sorted(range(len(candidates)), key=scores.__getitem__, reverse=True)
        return list(map(candidates.__getitem__, order[:count]))

    def position(self, path: str) -> int | None:
        while path not in self._best and len(self._best) < self.total:
            self.best(len(self._best) + 100)
        return self._best.index(path) if path in self._best else None
