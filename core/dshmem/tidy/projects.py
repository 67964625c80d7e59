"""Which recorded places are one project, and where on this machine each is now."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from dshmem.domain.place import Place
from dshmem.system.identity import same_project
from dshmem.system.projects import is_project, locate

EVERYWHERE = 0

_NEIGHBOURS = 500


class Projects:
    """One look. Projects are numbered from 1."""

    def __init__(self, recorded: Iterable[Place], here: Place) -> None:
        self._here = here
        self._numbers: dict[Place, int] = {}
        self.places: dict[int, list[Place]] = {}
        self._folders: dict[int, Path | None] = {EVERYWHERE: None}
        for place in recorded:
            self.number(place)
        self.current = self.number(here)

    def number(self, place: Place) -> int:
        if place not in self._numbers:
            self._numbers[place] = self._find(place.project)
        return self._numbers[place]

    def _find(self, project: Place) -> int:
        if not is_project(project):
            return EVERYWHERE
        for number, places in self.places.items():
            if any(same_project(project, one) or same_project(one, project) for one in places):
                places.append(project)
                return number
        self.places[len(self.places) + 1] = [project]
        return len(self.places)

    def meet(self, one: Place, other: Place) -> bool:
        """Whether some session sees what is recorded at both."""
        numbers = {self.number(one), self.number(other)} - {EVERYWHERE}
        return len(numbers) < 2 and len({one.preset, other.preset} - {""}) < 2

    def folder(self, number: int) -> Path | None:
        if number not in self._folders:
            self._folders[number] = self._look_for(self.places[number])
        return self._folders[number]

    def _look_for(self, places: list[Place]) -> Path | None:
        """Here, where it was recorded or, as it may have been renamed, beside a known folder."""
        recorded = [locate(p.workspace) for p in places if _is_folder(p.workspace)]
        for found in (self._here, *recorded):
            if _is_folder(found.workspace) and any(same_project(p, found) for p in places):
                return Path(found.workspace)
        for found in self._neighbours if any(p.origin or p.checkout for p in places) else ():
            if any(same_project(place, found) for place in places):
                return Path(found.workspace)
        return None

    @cached_property
    def _neighbours(self) -> list[Place]:
        known = [self._here, *(place for places in self.places.values() for place in places)]
        parents = {Path(p.workspace).parent for p in known if os.path.isabs(p.workspace)}
        folders: list[Path] = []
        for parent in parents:
            with suppress(OSError):
                folders += islice(parent.iterdir(), _NEIGHBOURS)
        return [locate(folder) for folder in folders if os.path.exists(folder / ".git")]


def _is_folder(workspace: str) -> bool:
    return os.path.isabs(workspace) and os.path.isdir(workspace)
