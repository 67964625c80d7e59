"""Finds the project that a folder belongs to."""

import os
from functools import lru_cache
from pathlib import Path

from dshmem.domain.kinds import Scope
from dshmem.domain.place import Place, StrPath, preset_key
from dshmem.system import disk
from dshmem.system.git import checkout_of, first_commit_of, git_folder, origin_of, spelled

_first_commits: dict[str, str] = {}  # by checkout


def locate(directory: StrPath | None = None, preset: str | None = None) -> Place:
    start = Path(os.path.realpath(os.path.expanduser(directory or os.getcwd())))
    home = _home()
    for folder in (start, *start.parents):
        if folder == home:
            break
        if git := git_folder(folder):
            root = git.parent if git.name == ".git" else folder
            return Place(spelled(root), origin_of(git), preset_key(preset), checkout_of(git))
    return Place(spelled(start), preset=preset_key(preset))


def _home() -> Path:
    return _real(os.path.expanduser("~"))


@lru_cache(1)
def _real(folder: str) -> Path:
    return Path(os.path.realpath(folder))


def is_project(place: Place) -> bool:
    """The home folder and the root of a drive are where people are when they are in none."""
    folder = place.workspace
    return bool(place.origin) or folder not in (os.path.dirname(folder), spelled(_home()))


def default_scope(place: Place) -> Scope:
    return Scope.PROJECT if is_project(place) else Scope.EVERYWHERE


def first_commit(place: Place) -> str:
    if known := place.first_commit or _first_commits.get(place.checkout):
        return known
    git = git_folder(Path(place.workspace)) if place.workspace else None
    if not git or checkout_of(git) != place.checkout:
        return ""
    # Git with a template of the person's own writes nothing that names the checkout.
    key = place.checkout or f"{git} {disk.stamp(git / 'config')}"
    if not _first_commits.get(key):
        _first_commits[key] = first_commit_of(git)
    return _first_commits[key]


def locate_recorded(workspace: str, preset: str = "") -> Place:
    """A workspace named in an import, which may be on another machine."""
    if os.path.isabs(workspace) and os.path.isdir(workspace):
        return locate(workspace, preset)
    return Place(workspace, "", preset_key(preset))


def locate_beside(file: StrPath) -> Place:
    """The repository that a file to import is in, or else the working directory's workspace."""
    place = locate(Path(file).expanduser().absolute().parent)
    return place if git_folder(Path(place.workspace)) else locate()
