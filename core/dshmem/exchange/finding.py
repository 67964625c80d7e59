"""Looks for memory to import, in the project and where other agents keep theirs."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from dshmem.domain.clients import Client
from dshmem.domain.import_formats import Format
from dshmem.domain.place import Place
from dshmem.errors import DshmemError, Json
from dshmem.exchange.claude import guides_in
from dshmem.exchange.files import real
from dshmem.exchange.formats import read_path
from dshmem.system.clients import folder_of

_IN_A_PROJECT = (
    "memory-bank",
    ".serena/memories",
    ".cursor/rules",
    ".claude/rules",
    ".claude/memory",
    ".clinerules",
    "memory.jsonl",
    "memory.json",
)
_IN_THE_HOME = (".hermes/memories", ".openclaw/workspace", "basic-memory")


class Found(NamedTuple):
    path: Path
    format: Format
    items: int

    def to_json(self) -> Json:
        return {"path": str(self.path), "format": self.format, "items": self.items}


def find_imports(place: Place, dsh_home: Path) -> list[Found]:
    """Each is read, so that only what an import would accept is offered."""
    found: dict[Path, Found] = {}
    for path in _candidates(Path(place.workspace), dsh_home):
        if real(path) in found or not os.path.exists(path):
            continue
        try:
            name, incoming = read_path(path, None, place)
        except (DshmemError, OSError):
            continue
        if incoming.items:
            found[real(path)] = Found(path, name, len(incoming.items))
    return list(found.values())


def _candidates(project: Path, dsh_home: Path) -> Iterator[Path]:
    claude, codex, gemini = map(folder_of, (Client.CLAUDE_CODE, Client.CODEX, Client.GEMINI))
    yield from guides_in(project)
    yield from (project / name for name in _IN_A_PROJECT)
    yield from sorted(project.glob("*.af"))
    # Of what the clients keep for each project, only this one's belongs here.
    yield claude / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project)) / "memory"
    for marker in sorted(gemini.glob("tmp/*/.project_root")):
        if marker.read_text("utf-8", errors="replace").strip() == str(project):
            yield marker.with_name("memory")
    yield from (claude / "CLAUDE.md", codex / "AGENTS.md", codex / "memories", gemini / "GEMINI.md")
    yield from (Path.home() / name for name in _IN_THE_HOME)
    yield dsh_home / "dsh-memento/memory.db"
