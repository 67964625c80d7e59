"""What front ends know of syncing."""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from dshmem.errors import Json

THIS_MACHINE = "this-machine"  # the tag of an entry or note that never leaves
# Front matter is not read as YAML, so a comment after a list leaves its marks on the tags.
_MARK = re.compile(rf"""[\["'#]*{THIS_MACHINE}["'\]]*(?:\s+#|$)""", re.IGNORECASE)


def stays_here(tags: Iterable[str]) -> bool:
    return any(_MARK.match(tag) for tag in tags)


def tags_staying(tags: Sequence[str], *, here: bool) -> tuple[str, ...]:
    others = tuple(tag for tag in tags if not stays_here([tag]))
    return (*others, THIS_MACHINE) if here else others


def tags_after(old: Iterable[str], new: Sequence[str]) -> tuple[str, ...]:
    """The new tags, for what takes the place of items with the old. What stayed here still does."""
    return tags_staying(new, here=True) if stays_here(old) else tuple(new)


class WhyKept(StrEnum):
    CREDENTIAL = "credential"
    MOST_GONE = "most_gone"  # as when the folder has been lost


class KeptBack(NamedTuple):
    """What is sent only after a yes."""

    why: WhyKept
    seal: str  # a yes names this, and so holds only for what was shown
    what: str


class SyncReport(NamedTuple):
    received: int = 0  # files
    machines: str = ""
    seq: int | None = None  # of the audit row of what arrived
    forgotten: int = 0
    sent: int = 0
    waiting: int = 0  # cards
    kept_back: Sequence[KeptBack] = ()
    unusable: Sequence[str] = ()  # files on either side that cannot be read as memory

    def followed_by(self, later: "SyncReport") -> "SyncReport":
        return later._replace(
            received=self.received + later.received,
            machines=later.machines or self.machines,
            seq=later.seq or self.seq,
            forgotten=self.forgotten + later.forgotten,
            sent=self.sent + later.sent,
        )

    def to_json(self) -> Json:
        kept_back = [{"why": kept.why, "what": kept.what} for kept in self.kept_back]
        fields = self._asdict()
        del fields["kept_back"]
        return fields | {"keptBack": kept_back}


class SyncStatus(NamedTuple):
    synced: int  # when, or 0 for never
    unsent: int
