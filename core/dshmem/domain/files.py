"""Which paths of the store hold what."""

import re
from pathlib import Path
from typing import NamedTuple

from dshmem.domain.kinds import Kind
from dshmem.domain.page import PAGE
from dshmem.errors import DshmemError

PERSONA = "PERSONA.md"
CONFIG = "config.yaml"
ENTRIES = "entries"
NOTES = "notes"
TOP_FILES = (PAGE, PERSONA, CONFIG)
FOLDERS = (ENTRIES, NOTES)

_KINDS = {
    PAGE: Kind.CORE,
    PERSONA: Kind.PERSONA,
    CONFIG: Kind.SETTINGS,
    ENTRIES: Kind.ENTRY,
    NOTES: Kind.NOTES,
}
_MEMORY_NAME = re.compile(
    r"(?!\.|~\$|.*\.tmp-)[^/\\\x00\ud800-\udfff]+\.md", re.IGNORECASE | re.DOTALL
)


class Change(NamedTuple):
    """One file before and after. None is a file that does not exist."""

    path: str
    before: bytes | None
    after: bytes | None


class LoggedChange(NamedTuple):
    seq: int  # of its audit row
    change: Change


class Problem(NamedTuple):
    """A file that cannot be used, and why."""

    path: str
    error: DshmemError


def kind_of(path: str) -> Kind:
    return _KINDS[path.partition("/")[0]]


def is_memory_name(name: str) -> bool:
    return bool(_MEMORY_NAME.fullmatch(name))


def is_memory_path(path: str) -> bool:
    folder, _, name = path.partition("/")
    return path in TOP_FILES or (folder in FOLDERS and is_memory_name(name))


def id_of(path: str) -> str:
    return path.partition("/")[2][:-3]


def note_path(note_id: str) -> str:
    return f"{NOTES}/{note_id}.md"


def entry_path(entry_id: str) -> str:
    return f"{ENTRIES}/{entry_id}.md"


def store_folder(home: Path) -> Path:
    return home / "memory"


def private_folder(home: Path) -> Path:
    """This machine's state, outside the store so that git and folder syncing never see it."""
    return home / "dshmem"
