"""What a forget would erase, and what it would leave."""

from enum import StrEnum
from typing import NamedTuple

from dshmem.domain.items import Item


class TraceKind(StrEnum):
    STORED = "stored"
    DELETED = "deleted"
    EARLIER = "earlier"  # a past version of something that is still stored
    PENDING = "pending"
    REFUSED = "refused"
    LOGGED = "logged"
    DRAFT = "draft"
    FILE = "file"


class Trace(NamedTuple):
    kind: TraceKind
    reference: str  # by which it can be forgotten in its turn
    text: str
    item: Item | None = None


class ForgetPlan(NamedTuple):
    reference: str
    going: list[Trace]
    quoting: list[Trace]  # other things that hold the text, and stay
