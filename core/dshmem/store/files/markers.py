"""The markers of the forgets that this machine has made or obeyed, a file each."""

import re
from pathlib import Path

import msgspec

from dshmem.domain.markers import Marker
from dshmem.errors import unreadable
from dshmem.system import disk

MARKER_ID = re.compile(r"[0-9a-f]{16}")


class Markers:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @property
    def wanted(self) -> bool:
        """Setting up sync makes the folder."""
        return self.folder.is_dir()

    def ids(self) -> set[str]:
        return set(filter(MARKER_ID.fullmatch, disk.names_in(self.folder)))

    def get(self, marker_id: str) -> Marker:
        file = self.folder / marker_id
        try:
            return msgspec.json.decode(file.read_bytes(), type=Marker)
        except msgspec.DecodeError:
            raise unreadable("sync.damaged", path=str(file)) from None

    def put(self, marker: Marker) -> None:
        disk.replace(self.folder / marker.id, dump_marker(marker))


def dump_marker(marker: Marker) -> bytes:
    return msgspec.json.encode(marker, order="deterministic") + b"\n"
