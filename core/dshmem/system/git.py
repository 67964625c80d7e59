"""What identifies a git repository, read from its files where that is possible."""

import os
import re
from pathlib import Path

from dshmem.domain.text import digest

_ORIGIN = re.compile(r'^\s*\[remote\s+"origin"\][^\[]*?^\s*url\s*=\s*"?([^"\n]+)', re.MULTILINE)
_REMOTE = re.compile(r"(?:[a-z+]+://)?(?:.*@)?([^/:\\]{2,})(?::\d+/|:|/)/*(.+)", re.IGNORECASE)
_MAX_CLONE_CHAIN = 8
_HISTORY_SECONDS = 1


def git_folder(folder: Path) -> Path | None:
    """The repository's own folder, which all its worktrees share."""
    git = folder / ".git"
    if pointer := _read(git):
        git = folder / pointer.removeprefix("gitdir:").strip()
        return Path(os.path.realpath(git / _read(git / "commondir")))
    return git if os.path.isdir(git) else None


def origin_of(git: Path) -> str:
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
        origin, git = spelled(source), git_folder(source) or source
    return origin


def checkout_of(git: Path) -> str:
    """Git writes `description` once, when it makes the folder, and a move keeps its inode."""
    try:
        status = os.stat(git / "description")
    except OSError:
        return ""
    return digest(f"{status.st_ino} {status.st_mtime_ns}")


def first_commit_of(git: Path) -> str:
    """Empty with no commits, no git, a shallow clone, or a history too long to walk at once."""
    import subprocess

    if (git / "shallow").exists():
        return ""
    command = ["git", f"--git-dir={git}", "rev-list", "--first-parent", "--max-parents=0", "HEAD"]
    try:
        ran = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_HISTORY_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return ran.stdout[:16]


def spelled(folder: Path) -> str:
    """A path as text that any file can hold, even where its name is not UTF-8."""
    return os.fsencode(os.path.normcase(folder)).decode(errors="backslashreplace")


def _read(path: Path) -> str:
    try:
        return path.read_text("utf-8", "replace").strip()
    except OSError:
        return ""
