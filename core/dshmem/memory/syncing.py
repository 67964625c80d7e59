"""Syncing with other machines, which only a person sets off."""

from collections.abc import Collection

from dshmem.domain.actor import Source
from dshmem.domain.syncing import SyncReport
from dshmem.memory.parts import Access, Parts, fresh
from dshmem.sync.git import Git
from dshmem.sync.service import Sync


class Syncing(Access):
    def __init__(self, parts: Parts, via: Source, git: Git) -> None:
        super().__init__(parts)
        self._via, self._sync = via, Sync(parts.gate, git)

    @fresh
    def connect(self, url: str, *, afresh: bool = False) -> None:
        self._sync.connect(url, afresh=afresh)

    @fresh
    def run(self, allowed: Collection[str] = (), *, by_hand: bool = True) -> SyncReport:
        """`allowed` holds seals of what was kept back. Only a sync `by_hand` is a last action."""
        return self._sync.run(self._via if by_hand else None, allowed)
