"""Opens the markdown files of one import, and keeps account of those that were not read."""

import os
from collections.abc import Iterator
from pathlib import Path

from dshmem.domain.flags import Flag
from dshmem.domain.import_formats import Format
from dshmem.domain.place import Place
from dshmem.domain.screening import flags_in, masked
from dshmem.domain.text import decode
from dshmem.errors import DshmemError
from dshmem.exchange.incoming import Incoming, Unread, WhyUnread
from dshmem.exchange.payloads import MAX_MARKDOWN_BYTES, read_text
from dshmem.system.identity import same_project
from dshmem.system.projects import locate

_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdc")
_LOADED_BY_DSH = ("AGENTS.md", "CLAUDE.md")
_NEVER_MEMORY = (".git", ".venv", "node_modules", "__pycache__", ".obsidian", ".trash")
_SOURCE_PATH_CHARS = 250


def is_markdown(file: Path) -> bool:
    return file.suffix.lower() in _MARKDOWN_SUFFIXES


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def files_under(folder: Path) -> Iterator[Path]:
    """At any depth. A folder that is not entered, such as a link or `.git`, is given itself."""
    try:
        children = sorted(folder.iterdir())
    except OSError:
        yield folder
        return
    for child in children:
        if os.path.isdir(child) and not child.is_symlink() and child.name not in _NEVER_MEMORY:
            yield from files_under(child)
        else:
            yield child


def _project_around(folder: Path, place: Place) -> Path:
    """The checkout or workspace that holds the folder, or else the folder. Never the whole home."""
    home = real(Path.home())
    for above in (folder, *folder.parents):
        if home.is_relative_to(above):
            break
        if (above / ".git").exists() or os.path.normcase(above) == place.workspace:
            return above
    return folder


class SourceFiles:
    def __init__(self, name: Format, folder: Path, place: Place) -> None:
        self.incoming = Incoming()
        self.place = place
        self._format, self._folder = name, folder
        self._project = _project_around(real(folder), place)
        self._met: set[Path] = set()

    def source(self, file: Path) -> str:
        """The format and the file, by which a later import knows what came from here."""
        file = real(file)
        in_workspace = same_project(self.place, locate(self._project))
        if in_workspace and file.is_relative_to(self._project):
            file = file.relative_to(self._project)
        return f"{self._format}:{_printable(file)[-_SOURCE_PATH_CHARS:]}"

    def name(self, file: Path) -> str:
        inside = file.is_relative_to(self._folder)
        return _printable(file.relative_to(self._folder) if inside else file)

    def skip(self, name: str, why: WhyUnread) -> None:
        self.incoming.unread.append(Unread(name, why))

    def screens_out(self, name: str, text: str, title: str) -> bool:
        """For one of many, which nobody reads before recall sends it to a model's provider."""
        # Hidden characters are no reason: clippings from the web are full of them.
        if flagged := any(flag is not Flag.HIDDEN for flag in flags_in(text, title)):
            self.skip(masked(name), WhyUnread.FLAGGED)
        return flagged

    def read_named(self, file: Path) -> str:
        """A file that the import is about, so that a fault in it is an error."""
        text = read_text(file)
        if not text.strip():
            self.skip(self.name(file), WhyUnread.EMPTY)
        self._meet(file)
        return text

    def read_found(self, file: Path, name: str = "") -> str | None:
        """A file that the import came upon. None if it was read before, or cannot be."""
        if real(file) in self._met:
            return None
        try:
            why = self._obstacle(file)
            if why is None:
                text = decode(file.read_bytes(), str(file))
                self._meet(file)
                return text
        except DshmemError:
            why = WhyUnread.NOT_UTF8
        except OSError:
            why = WhyUnread.CANNOT_OPEN
        self._met.add(real(file))
        self.skip(name or self.name(file), why)
        return None

    def read_main(self, file: Path) -> str:
        """One of the files that a folder's format is made of. Empty if it is left out."""
        if real(file) in self._met or self.leads_outside(file):
            return self.read_found(file) or ""
        return self.read_named(file)

    def leads_outside(self, file: Path) -> bool:
        return not real(file).is_relative_to(self._project)

    def _obstacle(self, file: Path) -> WhyUnread | None:
        if self.leads_outside(file):
            return WhyUnread.OUTSIDE
        if not file.exists():
            return WhyUnread.MISSING
        target = real(file)
        is_text = is_markdown(target) or target.suffix.lower() == ".txt" or target.name == "README"
        if not (is_text and target.is_file()):
            return WhyUnread.NOT_MARKDOWN
        return WhyUnread.TOO_LARGE if target.stat().st_size > MAX_MARKDOWN_BYTES else None

    def _meet(self, file: Path) -> None:
        self._met.add(real(file))
        in_workspace = file.name in _LOADED_BY_DSH and real(file.parent) == self._project
        if in_workspace and same_project(self.place, locate(file.parent)):
            self.incoming.loaded_by_dsh.append(file.name)

    def name_the_rest(self) -> None:
        """Lists every file of the folder that was neither read nor named yet, markdown first."""
        for file in sorted(files_under(self._folder), key=lambda file: not is_markdown(file)):
            if real(file) in self._met:
                continue
            if self.leads_outside(file):
                self.skip(self.name(file), WhyUnread.OUTSIDE)
            elif is_markdown(file) or os.path.isdir(file):
                self.skip(self.name(file), WhyUnread.NOT_OF_FORMAT)
            else:
                self.skip(self.name(file), WhyUnread.NOT_MARKDOWN)


def _printable(path: Path) -> str:
    return path.as_posix().encode(errors="replace").decode()
