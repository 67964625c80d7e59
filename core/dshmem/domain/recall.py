"""A note that a message brings back unasked."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from dshmem.domain.flags import Flag
from dshmem.domain.records import NoteInfo
from dshmem.errors import Json


class Certainty(StrEnum):
    SURE = "sure"  # worth its text
    LIKELY = "likely"  # worth its title


class Ground(StrEnum):
    """Why a note came back. Each has a phrase, `meaning.by_…`."""

    MEANING = "meaning"
    HINTS = "hints"
    WORDS = "words"
    BOTH = "both"


class Recollection(NamedTuple):
    note: NoteInfo
    text: str
    passage: slice  # the part of the text that matched best
    certainty: Certainty
    ground: Ground


class Withheld(NamedTuple):
    """A note that the message would have brought back, had screening not flagged it."""

    note: NoteInfo
    flags: Sequence[Flag]


class Reminder(NamedTuple):
    """What a message brings back, and the text that is added to the turn for it."""

    notes: Sequence[Recollection] = ()
    text: str = ""
    withheld: Sequence[Withheld] = ()

    def to_json(self) -> Json:
        notes = [
            {
                "id": one.note.id,
                "title": one.note.title,
                "certainty": one.certainty,
                "reason": one.ground,
            }
            for one in self.notes
        ]
        withheld = [{"id": one.note.id, "flags": list(one.flags)} for one in self.withheld]
        return {"notes": notes, "text": self.text, "withheld": withheld}
