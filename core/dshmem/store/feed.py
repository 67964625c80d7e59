"""One feed of changes, for everything that is derived from the files."""

from collections.abc import Callable, Sequence
from typing import Protocol

from dshmem.store.ledger.copies import Copies, Revision

_REBUILD_OVER = 300  # changed files, past which starting afresh is quicker


class DerivedIndex(Protocol):
    def update(self, paths: Sequence[str]) -> None:
        """These files have come, changed or gone."""

    def rebuild(self) -> None:
        """Anything may have changed."""

    def erase(self) -> None:
        """Something has been forgotten: keep nothing, least of all on disk, that is not stored now.

        The process that forgets calls this under the lock, and again after a crash.
        """


class Subscription:
    """An index's place in the feed. Its owner keeps threads apart."""

    def __init__(self, copies: Copies, index: DerivedIndex) -> None:
        self._copies, self._index = copies, index
        self._seen: Revision | None = None

    def catch_up(self) -> None:
        seen, revision = self._seen, self._copies.revision()
        if revision == seen:
            return
        changed = None
        if seen and revision.continues(seen):
            changed = self._copies.changed_since(seen.number, _REBUILD_OVER)
        if changed is not None and len(changed) < _REBUILD_OVER:
            self._index.update(changed)
        else:
            self._index.rebuild()
        self._seen = revision


class ChangeFeed:
    """An index can follow changes only by subscribing, which also signs it up for erasures."""

    def __init__(self, copies: Copies) -> None:
        self._copies = copies
        self._indexes: list[DerivedIndex] = []
        self._makers: list[Callable[[], object]] = []

    def subscribe(self, index: DerivedIndex) -> Subscription:
        self._indexes.append(index)
        return Subscription(self._copies, index)

    def expect(self, make: Callable[[], object]) -> None:
        """For an index on disk whose object is made on first use: an erasure counts as a use."""
        self._makers.append(make)

    def erase(self) -> None:
        for make in self._makers:
            make()
        for index in self._indexes:
            index.erase()
