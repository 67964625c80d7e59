"""Keeps dsh's other tools out of the store, and out of this machine's private state."""

import os
from collections.abc import Mapping
from pathlib import Path

from dshmem.domain.files import FOLDERS, TOP_FILES, private_folder
from dshmem.domain.tool_schemas import ARGUMENTS
from dshmem.memory import Memory
from dshmem.system.disk import same_file

# Given no path, these work on the session's folder.
_FOLDER_TOOLS = ("grep", "glob", "bash", "pwsh")


def trespasses(memory: Memory, tool: str, arguments: Mapping[str, str], cwd: str) -> bool:
    """Whether a path that the call names or implies leads into dshmem's files."""
    if tool in ARGUMENTS:
        return False
    paths = [value for name, value in arguments.items() if name.endswith(("path", "workdir"))]
    if not paths and tool in _FOLDER_TOOLS:
        paths = ["."]
    # Each may be a link to somewhere else.
    parts = (memory.root / name for name in (*FOLDERS, *TOP_FILES))
    guarded = [memory.root, private_folder(memory.home), *parts]
    for path in paths:
        if "\0" in path:
            continue
        joined = os.path.join(cwd, os.path.expanduser(path))
        # A tool may resolve `..` before it follows links, or after.
        if _inside(joined, guarded) or _inside(os.path.normpath(joined), guarded):
            return True
    return False


def _inside(path: str, guarded: list[Path]) -> bool:
    file = Path(os.path.realpath(path))
    return any(same_file(part, own) for part in (file, *file.parents) for own in guarded)
