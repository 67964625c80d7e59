"""The card that a decision will bring up, read while the person reads the one before it."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from dshmem import DshmemError, Memory
from dshmem.domain.request import Request
from dshmem_tui.details import describe
from dshmem_tui.lanes import Lane, Lanes
from dshmem_tui.selection import Detail, PendingRequest
from dshmem_tui.state import State

_REST_SECONDS = 0.1  # so that it takes nothing from a cursor that is moving on


class Foreseen(NamedTuple):
    request_id: str
    detail: Detail


class _Prepared(NamedTuple):
    state: State
    showing_id: str
    card: Foreseen | None


class NextCard:
    def __init__(self, memory: Memory, lanes: Lanes) -> None:
        self._memory, self._lanes = memory, lanes
        self._due: asyncio.TimerHandle | None = None
        self._ready: _Prepared | None = None

    def prepare(self, state: State, showing: Request, following: Request) -> None:
        def read() -> Foreseen | None:
            with suppress(DshmemError), self._memory.at_one_glance():
                subject, after = PendingRequest(following), state.without(showing.id)
                return Foreseen(following.id, describe(self._memory, subject, after))
            return None

        def keep(card: Foreseen | None) -> None:
            self._ready = _Prepared(state, showing.id, card)

        self.cancel()
        self._due = asyncio.get_running_loop().call_later(
            _REST_SECONDS, self._lanes.load, Lane.NEXT_CARD, read, keep
        )

    def cancel(self) -> None:
        if self._due:
            self._due.cancel()

    def after(self, decided: str, state: State) -> Foreseen | None:
        """Only if nothing else has happened since it was read."""
        ready = self._ready
        if ready and ready.state is state and ready.showing_id == decided:
            return ready.card
        return None
