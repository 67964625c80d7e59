"""Each session's frozen block."""

import msgspec

from dshmem.domain.sessions import BlockBasis, FrozenSession
from dshmem.store.ledger.database import Ledger

_BASIS = msgspec.json.Decoder(BlockBasis)


class FrozenSessions:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def _select(self, clause: str, value: object) -> list[FrozenSession]:
        sql = f"SELECT id, ts, since, told, block, state FROM sessions WHERE {clause}"
        return [
            FrozenSession(name, ts, since, told, block, _BASIS.decode(state) if state else None)
            for name, ts, since, told, block, state in self._ledger.rows(sql, value)
        ]

    def get(self, session: str) -> FrozenSession | None:
        return next(iter(self._select("id = ?", session)), None)

    def recent(self, limit: int) -> list[FrozenSession]:
        return self._select("block IS NOT NULL ORDER BY ts DESC LIMIT ?", limit)

    def put(self, frozen: FrozenSession) -> None:
        state = msgspec.json.encode(frozen.basis).decode()
        values = (frozen.id, frozen.ts, frozen.since, frozen.told, frozen.block, state)
        self._ledger.run("INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?)", *values)

    def note_told(self, session: str, seq: int) -> None:
        self._ledger.run("UPDATE sessions SET told = ? WHERE id = ?", seq, session)

    def thaw(self, session: str) -> None:
        self._ledger.run("UPDATE sessions SET block = NULL, state = NULL WHERE id = ?", session)
