"""What git knows of a repository's files. Without git, or past a second, it knows less."""

import os
import subprocess
from collections.abc import Collection
from pathlib import Path

from dshmem.system import disk
from dshmem.system.git import git_folder

_SECONDS = 1
_COMMITS = 1000  # that removed or renamed something


def _git(root: Path, *arguments: str, given: str = "") -> list[str]:
    """The fields of its output, which `-z` parts."""
    try:
        output = subprocess.run(
            ["git", "-c", "core.fsmonitor=false", "-C", str(root), *arguments],
            input=given.encode(errors="replace"),
            capture_output=True,
            timeout=_SECONDS,
            check=False,
            env=os.environ | {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"},
        ).stdout
    except subprocess.TimeoutExpired as late:
        output = late.stdout or b""
    except OSError:
        output = b""
    return output.decode(errors="replace").split("\0")[:-1]


def known_files(root: Path) -> list[str]:
    """Those that are tracked, or could be."""
    return _git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")


def ignored(root: Path, paths: Collection[str]) -> set[str]:
    given = "".join(f"{path}\0" for path in paths)
    return set(_git(root, "check-ignore", "-z", "--stdin", given=given)) if paths else set()


def departures(root: Path) -> dict[str, str]:
    """The paths that were renamed, each to what, or removed, each to ""."""
    options = ("-z", "--name-status", "--find-renames", "--diff-filter=DR", "--no-ext-diff")
    staged = _git(root, "diff", "--cached", *options)
    logged = _git(root, "log", "--no-show-signature", "--format=", f"-{_COMMITS}", *options)
    gone: dict[str, str] = {}
    for fields in map(iter, (staged, logged)):
        for status in fields:
            path = next(fields, "")
            gone.setdefault(path, next(fields, "") if status.strip().startswith("R") else "")
    return gone


def history_stamp(root: Path) -> object:
    """Different once something has been staged, committed or checked out."""
    git = git_folder(root) or root
    return [disk.stamp(git / name) for name in ("index", "HEAD", "logs/HEAD")]


def other_worktrees(root: Path) -> list[Path]:
    folder = (git_folder(root) or root) / "worktrees"
    pointers = (disk.read(folder, f"{name}/gitdir").data for name in disk.names_in(folder))
    return [Path(os.fsdecode(pointer.strip())).parent for pointer in pointers if pointer]
