"""Which paths of the store hold what, and the one function that reads any of them."""

import re
from typing import NamedTuple

from dshmem.domain.page import PAGE, Page, parse_page
from dshmem.domain.text import decode
from dshmem.store.formats.entries import ENTRIES, Entry, parse_entry
from dshmem.store.formats.notes import NOTES, Note, parse_note
from dshmem.store.formats.persona import PERSONA, Persona, parse_persona
from dshmem.store.formats.settings import CONFIG, Settings, parse_settings

TOP_FILES = (PAGE, PERSONA, CONFIG)
FOLDERS = (ENTRIES, NOTES)

_KINDS = {PAGE: "core", PERSONA: "persona", CONFIG: "settings", ENTRIES: "entry", NOTES: "notes"}
_MEMORY_NAME = re.compile(
    r"(?!\.|~\$|.*\.tmp-)[^/\\\x00\ud800-\udfff]+\.md", re.IGNORECASE | re.DOTALL
)

Parsed = Page | Persona | Settings | Entry | Note | None


class Change(NamedTuple):
    """One file before and after. None is a file that does not exist."""

    path: str
    before: bytes | None
    after: bytes | None

    def inverse(self) -> "Change":
        return Change(self.path, self.after, self.before)


def kind_of(path: str) -> str:
    return _KINDS[path.partition("/")[0]]


def is_memory_name(name: str) -> bool:
    return bool(_MEMORY_NAME.fullmatch(name))


def is_memory_path(path: str) -> bool:
    folder, _, name = path.partition("/")
    return path in TOP_FILES or (folder in FOLDERS and is_memory_name(name))


def parse(path: str, data: bytes | None, modified: int = 0) -> Parsed:
    """Raises DshmemError, naming the cause, for a file that cannot be used."""
    if data is None and path not in TOP_FILES:
        return None
    text = decode(data or b"", path)
    match kind_of(path):
        case "notes":
            return parse_note(path, text, modified)
        case "entry":
            return parse_entry(path, text)
        case "core":
            return parse_page(text)
        case "persona":
            return parse_persona(text)
        case _:
            return parse_settings(text)
