"""A note in one line, as lists show it to a model and to a person."""

from dshmem.domain import times
from dshmem.domain.records import NoteInfo
from dshmem.domain.text import one_line
from dshmem.words import Say


def note_line(note: NoteInfo, say: Say, *, foreign: bool = False, dated: bool = False) -> str:
    parts = [
        f"- [{note.id}] {one_line(note.title, 120)}",
        *(f"#{one_line(tag, 32)}" for tag in note.tags[:16]),
    ]
    if dated:
        parts.append(f"({times.local(note.created)})")
    if foreign:
        parts.append(say("model.from_project", name=note.place.name))
    return " ".join(parts)
