"""Finds the project that a folder belongs to."""

import os
import re
from pathlib import Path

from dshmem.domain.kinds import Layer, Scope
from dshmem.domain.place import Place, StrPath, preset_key

_ORIGIN = re.compile(r'^\s*\[remote\s+"origin"\][^\[]*?^\s*url\s*=\s*"?([^"\n]+)', re.MULTILINE)
_REMOTE = re.compile(r"(?:[a-z+]+://)?(?:.*@)?([^/:\\]{2,})(?::\d+/|:|/)/*(.+)", re.IGNORECASE)
_MAX_CLONE_CHAIN = 8


def locate(directory: StrPath | None = None, preset: str | None = None) -> Place:
    start = Path(os.path.realpath(os.path.expanduser(directory or os.getcwd())))
    home = Path(os.path.realpath(os.path.expanduser("~")))
    for folder in (start, *start.parents):
        if folder == home:
            break
        if git := _git_folder(folder):
            root = git.parent if git.name == ".git" else folder
            return Place(os.path.normcase(root), _origin(git), preset_key(preset))
    return Place(os.path.normcase(start), "", preset_key(preset))


def locate_recorded(workspace: str, preset: str = "") -> Place:
    """A workspace named in an import, which may be on another machine."""
    if os.path.isabs(workspace) and os.path.isdir(workspace):
        return locate(workspace, preset)
    return Place(workspace, "", preset_key(preset))


def locate_beside(file: StrPath) -> Place:
    """The repository that a file to import is in, or else the working directory's workspace."""
    place = locate(Path(file).expanduser().absolute().parent)
    return place if _git_folder(Path(place.workspace)) else locate()


def _git_folder(folder: Path) -> Path | None:
    """The repository's own folder, which all its worktrees share."""
    git = folder / ".git"
    if pointer := _read(git):
        git = folder / pointer.removeprefix("gitdir:").strip()
        return Path(os.path.realpath(git / _read(git / "commondir")))
    return git if os.path.isdir(git) else None


def _origin(git: Path) -> str:
    """`host/path` with no credentials. A clone of a local folder takes after that folder."""
    origin = ""
    for _ in range(_MAX_CLONE_CHAIN):
        found = _ORIGIN.search(_read(git / "config"))
        if not found:
            break
        url = found[1].strip().removeprefix("file://")
        remote = ":" in url and not os.path.isabs(url) and _REMOTE.fullmatch(url.split("?")[0])
        if remote:
            return f"{remote[1].lower()}/{remote[2].rstrip('/').removesuffix('.git')}"
        source = Path(os.path.realpath(git.parent / url))
        source = source.parent if source.name == ".git" else source
        origin, git = os.path.normcase(source), _git_folder(source) or source
    return origin


def _read(path: Path) -> str:
    try:
        return path.read_text("utf-8", "replace").strip()
    except OSError:
        return ""


def same_project(recorded: Place, here: Place) -> bool:
    names = (here.workspace, here.origin)
    return any(name and name in names for name in (recorded.workspace, recorded.origin))


def is_visible(layer: Layer, home: Place, viewer: Place) -> bool:
    """Whether a session at `viewer` sees an entry of this layer that was saved at `home`."""
    if home.preset not in ("", viewer.preset):
        return False
    return layer.scope is Scope.EVERYWHERE or same_project(home, viewer)
