"""Hermes: USER.md and MEMORY.md, with entries between lines that hold only `§`."""

import re
from collections.abc import Sequence
from pathlib import Path

from dshmem.domain.text import trim
from dshmem.errors import Json
from dshmem.exchange.base import Found, bad_payload, entry_step, markdown_in, read_text
from dshmem.store.formats.entries import GLOBAL, Layer
from dshmem.system.projects import Place

NAME = "hermes-memory-md"
FILES = {"user": "USER.md", "agent": "MEMORY.md"}
SEPARATOR = re.compile(r"^[^\S\n]*§[^\S\n]*$", re.MULTILINE)


def files_in(folder: Path) -> list[Path]:
    folder = folder / "memories" if (folder / "memories").is_dir() else folder
    names = {name.lower() for name in FILES.values()}
    return sorted(file for file in folder.iterdir() if file.name.lower() in names)


def read(payload: object, where: str, place: Place) -> Found:
    text = markdown_in(payload, where)
    layer = Layer("user" if Path(where).name.lower().startswith("user") else "agent", GLOBAL)
    if SEPARATOR.search(text):
        facts = [(trim(part), ()) for part in SEPARATOR.split(text) if part.strip()]
        return Found([entry_step(layer, place, *fact, source=NAME) for fact in facts])
    from dshmem.exchange.markdown import facts_in

    return Found([entry_step(layer, place, *fact, source=NAME) for fact in facts_in(text)])


def read_folder(folder: Path, place: Place) -> Found:
    found, files = Found(), files_in(folder)
    if not files:
        raise bad_payload("error.import_shape", folder, expected=", ".join(FILES.values()))
    for file in files:
        found.steps += read(read_text(file), str(file), place).steps
    return found


def joined(texts: Sequence[str]) -> str:
    """A closing `§` keeps a lone entry of several paragraphs in one piece."""
    escaped = [SEPARATOR.sub(r"\\§", text) for text in texts]
    return "\n§\n".join(escaped) + ("\n§\n" if len(texts) == 1 else "\n")


def write(entries: Sequence[Json]) -> Json:
    return {"text": joined([entry["text"] for entry in entries])}


def write_files(entries: Sequence[Json]) -> dict[str, str]:
    return {
        name: joined([entry["text"] for entry in entries if entry["track"] == track])
        for track, name in FILES.items()
    }
