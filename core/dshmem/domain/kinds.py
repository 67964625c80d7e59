"""The parts of memory."""

from enum import StrEnum
from typing import Self

from dshmem.domain.place import Place


class Kind(StrEnum):
    CORE = "core"
    ENTRY = "entry"
    NOTES = "notes"
    PERSONA = "persona"
    SETTINGS = "settings"


class Track(StrEnum):
    USER = "user"
    AGENT = "agent"


class Scope(StrEnum):
    EVERYWHERE = "user-global"
    PROJECT = "workspace"

    def home(self, place: Place) -> Place:
        """The part of a place that a note of this scope records."""
        return place.project if self is Scope.PROJECT else Place()


class Layer(StrEnum):
    USER_EVERYWHERE = "user/user-global"
    USER_PROJECT = "user/workspace"
    AGENT_EVERYWHERE = "agent/user-global"
    AGENT_PROJECT = "agent/workspace"

    def __init__(self, value: str) -> None:
        track, scope = value.split("/")
        self.track, self.scope = Track(track), Scope(scope)

    @classmethod
    def of(cls, track: Track, scope: Scope) -> "Layer":
        return cls(f"{track}/{scope}")

    @classmethod
    def named(cls, track: object, scope: object) -> "Layer | None":
        """From a file or another tool, which may name no layer at all."""
        return _LAYERS.get(f"{track}/{scope}")

    def home(self, place: Place) -> Place:
        """The part of a place that an entry of this layer records."""
        return place if self.scope is Scope.PROJECT else Place(preset=place.preset)


_LAYERS = {layer.value: layer for layer in Layer}

# What policies and budgets are set for: a layer, or one of the other kinds.
Target = Kind | Layer


class Verb(StrEnum):
    ADD = "add"
    REPLACE = "replace"
    REMOVE = "remove"


class OpenEnum(StrEnum):
    """Also holds the values that it does not list, such as those in another tool's audit rows."""

    @classmethod
    def _missing_(cls, value: object) -> Self:
        member = str.__new__(cls, value)
        member._name_ = member._value_ = str(value)
        return member

    @property
    def is_listed(self) -> bool:
        return self.name in type(self).__members__


class HitKind(StrEnum):
    """What a search can find."""

    SECTION = "section"
    ENTRY = "entry"
    NOTE = "note"
