"""The reply style: PERSONA.md."""

from typing import NamedTuple

from dshmem.domain import times
from dshmem.domain.page import refuse_conflict_markers
from dshmem.domain.text import trim
from dshmem.errors import unreadable
from dshmem.store.formats.frontmatter import Document, Value
from dshmem.words import say

PERSONA = "PERSONA.md"
CUSTOM = "custom"
MAX_CUSTOM_CHARS = 4000
PRESETS = (
    "default",
    "warm",
    "concise",
    "rigorous",
    "humorous",
    "gentle",
    "socratic",
    "tsundere",
    "storyteller",
    "roast",
    "minimalist",
    CUSTOM,
)


class Persona(NamedTuple):
    enabled: bool = True
    preset: str = "default"
    custom: str = ""

    def injected(self, language: str) -> str:
        if not self.enabled or self.preset == "default":
            return ""
        return self.custom if self.preset == CUSTOM else say(language, f"persona.{self.preset}")


def parse_persona(text: str) -> Persona:
    refuse_conflict_markers(text, PERSONA)
    document = Document(text)
    custom = document.body
    preset = document.get("preset").lower() or (CUSTOM if custom else "default")
    enabled = document.flag("enabled")
    if preset not in PRESETS:
        raise unreadable(
            "error.persona_preset", path=PERSONA, value=preset, known=", ".join(PRESETS)
        )
    if enabled is None and document.get("enabled"):
        raise unreadable("error.persona_enabled", path=PERSONA, value=document.get("enabled"))
    if preset != CUSTOM and document.get("updated") and document.get("writer") != "dshmem":
        # dsh-core-memory keeps a readable copy of its preset on lines that start with `#`.
        custom = trim("\n".join(line for line in custom.split("\n") if not line.startswith("#")))
    return Persona(enabled is not False, preset, custom)


def render_persona(persona: Persona, old_text: str) -> str:
    fields: dict[str, Value] = {
        "enabled": str(persona.enabled).lower(),
        "preset": persona.preset,
        "updated": times.iso(times.now()),
        "writer": "dshmem",
    }
    return Document(old_text).edited(fields, persona.custom)
