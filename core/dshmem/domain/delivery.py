"""All that an import brings."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from dshmem.domain.actor import Actor
from dshmem.domain.audit import AuditRow
from dshmem.domain.intent import Intent
from dshmem.domain.request import Request


class RecallCount(Struct, frozen=True):
    item_id: str
    count: int
    last: int | None


class ForeignRow(Struct, frozen=True):
    """A row of another tool's audit log. The mark keeps it from being imported twice."""

    mark: str
    row: AuditRow


class ForeignProposal(NamedTuple):
    id: str
    text: str
    actor: Actor


class Delivery(NamedTuple):
    intent: Intent
    summary: str
    recalls: Sequence[RecallCount] = ()
    proposals: Sequence[Request] = ()
    history: Sequence[ForeignRow] = ()
