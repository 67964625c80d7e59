"""Why a write is held for a person."""

from enum import StrEnum


class Flag(StrEnum):
    CREDENTIAL = "credential"
    HIDDEN = "hidden"
    OVERRIDE = "override"
    CLASH = "clash"  # two machines changed the same thing
    FORGOTTEN = "forgotten"  # another machine had saved what was forgotten on this one
