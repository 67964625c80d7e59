"""Orders items by their points, scoring exactly only those that can be among the best.

A column holds one byte for each item. Read as one large number, whole columns add up or mask one
another in a single step, which gives every item a coarse score at almost no cost.
"""

from bisect import bisect_left
from collections.abc import Sequence
from copy import copy
from functools import lru_cache, reduce
from itertools import compress, islice
from math import ceil, log
from operator import add, and_
from typing import NamedTuple, Protocol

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


class Ranked(NamedTuple):
    place: int  # in the index
    literal: int  # the points of a one-word query, which go before any score
    score: float
    by_meaning_alone: bool = False


class Order(Protocol):
    total: int

    def best(self, count: int) -> list[Ranked]: ...

    def discounted(self, score: float) -> float:
        """What a score of another project is worth beside this one's."""


class Term(NamedTuple):
    points: bytes
    worth: list[float]  # what each number of points counts for


def _rarity(points: bytes) -> float:
    """BM25's idf."""
    holders = len(points) - points.count(0)
    return log(1 + (len(points) - holders + 0.5) / (holders + 0.5))


def _term(points: bytes) -> Term:
    rarity = _rarity(points)
    return Term(points, [rarity * saturated for saturated in _SATURATED])


class Ranking:
    """Literal matches first, by their points; then by score; newest first among equals."""

    def __init__(
        self,
        size: int,
        literal: bytes | None,
        terms: Sequence[bytes],
        phrase: bytes | None,
        filters: Sequence[bytes],
    ) -> None:
        self._size, self.literal, self._columns = size, literal, terms
        columns = [*terms, phrase] if phrase else terms
        self.terms = [_term(points) for points in columns if points.count(0) < size]
        self._listing = literal is None and not terms
        allowed = reduce(and_, map(mask, filters), mask(b"\1" * size))
        self.allowed = allowed.to_bytes(size)
        self._narrow_to(allowed if self._listing else self._coarse_scores() & allowed)

    @property
    def rarity(self) -> float:
        """Of all the terms together, also of those that nothing holds."""
        return sum(map(_rarity, self._columns))

    def _coarse_scores(self) -> int:
        """Each term is rounded up, so a sum is too high by less than the number of terms."""
        highest = sum(worth[-1] for _, worth in self.terms)
        coarse = 0
        for points, worth in self.terms:
            scale = (_LITERAL_FLOOR - len(self.terms)) / highest
            table = bytes([ceil(value * scale) for value in worth]).ljust(256)
            coarse += int.from_bytes(points.translate(table))
        if self.literal is None:
            return coarse
        return coarse & ~mask(self.literal) | int.from_bytes(self.literal.translate(_LITERAL_SCORE))

    def split(self, column: bytes) -> tuple["Ranking", "Ranking"]:
        """The same order among the items that a column holds, and among the others."""
        coarse, held = int.from_bytes(self._coarse), mask(column)
        return self._narrowed(coarse & held), self._narrowed(coarse & ~held)

    def _narrowed(self, coarse: int) -> "Ranking":
        narrowed = copy(self)
        narrowed._narrow_to(coarse)
        return narrowed

    def _narrow_to(self, coarse: int) -> None:
        self._coarse = coarse.to_bytes(self._size)
        self.total = self._size - self._coarse.count(0)
        self._best: list[Ranked] = []

    def best(self, count: int) -> list[Ranked]:
        if len(self._best) < min(count, self.total):
            # Whoever asks for more is paging, and will ask again.
            self._best = self._order(count + 4 * len(self._best))
        return self._best[:count]

    def discounted(self, score: float) -> float:
        return score / 2

    def _order(self, count: int) -> list[Ranked]:
        coarse, newest_first = self._coarse, reversed(places(len(self._coarse)))
        if self._listing:
            listed = islice(compress(newest_first, reversed(coarse)), count)
            return [Ranked(place, 0, 0) for place in listed]
        above = bisect_left(
            _VALUES, True, key=lambda low: len(coarse.translate(None, _VALUES[:low])) < count
        )
        lowest = max(1, above - 1 - len(self.terms))
        near = coarse.translate(bytes(lowest).ljust(256, b"\1"))
        candidates = list(compress(newest_first, reversed(near)))
        scores = [0.0] * len(candidates)
        for points, worth in self.terms:
            scores = list(
                map(add, scores, map(worth.__getitem__, map(points.__getitem__, candidates)))
            )
        literal, sorting = self.literal, scores
        if literal:
            sorting = [
                literal[at] * 1e9 or score for at, score in zip(candidates, scores, strict=True)
            ]
        order = sorted(range(len(candidates)), key=sorting.__getitem__, reverse=True)[:count]
        return [
            Ranked(candidates[at], literal[candidates[at]] if literal else 0, scores[at])
            for at in order
        ]
