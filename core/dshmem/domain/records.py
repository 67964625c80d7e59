"""Entries, notes and the persona, as they are read from their files."""

from enum import StrEnum
from typing import NamedTuple

from dshmem.domain import times
from dshmem.domain.kinds import Layer
from dshmem.domain.place import Place
from dshmem.errors import Json
from dshmem.words import say

MAX_CUSTOM_CHARS = 4000


class Entry(NamedTuple):
    id: str
    path: str
    layer: Layer
    place: Place
    text: str
    tags: tuple[str, ...]
    source: str
    version: int
    created: int
    updated: int
    session: str
    recall_count: int = 0
    last_recalled: int | None = None

    def to_json(self) -> Json:
        """The entry of dsh-memory-protocol v1."""
        return {
            "id": self.id,
            "track": self.layer.track,
            "scope": self.layer.scope,
            "workspaceKey": self.place.workspace,
            "agentKey": self.place.preset,
            "text": self.text,
            "source": self.source,
            "tags": list(self.tags),
            "version": self.version,
            "createdAt": self.created,
            "updatedAt": self.updated,
            "lastRecalled": self.last_recalled,
            "recallCount": self.recall_count,
            "sessionId": self.session or None,
        }


class NoteInfo(NamedTuple):
    """What lists show of a note."""

    id: str
    path: str
    title: str
    tags: tuple[str, ...]
    created: int
    updated: int
    place: Place  # its project, or none for a note that applies everywhere
    session: str
    hints: str = ""  # when it matters: symptoms, and other words for it

    def to_json(self) -> Json:
        return {
            "id": self.id,
            "title": self.title,
            "tags": list(self.tags),
            "created": times.iso(self.created),
            "updated": times.iso(self.updated),
            "workspace": self.place.workspace,
        }


class Note(NamedTuple):
    info: NoteInfo
    text: str
    unread_date: str = ""


class Preset(StrEnum):
    DEFAULT = "default"
    WARM = "warm"
    CONCISE = "concise"
    RIGOROUS = "rigorous"
    HUMOROUS = "humorous"
    GENTLE = "gentle"
    SOCRATIC = "socratic"
    TSUNDERE = "tsundere"
    STORYTELLER = "storyteller"
    ROAST = "roast"
    MINIMALIST = "minimalist"
    CUSTOM = "custom"


class Persona(NamedTuple):
    enabled: bool = True
    preset: Preset = Preset.DEFAULT
    custom: str = ""

    def injected(self, language: str) -> str:
        if not self.enabled or self.preset is Preset.DEFAULT:
            return ""
        if self.preset is Preset.CUSTOM:
            return self.custom
        return say(language, f"persona.{self.preset}")


def describe_persona(persona: Persona, language: str) -> str:
    """The style in force, and the presets to choose from."""
    state = say(language, "common.on" if persona.enabled else "common.off")
    lines = [say(language, "model.persona_state", preset=persona.preset, state=state)]
    lines += filter(None, [persona.injected(language)])
    lines += [f"- {preset}: {say(language, f'persona.{preset}.about')}" for preset in Preset]
    return "\n".join(lines)
