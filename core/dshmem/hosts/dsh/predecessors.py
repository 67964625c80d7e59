"""Finds dsh-memento and dsh-core-memory in a dsh home, with their settings."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dshmem.domain.text import decode, truth
from dshmem.errors import Json
from dshmem.hosts.dsh.patchfile import PATCH, rows_in

MEMENTO = "dsh-memento"
_ROW_IDS = {MEMENTO: "memento", "dsh-core-memory": "dsh-core-memory"}


class Predecessor(NamedTuple):
    package: str
    row_id: str
    config: Json


def _bundles(profile: Path) -> list[str]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return list(
            json.loads((profile / "package.json").read_bytes())["dsh"]["profile"]["bundles"]
        )
    return []


def _package_of(row: Json) -> str | None:
    name = str(row.get("name"))
    return next((p for p, row_id in _ROW_IDS.items() if p in name or row.get("id") == row_id), None)


def _active_in(profile: Path | None, home_patch: str) -> Iterator[Predecessor]:
    """Applies the rows as dsh does: bundles, then the profile's patch, then the home's."""
    bundles = _bundles(profile) if profile else []
    plugins: dict[str, Json] = {_ROW_IDS[p]: {"name": p} for p in _ROW_IDS if p in bundles}
    patches = [(home_patch, PATCH)]
    if profile and (file := profile / PATCH).is_file():
        patches.insert(0, (decode(file.read_bytes(), str(file)), str(file)))
    for row, inserted in (row for patch in patches for row in rows_in(*patch)):
        row_id = str(row.get("id"))
        if inserted and (package := _package_of(row)):
            plugins[row_id] = row | {"name": package}
        elif row_id in plugins:
            plugins[row_id] |= {key: row[key] for key in ("config", "disabled") if key in row}
    for row_id, row in plugins.items():
        config = row["config"] if isinstance(row.get("config"), dict) else {}
        if not truth(str(row.get("disabled"))) and truth(str(config.get("enabled"))) is not False:
            yield Predecessor(row["name"], row_id, config)


def active_predecessors(home: Path, home_patch: str) -> list[Predecessor]:
    """Where profiles disagree, the settings of `web` win, then those of any that has some."""
    profiles = sorted(home.glob("profiles/*/"), key=lambda profile: profile.name != "web")
    found: dict[str, Predecessor] = {}
    for profile in [*profiles, None]:
        for plugin in _active_in(profile, home_patch):
            if plugin.row_id not in found or not found[plugin.row_id].config:
                found[plugin.row_id] = plugin
    return list(found.values())
