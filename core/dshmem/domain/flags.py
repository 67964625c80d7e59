"""Why screening holds a write for a person."""

from enum import StrEnum


class Flag(StrEnum):
    CREDENTIAL = "credential"
    HIDDEN = "hidden"
    OVERRIDE = "override"
