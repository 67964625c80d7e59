"""A note that a message brings back unasked."""

from enum import StrEnum
from typing import NamedTuple

from dshmem.domain.records import NoteInfo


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
    passage: str  # the whole of a short note, or the part of a long one that matched
    certainty: Certainty
    ground: Ground
