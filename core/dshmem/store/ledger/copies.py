"""The ledger's copy of each file: the warm-start cache, and the "before" of an outside edit."""

import json
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from dshmem.domain.files import Problem, kind_of
from dshmem.domain.kinds import Kind
from dshmem.domain.records import Note
from dshmem.domain.settings import Settings
from dshmem.errors import Code, DshmemError, unreadable
from dshmem.store.conflicts import conflict_copy
from dshmem.store.formats.parsing import Parsed, parse_file
from dshmem.store.ledger.database import Ledger
from dshmem.store.ledger.note_table import NoteTable
from dshmem.system.disk import Reading

UNCHECKED = -1  # a signature that no file has, so that the file is read again


def _dump_problem(path: str, error: DshmemError) -> str:
    return json.dumps([path, error.code, error.key, error.details])


def _load_problem(text: str) -> Problem:
    path, code, key, details = json.loads(text)
    return Problem(path, DshmemError(Code(code), key, **details))


class Revision(NamedTuple):
    """Different after any file has changed."""

    ledger: int  # grows when the ledger is replaced
    forgets: int
    number: int

    def continues(self, earlier: "Revision") -> bool:
        """Whether `changed_since` can tell all that has happened since."""
        return (self.ledger, self.forgets) == (earlier.ledger, earlier.forgets)


class Copy(NamedTuple):
    signature: int | None = None
    data: bytes | None = None


def _within(folder: str) -> tuple[str, str]:
    return f"{folder}/", f"{folder}0"  # "0" is the character after "/"


class Copies:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.notes = NoteTable(ledger)

    def revision(self) -> Revision:
        ledger = self._ledger
        forgets, rev = ledger.rows(
            "SELECT (SELECT value FROM meta WHERE key = 'forgets'), (SELECT max(rev) FROM files)"
        )[0]
        return Revision(ledger.generation, forgets or 0, rev or 0)

    def get(self, path: str) -> Copy:
        rows = self._ledger.rows("SELECT signature, data FROM files WHERE path = ?", path)
        return Copy(*rows[0]) if rows else Copy()

    def signatures(self, folder: str) -> dict[str, int]:
        """As one text, which takes half the time of ten thousand rows."""
        text = self._ledger.value(
            "SELECT json_group_object(substr(path, ?), signature) FROM files"
            " INDEXED BY files_signature WHERE path > ? AND path < ? AND signature IS NOT NULL",
            len(folder) + 2,
            *_within(folder),
        )
        return msgspec.json.decode(text, type=dict[str, int])

    def paths(self, prefix: str = "") -> list[str]:
        sql = "SELECT path FROM files WHERE path > ? AND path < ? AND signature IS NOT NULL"
        return [path for (path,) in self._ledger.rows(sql, prefix, prefix + "\U0010ffff")]

    def respell(self, old: str, new: str) -> None:
        """The same file under another spelling of its name, which takes over its history."""
        if self.get(new).signature is None:
            self.record([(new, Reading(self.get(old).data, UNCHECKED))])
        self.record([(old, Reading())])
        self._ledger.run("UPDATE changes SET path = ? WHERE path = ?", new, old)
        self._ledger.bump("notes-changed")

    def holds_over(self, folder: str, count: int) -> bool:
        sql = "SELECT 1 FROM files WHERE path > ? AND path < ? LIMIT 1 OFFSET ?"
        return bool(self._ledger.value(sql, *_within(folder), count))

    def changed_since(self, rev: int, limit: int = -1) -> list[str]:
        sql = "SELECT path FROM files WHERE rev > ? LIMIT ?"
        return [path for (path,) in self._ledger.rows(sql, rev, limit)]

    def usable(self, path: str) -> bytes | None:
        """The file's bytes, or its last good ones if it is damaged now."""
        sql = "SELECT iif(problem IS NULL, data, good) FROM files WHERE path = ?"
        data: bytes | None = self._ledger.value(sql, path)
        return data

    def usable_in(self, folder: str) -> list[tuple[str, bytes | None]]:
        sql = "SELECT path, iif(problem IS NULL, data, good) FROM files WHERE path > ? AND path < ?"
        return self._ledger.rows(sql, *_within(folder))

    def settings(self) -> Settings:
        """The last good settings, kept checked so that reading them needs no YAML parser."""
        return Settings.of(json.loads(self._ledger.get("settings") or "{}"))

    def problem(self, path: str) -> DshmemError | None:
        text = self._ledger.value("SELECT problem FROM files WHERE path = ?", path)
        return _load_problem(text).error if text else None

    def problems(self) -> list[Problem]:
        rows = self._ledger.rows(
            "SELECT problem FROM files WHERE problem IS NOT NULL ORDER BY path"
        )
        return [_load_problem(text) for (text,) in rows]

    def record(self, readings: Iterable[tuple[str, Reading]]) -> None:
        with self._ledger.transaction():
            rev = self.revision().number + 1
            for path, reading in readings:
                self._record(path, reading, rev)

    def _record(self, path: str, reading: Reading, rev: int) -> None:
        parsed: Parsed = None
        fault = reading.fault
        try:
            parsed = parse_file(path, reading.data, reading.modified)
        except DshmemError as error:
            fault = error
        stands_in = fault and kind_of(path) is not Kind.NOTES and fault != conflict_copy(path)
        good = self.usable(path) if stands_in else None
        if isinstance(parsed, Note) and parsed.unread_date:
            fault = unreadable("error.note_date", path=path, value=parsed.unread_date[:40])
        # A file that could not be read keeps its last copy, as the "before" of its next change.
        data = self.get(path).data if reading.fault else reading.data
        self._ledger.run(
            "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)",
            path,
            reading.signature,
            rev,
            fault and _dump_problem(path, fault),
            data,
            good,
        )
        if isinstance(parsed, Settings):
            self._ledger.put("settings", json.dumps(parsed.given))
        elif isinstance(parsed, Note):
            self.notes.put(parsed, len(data or b""))
        elif kind_of(path) is Kind.NOTES:
            self.notes.remove(path)
