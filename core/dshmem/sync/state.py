"""What this machine remembers between syncs. None of it is memory's text."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from dshmem.errors import newer_format, unreadable
from dshmem.store.store import Store
from dshmem.system import disk

FORMAT = 1
_CURSOR = "sync-cursor"


class Link(Struct, frozen=True):
    """A step that may or may not have happened is written down first, and looked into later."""

    repository: str  # the name of its folder
    remote: str  # a digest of the URL, which may hold a password
    branch: str
    base: str = ""  # the newest commit that the files have taken in
    arriving: str = ""  # the base, if an audit row has `arrival_mark`
    arrival_mark: str = ""
    leaving: str = ""  # the base, if the remote has it
    synced: int = 0
    format: int = FORMAT


class LinkFile:
    def __init__(self, folder: Path) -> None:
        self._file = folder / "link.json"

    def read(self) -> Link | None:
        try:
            link = msgspec.json.decode(self._file.read_bytes(), type=Link)
        except FileNotFoundError:
            return None
        except msgspec.DecodeError:
            raise unreadable("sync.damaged", path=str(self._file)) from None
        if link.format > FORMAT:
            raise newer_format(self._file, link.format, FORMAT)
        return link

    def write(self, link: Link) -> None:
        disk.replace(self._file, msgspec.json.encode(link))


class Cursor(NamedTuple):
    """Where the files stood at the last sync. It is in the ledger, whose numbers it holds."""

    revision: int = 0
    forgets: int = -1
    left: Sequence[str] = ()  # a digest of the path of each file that stayed unsent
    level: str = ""  # the commit that the files then equalled, if they did

    @classmethod
    def read(cls, store: Store) -> "Cursor":
        return cls(*json.loads(store.ledger.get(_CURSOR) or "[]"))

    def write(self, store: Store) -> None:
        store.ledger.put(_CURSOR, json.dumps(self))
