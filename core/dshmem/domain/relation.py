"""How one thing that is remembered stands to another."""

from enum import StrEnum
from typing import NamedTuple

from dshmem.domain import times
from dshmem.errors import Json
from dshmem.words import Say


class Relation(StrEnum):
    """Closest first."""

    SAME = "same"
    OVERLAPS = "overlaps"  # one subject, and perhaps a correction
    NEAR = "near"


class Rejection(NamedTuple):
    """A person's earlier refusal of what is being asked for again."""

    seq: int
    when: int
    reason: str
    text: str  # for people only, as nobody approved it
    is_exact: bool  # and not a rewording

    def line(self, say: Say) -> str:
        key = "likeness.rejected_before" + ("" if self.is_exact else "_reworded")
        return say(key, when=self.date) + self.why(say)

    @property
    def date(self) -> str:
        return times.local(self.when, "%Y-%m-%d %H:%M")

    def why(self, say: Say) -> str:
        return say("likeness.because", reason=self.reason) if self.reason else ""

    def to_json(self) -> Json:
        return {"seq": self.seq, "ts": self.when, "reason": self.reason or None}
