"""The vectors of statements, kept in memory only."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dshmem.search.facts.reading import read_fact
from dshmem.search.facts.statements import Statement
from dshmem.search.meaning.documents import Document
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
        index = self._meaning.index_at_hand(wait=wait) if statements else None
        if index is None:
            return None
        import numpy as np

        self._subscription.catch_up()
        if len(self._known) > _KEPT:
            self._known = {}
        known, wordings = self._known, [statement.wording for statement in statements]
        # The index has read most entries in just these words.
        keys = {Document("", "", text).key: text for text in wordings if text not in known}
        known |= {keys[key]: vector for key, vector in index.openings(list(keys)).items()}
        missing = [text for text in keys.values() if text not in known]
        for start in range(0, len(missing), _BATCH):
            batch = missing[start : start + _BATCH]
            vectors = index.embed(batch, None if wait else 0)
            if vectors is None:
                return None
            known.update(zip(batch, vectors, strict=True))
        return np.array([known[wording] for wording in wordings])

    def update(self, paths: Sequence[str]) -> None:
        """A text keeps its vector, wherever it is stored."""

    def rebuild(self) -> None:
        self._known = {}
        read_fact.cache_clear()

    erase = rebuild
