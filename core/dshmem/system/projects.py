"""Where a session works, which decides the entries that it sees."""

import os
import re
from pathlib import Path
from typing import NamedTuple

_ORIGIN = re.compile(r'^\s*\[remote\s+"origin"\][^\[]*?^\s*url\s*=\s*"?([^"\n]+)', re.MULTILINE)
_REMOTE = re.compile(r"(?:[a-z+]+://)?(?:.*@)?([^/:\\]{2,})(?::\d+/|:|/)/*(.+)", re.IGNORECASE)
_MAX_CLONE_CHAIN = 8

StrPath = str | os.PathLike[str]


class Place(NamedTuple):
    """A workspace, its repository's origin, and an agent preset ("" is shared)."""

    workspace: str = ""
    origin: str = ""
    preset: str = ""

    def same_project(self, other: "Place") -> bool:
        names = (other.workspace, other.origin)
        return any(name and name in names for name in (self.workspace, self.origin))


def project_name(workspace: str) -> str:
    return re.split(r"[/\\]", workspace.rstrip("/\\"))[-1] or workspace


def preset_key(preset: str | None) -> str:
    key = (preset or "").strip()
    return "" if key.lower() == "standard" else key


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
