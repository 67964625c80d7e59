"""The reply style: PERSONA.md."""

from dshmem.domain import times
from dshmem.domain.files import PERSONA
from dshmem.domain.frontmatter import Document, Value
from dshmem.domain.page import refuse_conflict_markers
from dshmem.domain.records import Persona, Preset
from dshmem.domain.text import trim
from dshmem.errors import unreadable


def parse_persona(text: str) -> Persona:
    refuse_conflict_markers(text, PERSONA)
    document = Document(text)
    custom = document.body
    name = document.get("preset").lower() or (Preset.CUSTOM if custom else Preset.DEFAULT)
    enabled = document.flag("enabled")
    if name not in tuple(Preset):
        raise unreadable("error.persona_preset", path=PERSONA, value=name, known=", ".join(Preset))
    preset = Preset(name)
    if enabled is None and document.get("enabled"):
        raise unreadable("error.persona_enabled", path=PERSONA, value=document.get("enabled"))
    if (
        preset is not Preset.CUSTOM
        and document.get("updated")
        and document.get("writer") != "dshmem"
    ):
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
