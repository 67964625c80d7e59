"""The files in the store that are not memory, such as an editor's backup or a sync conflict."""

import os
from pathlib import Path

from dshmem.domain.files import is_memory_path

_MACHINERY = (".dshmem", ".git", ".gitignore", "index.json")


def stray_files(root: Path) -> dict[str, Path]:
    """By their path in the store."""
    strays = {}
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name not in _MACHINERY]
        above = "".join(f"{part}/" for part in Path(folder).relative_to(root).parts)
        for name in names:
            if name not in _MACHINERY and not is_memory_path(above + name):
                strays[above + name] = Path(folder, name)
    return strays
