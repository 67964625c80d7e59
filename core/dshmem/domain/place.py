"""Where a session works, which decides the entries and notes that it sees."""

import os
import re

from msgspec import Struct
from msgspec.structs import replace

StrPath = str | os.PathLike[str]


class Place(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """A workspace, what identifies its repository, and an agent preset ("" is shared)."""

    workspace: str = ""
    origin: str = ""
    preset: str = ""
    checkout: str = ""  # names one `.git` folder, wherever it is moved and whatever its remote
    first_commit: str = ""  # costs a run of git, so only places that are recorded have it

    @property
    def name(self) -> str:
        return project_name(self.workspace or self.origin)

    @property
    def project(self) -> "Place":
        return self.with_preset("")

    def covers(self, other: "Place") -> bool:
        """Of two places that one session sees: whether all who see the other see this one."""
        return (not self.name or bool(other.name)) and self.preset in ("", other.preset)

    def with_preset(self, preset: str) -> "Place":
        return replace(self, preset=preset)


def project_name(workspace: str) -> str:
    return re.split(r"[/\\]", workspace.rstrip("/\\"))[-1] or workspace


def preset_key(preset: str | None) -> str:
    key = (preset or "").strip()
    return "" if key.lower() == "standard" else key
