"""The vectors of statements, which the index has for those that are stored."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dshmem.search.facts.reading import read_fact
from dshmem.search.facts.statements import Statement
from dshmem.search.meaning.service import Meaning
from dshmem.store.store import Store

if TYPE_CHECKING:
    from dshmem.search.meaning.arrays import Floats

_BATCH = 16
_KEPT = 8192


class StatementVectors:
    def __init__(self, store: Store, meaning: Meaning) -> None:
        self._meaning, self._subscription = meaning, store.feed.subscribe(self)
        self._known: dict[str, Floats] = {}

    def of(self, statements: Sequence[Statement], *, wait: bool) -> "Floats | None":
        """A row for each. None without a model or, unless it may wait, until that has loaded."""
        if not statements:
            return None
        index = self._meaning.index() if wait else self._meaning.index_at_hand()
        if index is None:
            return None
        import numpy as np

        self._subscription.catch_up()
        if len(self._known) > _KEPT:
            self._known = {}
        known = self._known
        new = list({one.shown: one for one in statements if one.shown not in known}.values())
        stored = index.openings([statement.vector_key for statement in new])
        for place, vector in zip(stored.places, stored.vectors, strict=True):
            known[new[place].shown] = vector
        missing = [statement for statement in new if statement.shown not in known]
        for start in range(0, len(missing), _BATCH):
            batch = missing[start : start + _BATCH]
            vectors = index.embed([statement.wording for statement in batch], None if wait else 0)
            if vectors is None:
                return None
            known.update(zip((statement.shown for statement in batch), vectors, strict=True))
        return np.array([known[statement.shown] for statement in statements])

    def update(self, paths: Sequence[str]) -> None:
        """A text keeps its vector, wherever it is stored."""

    def rebuild(self) -> None:
        self._known = {}
        read_fact.cache_clear()

    erase = rebuild
