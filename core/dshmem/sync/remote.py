"""One commit of the remote, seen as memory. Whatever else it holds is never read."""

import os
import re
from collections.abc import Collection, Iterable
from functools import cached_property

import msgspec

from dshmem.domain.files import CONFIG, is_memory_path
from dshmem.domain.markers import Marker
from dshmem.domain.page import PAGE
from dshmem.domain.parts import Part, parts_of, text_of
from dshmem.domain.text import has_hidden
from dshmem.errors import DshmemError
from dshmem.store.files.markers import MARKER_ID
from dshmem.store.formats.parsing import is_local, parse_file
from dshmem.sync.repository import Repository, Tree

_MARKERS = "forgotten/"
_FEW_PATHS = 20
_NAME_BYTES = 255
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f<>:"|?*]' if os.name == "nt" else r"[\x00-\x1f]")


def marker_path(marker_id: str) -> str:
    return _MARKERS + marker_id


def travels(path: str) -> bool:
    if path == CONFIG or not is_memory_path(path):
        return False
    name = path.rpartition("/")[2]
    return len(name.encode()) <= _NAME_BYTES and not (
        _NOT_IN_A_NAME.search(name) or has_hidden(name)
    )


def is_readable(path: str, data: bytes) -> bool:
    try:
        parse_file(path, data)
    except DshmemError:
        return False
    return True


def _lines(part: Part, data: bytes) -> set[str]:
    return set(text_of(part, data).split("\n")) - {""}


class Snapshot:
    """A commit of "" holds nothing."""

    def __init__(self, repository: Repository, commit: str) -> None:
        self.commit, self._repository = commit, repository
        self._whole: Tree | None = None
        self._asked: dict[str, str | None] = {}
        self._files: dict[str, bytes | None] = {}

    @property
    def tree(self) -> Tree:
        if self._whole is None:
            self._whole = self._repository.tree(self.commit)
        return self._whole

    def ids(self, paths: Collection[str]) -> Tree:
        """Of those that it has. Most syncs ask after a few, and are spared listing thousands."""
        asked = self._asked
        if new := [path for path in paths if path not in asked]:
            is_few = self._whole is None and len(asked) + len(new) <= _FEW_PATHS
            tree = self._repository.tree(self.commit, *new) if is_few else self.tree
            asked.update((path, tree.get(path)) for path in new)
        return {path: blob for path in paths if (blob := asked[path])}

    def load(self, paths: Iterable[str]) -> None:
        """Reads many files in one run of git."""
        wanted = self.ids([path for path in paths if path not in self._files])
        blobs = self._repository.blobs(wanted.values())
        for path, blob in wanted.items():
            data = blobs.get(blob)
            if data is not None and travels(path):
                data = data if is_readable(path, data) and not is_local(path, data) else None
            self._files[path] = data

    def file(self, path: str) -> bytes | None:
        self.load([path])
        return self._files.get(path)

    def parts(self, path: str) -> dict[Part, bytes]:
        return parts_of(path, self.file(path))

    def past_of(self, section: Part) -> list[bytes]:
        """Its versions, back to one that shares no line with the next and so may be another."""
        past: list[bytes] = []
        for page in self._repository.earlier(self.commit, PAGE):
            data = parts_of(PAGE, page).get(section) if is_readable(PAGE, page) else None
            if data is None or (
                past and _lines(section, data).isdisjoint(_lines(section, past[-1]))
            ):
                break
            past.append(data)
        return past

    def is_unusable(self, path: str) -> bool:
        return bool(self.ids([path])) and self.file(path) is None

    @cached_property
    def marker_ids(self) -> set[str]:
        paths = self._repository.tree(self.commit, _MARKERS)
        names = (path.removeprefix(_MARKERS) for path in paths)
        return set(filter(MARKER_ID.fullmatch, names))

    def markers(self, ids: Iterable[str]) -> list[Marker]:
        paths, markers = {marker_path(marker_id): marker_id for marker_id in sorted(ids)}, []
        self.load(paths)
        for path, marker_id in paths.items():
            try:
                marker = msgspec.json.decode(self.file(path) or b"", type=Marker)
            except (msgspec.DecodeError, UnicodeDecodeError):
                continue
            if marker.id == marker_id:  # which names a file on this machine
                markers.append(marker)
        return markers
