"""Everything that one change does, as the journal holds it."""

import os
from collections.abc import Sequence

import msgspec
from msgspec import Struct, field

from dshmem.domain.audit import AuditRow, FlagChange
from dshmem.domain.delivery import ForeignRow, RecallCount
from dshmem.domain.files import Change
from dshmem.domain.request import Request
from dshmem.store.erasure import Erasure


class Commit(Struct, frozen=True, omit_defaults=True):
    row: AuditRow
    changes: Sequence[Change] = ()
    marks: Sequence[str] = ()  # names under which the row is found again
    enqueue: Sequence[Request] = ()
    dequeue: Sequence[str] = ()
    flags: Sequence[FlagChange] = ()  # on earlier audit rows
    recalls: Sequence[RecallCount] = ()
    history: Sequence[ForeignRow] = ()
    erasure: Erasure | None = None
    name: str = field(default_factory=lambda: f"commit:{os.urandom(8).hex()}")

    def dump(self) -> bytes:
        return msgspec.msgpack.encode(self)

    @classmethod
    def load(cls, data: bytes) -> "Commit":
        return msgspec.msgpack.decode(data, type=cls)
