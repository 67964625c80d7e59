"""What is listed and searched of each note, kept so that no list has to parse a file."""

import json
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from dshmem.domain.place import Place
from dshmem.domain.records import Note, NoteInfo
from dshmem.domain.text import digest, fold, one_line
from dshmem.store.ledger.database import Ledger

_COLUMNS = "id, path, title, tags, created, updated, project, session, hints"
_INFO = f"SELECT {_COLUMNS} FROM notes"
_FOLDED = "created, path, title, tags, body, project"
_NEWEST_FIRST = "ORDER BY created DESC, path DESC"


@lru_cache(4096)
def _tags(text: str) -> tuple[str, ...]:
    return tuple(json.loads(text))


@lru_cache(4096)
def project_in(column: str) -> Place:
    return msgspec.json.decode(column, type=Place)


def _info(row: Sequence[Any]) -> NoteInfo:
    note_id, path, title, tags, created, updated, project, session, hints = row[:9]
    return NoteInfo(
        note_id, path, title, _tags(tags), created, updated, project_in(project), session, hints
    )


class Fingerprint(NamedTuple):
    """Enough to tell whether a note's content has changed, without its text."""

    path: str
    updated: int
    title: str
    hints: str
    text_digest: str
    tags: tuple[str, ...]


def folded_fields(
    title: str, tags: Sequence[str], hints: str, text: str
) -> tuple[bytes, bytes, bytes]:
    """As search compares them. Hints count like tags, and a space keeps them from being one."""
    labels = "\n".join(("", *tags, hints and f" {one_line(hints)}"))
    return fold(one_line(title)).encode(), fold(labels).encode(), fold(text).encode()


class NoteTable:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def put(self, note: Note, size: int) -> None:
        info = note.info
        project = msgspec.json.encode(info.place).decode()
        tags = json.dumps(info.tags, ensure_ascii=False)
        listed = (info.id, info.path, info.title, tags, info.created, info.updated, project)
        self._ledger.run(
            "INSERT OR REPLACE INTO notes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *listed,
            info.session,
            size,
            digest(note.text),
            info.hints,
        )
        self._ledger.run(
            "INSERT OR REPLACE INTO folded VALUES (?, ?, ?, ?, ?, ?)",
            info.path,
            info.created,
            *folded_fields(info.title, info.tags, info.hints, note.text),
            project,
        )

    def remove(self, path: str) -> None:
        self._ledger.run("DELETE FROM notes WHERE path = ?", path)
        self._ledger.run("DELETE FROM folded WHERE path = ?", path)

    def _select(self, clause: str, *values: object) -> list[NoteInfo]:
        return list(map(_info, self._ledger.rows(f"{_INFO} {clause}", *values)))

    def _project_columns(self) -> list[str]:
        """Hops along the index, so that it costs a step for each project and not for each note."""
        sql = """
            WITH RECURSIVE hop(project) AS (
                SELECT min(project) FROM notes UNION ALL
                SELECT (SELECT min(project) FROM notes WHERE project > hop.project)
                FROM hop WHERE project IS NOT NULL)
            SELECT project FROM hop WHERE project IS NOT NULL"""
        return [column for (column,) in self._ledger.rows(sql)]

    def projects(self) -> list[Place]:
        return list(map(project_in, self._project_columns()))

    def newest(self, limit: int = -1) -> list[NoteInfo]:
        return self._select(f"{_NEWEST_FIRST} LIMIT ?", limit)

    def newest_of(self, wanted: Callable[[Place], bool], limit: int = -1) -> list[NoteInfo]:
        """Of the projects that are wanted."""
        notes = []
        for column in self._project_columns():
            if wanted(project_in(column)):
                notes += self._select(f"WHERE project = ? {_NEWEST_FIRST} LIMIT ?", column, limit)
        notes.sort(key=lambda note: (note.created, note.path), reverse=True)
        return notes if limit < 0 else notes[:limit]

    def at(self, path: str) -> NoteInfo | None:
        return next(iter(self._select("WHERE path = ?", path)), None)

    def starting(self, prefix: str, limit: int = -1) -> list[NoteInfo]:
        """By id."""
        clause = "WHERE id >= ? AND id < ? ORDER BY id LIMIT ?"
        return self._select(clause, prefix, prefix + "\U0010ffff", limit)

    def with_text(self, text: str) -> list[NoteInfo]:
        return self._select("WHERE digest = ?", digest(text))

    def with_data(self, paths: Sequence[str]) -> list[tuple[NoteInfo, bytes]]:
        """In the order given, less any that has gone meanwhile."""
        sql = (
            f"SELECT {_COLUMNS}, data FROM (SELECT key AS place, value AS path FROM json_each(?))"
            " JOIN notes USING (path) JOIN files USING (path) ORDER BY place"
        )
        return [
            (_info(row), row[9])
            for row in self._ledger.rows(sql, json.dumps(paths, ensure_ascii=False))
        ]

    def fingerprints(self, paths: Sequence[str] | None = None) -> list[Fingerprint]:
        rows = self._columns_of(paths, "path, updated, title, hints, digest, tags")
        return [Fingerprint._make([*fields, _tags(tags)]) for *fields, tags in rows]

    def text_digests(self, paths: Sequence[str] | None = None) -> dict[str, str]:
        return dict(self._columns_of(paths, "path, digest"))

    def _columns_of(self, paths: Sequence[str] | None, columns: str) -> list[Any]:
        sql = f"SELECT {columns} FROM notes"
        if paths is None:
            return self._ledger.rows(sql)
        clause = "WHERE path IN (SELECT value FROM json_each(?))"
        return self._ledger.rows(f"{sql} {clause}", json.dumps(paths, ensure_ascii=False))

    def folded(self, path: str) -> list[Any]:
        return self._ledger.rows(f"SELECT {_FOLDED} FROM folded WHERE path = ?", path)

    def all_folded(self) -> list[Any]:
        """In batches, so that other threads get the connection in between."""
        sql = f"SELECT {_FOLDED}, rowid FROM folded WHERE rowid > ? ORDER BY rowid LIMIT 2000"
        rows: list[Any] = []
        while batch := self._ledger.rows(sql, rows[-1][-1] if rows else 0):
            rows += batch
        return rows
