"""A client's settings file, in JSON or TOML, opened so that it can be edited in place."""

import os
import stat
import tomllib
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import takewhile
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from dshmem.domain.text import decode, encode
from dshmem.errors import Code, DshmemError
from dshmem.hosts.clients.jsonc import JsonDocument, KeyPath
from dshmem.system import disk


def _nested(path: KeyPath, value: object) -> Any:
    for key in reversed(path):
        value = {key: value}
    return value


class TomlDocument:
    """The same edits as JsonDocument's, on tables."""

    def __init__(self, text: str) -> None:
        self._document, self._ends_blank = tomlkit.parse(text), text.endswith("\n\n")

    @property
    def value(self) -> Any:
        return self._document.unwrap()

    @property
    def text(self) -> str:
        text = self._document.as_string()
        # A table is added after a blank line, which its removal would leave.
        return text if self._ends_blank or not text.endswith("\n\n") else text[:-1]

    @property
    def is_blank(self) -> bool:
        return not self.text.strip()

    def put(self, path: KeyPath, value: object) -> None:
        # Left to place a new table, tomlkit parts the next one from the comment above it.
        with suppress(TOMLKitError, tomllib.TOMLDecodeError):
            if isinstance(value, dict):
                text = self._document.as_string()
                text += "\n" * bool(text) + tomlkit.dumps(_nested(path, value))
                tomllib.loads(text)  # not where the enclosing table is written inline
                self._document = tomlkit.parse(text)
                return
        table: Any = self._document
        while len(path) > 1 and path[0] in table:
            table, path = table[path[0]], path[1:]
        table[path[0]] = _nested(path[1:], value)

    def remove(self, path: KeyPath) -> None:
        table: Any = self._document
        for key in path[:-1]:
            table = table[key]
        before = self._document.as_string().splitlines(keepends=True)
        del table[path[-1]]
        after = self._document.as_string().splitlines(keepends=True)
        # The comments above the next table are parsed as the end of this one, so they go back.
        changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        for change, start, end, at, _ in reversed(changes):
            if change == "delete":
                after.insert(at, _closing_comments(before[start:end]))
        self._document = tomlkit.parse("".join(after))


def _closing_comments(lines: list[str]) -> str:
    closing = takewhile(lambda line: line.strip()[:1] in ("", "#"), reversed(lines))
    return "".join(reversed(list(closing))).lstrip("\n")


def _sets_nothing(value: object) -> bool:
    return all(map(_sets_nothing, value.values())) if isinstance(value, dict) else value == []


class SettingsFile:
    """A file that dshmem made goes when it is left blank; one that it found blank is put back."""

    def __init__(self, path: Path, own_folder: Path) -> None:
        self.path, self._blank_copy = path, own_folder / f"{path.name}.blank"
        self._data = path.read_bytes() if path.exists() else None
        self._kind = TomlDocument if path.suffix == ".toml" else JsonDocument
        text = decode(self._data or b"", str(path))
        try:
            self._document = self._kind(text)
        except (ValueError, TOMLKitError) as error:
            raise self._refusal("clients.unparsable", cause=str(error)) from None
        self.changed, self._was_blank = False, _sets_nothing(self._document.value)
        self.get((), dict)

    def _refusal(self, key: str, **details: object) -> DshmemError:
        return DshmemError(Code.INVALID_CONFIG, key, path=str(self.path), **details)

    def get(self, path: tuple[str, ...], expected: type = object) -> Any:
        """None if it is not set. Anything of another shape on the way is refused."""
        value = self.get(path[:-1], dict) if path else self._document.value
        if path and (value is None or path[-1] not in value):
            return None
        value = value[path[-1]] if path else value
        if not isinstance(value, expected):
            raise self._refusal("clients.misshapen", name=".".join(path) or self.path.name)
        return value

    def put(self, path: KeyPath, value: object) -> None:
        self._document.put(path, value)
        self.changed = True

    def remove(self, path: KeyPath) -> None:
        self._document.remove(path)
        self.changed = True

    def add_top_line(self, line: str) -> None:
        """Below a schema directive, which has to come first."""
        lines = self._document.text.split("\n")
        lines.insert(1 if lines[0].startswith("#:") else 0, line)
        self._document, self.changed = self._kind("\n".join(lines)), True

    def remove_line(self, line: str) -> None:
        lines = self._document.text.split("\n")
        if line in lines:
            lines.remove(line)
            self._document, self.changed = self._kind("\n".join(lines)), True

    def check_writable(self) -> None:
        """A rename would replace a read-only file without a word."""
        if self.changed and not disk.mode_of(self.path) & stat.S_IWUSR:
            raise self._refusal("clients.read_only")

    def save(self) -> None:
        if not self.changed:
            return
        if self._was_blank:
            disk.remove(self._blank_copy)
            if self._data is not None:
                disk.replace(self._blank_copy, self._data)
        if self._document.is_blank and self._blank_copy.exists():
            disk.replace(self.path, self._blank_copy.read_bytes())
            disk.remove(self._blank_copy)
        elif self._document.is_blank and not os.path.islink(self.path):
            disk.remove(self.path)
        else:
            disk.replace(self.path, encode(self._document.text, self._data))

    def restore(self) -> None:
        """Takes back `save`."""
        if self._data is None:
            disk.remove(self.path)
        elif self.changed:
            disk.replace(self.path, self._data)
