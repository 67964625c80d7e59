"""Checks citations against a project's folder. Where it cannot be sure, nothing is missing."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath

from dshmem.domain.findings import Missing
from dshmem.system import disk, tracked
from dshmem.system.git import git_folder
from dshmem.tidy.citations import Citation, CitationKind

_USUAL_FOLDERS = re.compile(r"\.github|scripts?|src|docs?|tests?|tools|configs?|lib|bin|deploy")
_GENERATED = re.compile(
    r"(?:^|/)(?:node_modules|dist|build|target|out|coverage|te?mp|logs?|vendor|generated"
    r"|__pycache__|\.?venv|\.git|\.next|\.cache)(?:/|$)|\.(?:log|pid|sock|pyc|env|local)$"
)
_OPEN_ENDED_MAKEFILE = re.compile(r"(?m)^(?:-?include\s|[^\s#=:]*(?:%|\$[({])[^=:\n]*:(?!=))")
_FOLDERS_WALKED = 2000
_RENAMES_FOLLOWED = 20
_MANIFESTS_READ = 200


class Checkout:
    """One look at a folder. `departures` is slow to get, so a later look may be given it."""

    def __init__(self, root: Path, earlier: "Checkout | None" = None) -> None:
        self._root, self._is_git = root, bool(git_folder(root))
        self._stamp = tracked.history_stamp(root)
        self._departures: dict[str, str] | None = None
        if earlier and earlier._stamp == self._stamp:
            self._departures = earlier._departures

    def missing(self, citations: Iterable[Citation]) -> dict[Citation, Missing]:
        found, paths = {}, {}
        for citation in set(citations):
            if citation.kind is not CitationKind.PATH:
                if not citation.is_doubtful and self._lacks_script(citation):
                    found[citation] = Missing(citation.written)
            elif (path := self._relative(citation.name)) and self._is_gone(path, citation):
                paths[citation] = path
        ignored = tracked.ignored(self._root, set(paths.values())) if self._is_git else set()
        for citation, path in paths.items():
            if path not in ignored:
                found[citation] = Missing(citation.written, self._renamed(path, citation))
        return found

    def has(self, path: str) -> bool:
        """People cite a file from whichever folder they were in, or by its name alone."""
        if any(os.path.lexists(root / path) for root in self._roots):
            return True
        named = self._files_by_name.get(PurePosixPath(path).name, ())
        return any(f"/{f}".endswith(f"/{path}") and os.path.lexists(self._root / f) for f in named)

    def _relative(self, name: str) -> str:
        """Empty for an absolute path that leads out of the project."""
        if not (name.startswith("/") or ":" in name):
            return name
        inside = os.path.normcase(name).startswith(os.path.normcase(f"{self._root}/"))
        return name[len(str(self._root)) + 1 :] if inside else ""

    def _is_gone(self, path: str, citation: Citation) -> bool:
        if _GENERATED.search(path) or self.has(path):
            return False
        if self._former(path):
            return True
        folder = path.partition("/")[0]
        is_anchored = citation.written != path or os.path.isdir(self._root / folder)
        return not citation.is_doubtful and (is_anchored or bool(_USUAL_FOLDERS.fullmatch(folder)))

    def _former(self, path: str) -> list[str]:
        """The files or folders that git remembers by that path."""
        named = self._former_by_name.get(PurePosixPath(path).name, ())
        return [former for former in named if f"/{former}".endswith(f"/{path}")]

    def _renamed(self, path: str, citation: Citation) -> str:
        former = self._former(path)
        if path not in former and len(former) != 1:
            return ""
        now = path if path in former else former[0]
        for _ in range(_RENAMES_FOLLOWED):
            if not (now := self.departures.get(now, "")):
                break
            if os.path.lexists(self._root / now):
                return citation.written[: -len(path)] + now
        return ""

    def _lacks_script(self, citation: Citation) -> bool:
        name = re.escape(citation.name)
        if citation.kind is CitationKind.PACKAGE_SCRIPT:
            texts = self._manifests
            is_there = re.compile(rf'"(?:[^"\n]*/)?{name}"').search
            is_program = self.has(f"node_modules/.bin/{citation.name}") or self.has(citation.name)
        else:
            texts = self._makefiles
            is_there = re.compile(rf"(?m)^[^\t#=:\n]*(?<![\w-]){name}(?![\w-])[^=:\n]*:").search
            is_program = any(map(_OPEN_ENDED_MAKEFILE.search, texts))
        return bool(texts) and not is_program and not any(map(is_there, texts))

    @cached_property
    def _manifests(self) -> list[str]:
        return self._texts_of(["package.json"])

    @cached_property
    def _makefiles(self) -> list[str]:
        return self._texts_of(["Makefile", "makefile", "GNUmakefile"])

    def _texts_of(self, names: Collection[str]) -> list[str]:
        files = [file for name in names for file in self._files_by_name.get(name, ())]
        read = (disk.read(root, file) for file in files[:_MANIFESTS_READ] for root in self._roots)
        return [reading.data.decode(errors="replace") for reading in read if reading.data]

    @property
    def departures(self) -> dict[str, str]:
        if self._departures is None:
            self._departures = tracked.departures(self._root) if self._is_git else {}
        return self._departures

    @cached_property
    def _roots(self) -> list[Path]:
        return [self._root, *(tracked.other_worktrees(self._root) if self._is_git else ())]

    @cached_property
    def _files_by_name(self) -> dict[str, set[str]]:
        files = tracked.known_files(self._root) if self._is_git else []
        return _by_name(files or self._walked())

    @cached_property
    def _former_by_name(self) -> dict[str, set[str]]:
        """With those that are tracked still, as their removal may not be committed yet."""
        former = _by_name(self.departures)
        for name, paths in self._files_by_name.items() if self._is_git else ():
            former[name] |= paths
        return former

    def _walked(self) -> list[str]:
        files = []
        for folder, below, names in islice(os.walk(self._root), _FOLDERS_WALKED):
            below[:] = [name for name in below if not _GENERATED.search(name)]
            files += [Path(folder, name).relative_to(self._root).as_posix() for name in names]
        return files


def _by_name(files: Iterable[str]) -> dict[str, set[str]]:
    """The files and the folders above them, by their last names."""
    named: dict[str, set[str]] = defaultdict(set)
    for file in files:
        path = file
        while path and path not in named[name := path.rpartition("/")[2]]:
            named[name].add(path)
            path = path.rpartition("/")[0]
    return named
