"""How a call ends."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import NamedTuple

from dshmem.domain.audit import AuditKind, AuditRow
from dshmem.domain.items import Item
from dshmem.domain.records import Entry
from dshmem.domain.request import Request, Similar
from dshmem.errors import Json


class Status(StrEnum):
    OK = "ok"  # a read
    SAVED = "saved"
    UNCHANGED = "unchanged"
    QUEUED = "queued"
    REJECTED = "rejected"


class Outcome(NamedTuple):
    """Of a write."""

    status: Status
    row: AuditRow | None = None
    request: Request | None = None
    existing: Sequence[Item] = ()  # what is stored already, where nothing had to change
    withdrawn: Sequence[Request] = ()
    passed: int = 0  # later actions that an undo stepped past, as they cannot be taken back
    similar: Sequence[Similar] | None = None  # where the gate has compared it already

    @classmethod
    def logged(cls, row: AuditRow) -> "Outcome":
        return cls(Status.REJECTED if row.kind is AuditKind.REFUSED else Status.SAVED, row)


class Result(NamedTuple):
    """Of a tool call: `text` is for the model, and `data` for programs."""

    status: Status
    text: str
    data: Json
    request: Request | None = None

    def __str__(self) -> str:
        return self.text

    def to_json(self) -> Json:
        return {"status": self.status, "text": self.text, **self.data}


class EntryMatches(NamedTuple):
    entries: list[Entry]
    total: int

    def to_json(self) -> Json:
        entries = [entry.to_json() for entry in self.entries]
        return {"entries": entries, "total": self.total, "truncated": self.total > len(entries)}


Progress = Callable[[int, int], None]  # how much is done, of how much
