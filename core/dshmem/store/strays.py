"""Files that look meant for memory, but are named or placed so that they are not read."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from dshmem.domain.files import CONFIG, FOLDERS, TOP_FILES, Problem, is_memory_name
from dshmem.errors import unreadable
from dshmem.store.conflicts import conflict_copy, is_copy_at_top, is_marked
from dshmem.system import disk

_MEANT = {name.lower(): name for name in (*TOP_FILES, *FOLDERS)} | {"config.yml": CONFIG}


def is_stray(folder: Path, name: str) -> bool:
    if name.startswith((".", "~$")) or ".tmp-" in name:
        return False
    if os.path.isdir(folder / name):
        return any(map(is_memory_name, disk.names_in(folder / name)))
    return name.lower().endswith((".md", ".markdown", ".txt")) or is_marked(name)


def strays_in(folder: str, names: Iterable[str]) -> Iterator[Problem]:
    for name in names:
        path = _printable(f"{folder}/{name}")
        stray = unreadable("error.stray", path=path, folder=folder)
        yield Problem(path, conflict_copy(path) if is_marked(name) else stray)


def strays_at_top(root: Path) -> Iterator[Problem]:
    for name in sorted(disk.names_in(root)):
        proper = _MEANT.get(name.lower().removesuffix(".txt"), name)
        if is_copy_at_top(name):
            yield Problem(_printable(name), conflict_copy(_printable(name)))
        elif proper != name and not disk.same_file(root / name, root / proper):
            yield Problem(name, unreadable("error.misnamed", path=name, proper=proper))


def _printable(path: str) -> str:
    return path.encode(errors="replace").decode()
