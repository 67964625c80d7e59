"""Picks, from many statements, the few that are worth comparing closely with another."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from dshmem.search.facts.statements import Comparison, Statement, compare

if TYPE_CHECKING:
    from dshmem.search.meaning.arrays import Floats

_CANDIDATES = 6  # by words, and as many by meaning
_COMMON = 200  # an idea that more statements have says nothing about any of them


class Alike(NamedTuple):
    place: int  # in the pool
    comparison: Comparison
    cosine: float | None


class Pool:
    def __init__(self, statements: Sequence[Statement], vectors: "Floats | None") -> None:
        self.statements, self.vectors = statements, vectors
        self._holders: dict[str, list[int]] = defaultdict(list)
        self._sizes = []
        for place, statement in enumerate(statements):
            ideas = statement.fact.weights
            self._sizes.append(len(ideas))
            for idea in ideas:
                self._holders[idea].append(place)

    def like(
        self, statement: Statement, vector: "Floats | None", allowed: Callable[[int], bool]
    ) -> Iterator[Alike]:
        places = self._by_words(statement, allowed)
        cosines: list[float] = []
        if vector is not None and self.vectors is not None:
            products = (self.vectors * vector).sum(axis=1)
            nearest = filter(allowed, (-products).argsort().tolist())
            places += [place for _, place in zip(range(_CANDIDATES), nearest, strict=False)]
            cosines = products.tolist()
        for place in dict.fromkeys(places):
            cosine = cosines[place] if cosines else None
            if comparison := compare(statement, self.statements[place], cosine):
                yield Alike(place, comparison, cosine)

    def _by_words(self, statement: Statement, allowed: Callable[[int], bool]) -> list[int]:
        ideas = statement.fact.weights
        shared: Counter[int] = Counter()
        for idea in ideas:
            shared.update(self._holders.get(idea, [])[-_COMMON:])
        return heapq.nlargest(
            _CANDIDATES,
            filter(allowed, shared),
            key=lambda place: shared[place] / (len(ideas) + self._sizes[place]),
        )
