"""Takes this person's folders, from any of their machines, out of a text that is shared."""

import os
import re
from collections.abc import Sequence

_SLASH = r"(?:/|\\{1,2})"  # doubled inside a quoted string
_PATH_STARTS = r"(?<![A-Za-z0-9_.~-])"
_PATH_ENDS = r"(?![A-Za-z0-9_-]|\.[A-Za-z0-9_])"
# Chinese puts no space after a path, so a name that begins in ASCII ends with it.
_NAME = r"(?:[A-Za-z0-9_.-]*[A-Za-z0-9_]|\w+)"
_UNIX_HOME = rf"(?:(?:/var)?/home|/Users)/{_NAME}"
_DRIVE = r"(?:[A-Za-z]:|(?:/mnt|/cygdrive)?/[A-Za-z])"  # also as WSL and Git Bash name it
_WINDOWS_HOME = rf"{_DRIVE}{_SLASH}(?i:Users){_SLASH}(?:{_NAME}(?: [A-Z]\w*)+(?={_SLASH})|{_NAME})"
_A_HOME = re.compile(rf"{_PATH_STARTS}(?:{_UNIX_HOME}|{_WINDOWS_HOME})")


def without_local_paths(text: str, workspaces: Sequence[str]) -> str:
    """The project's folder becomes `.`, and a home folder `~`."""
    home = os.path.expanduser("~")
    short = {home: "~"} | {folder: "." for folder in workspaces if folder != home}
    short |= {
        f"~{folder.removeprefix(home)}": "."
        for folder in workspaces
        if folder.startswith(home + os.sep)
    }
    for folder in sorted(short, key=len, reverse=True):
        if folder.strip("/\\"):
            spelled = _SLASH.join(map(re.escape, re.split(r"[/\\]", folder)))
            pattern = rf"{_PATH_STARTS}{spelled}{_PATH_ENDS}"
            text = re.sub(pattern, short[folder], text, flags=re.IGNORECASE)
    return _A_HOME.sub("~", text)
