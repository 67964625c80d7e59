"""On macOS and Windows a file also opens under names that differ from its own in case."""

import os
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from dshmem.domain.files import FOLDERS
from dshmem.system import disk


def respellings(root: Path, paths: Sequence[str]) -> dict[str, str]:
    """For each path that opens but is not listed, the path under which it is listed."""
    respelled = {}
    for folder in FOLDERS:
        names = [path.partition("/")[2] for path in paths if path.startswith(f"{folder}/")]
        listed = set(disk.names_in(root / folder)) if names else set()
        others = [n for n in names if n not in listed and os.path.lexists(root / folder / n)]
        by_key = {_key(name): name for name in listed} if others else {}
        for name in others:
            if _key(name) in by_key:
                respelled[f"{folder}/{name}"] = f"{folder}/{by_key[_key(name)]}"
    return respelled


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
