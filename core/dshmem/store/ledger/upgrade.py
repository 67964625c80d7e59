"""From ledger format 1 to the current one.

The rows are copied into a ledger that has the current schema, so a new table, column or index
needs nothing here. What is derived from the files is not copied: they are all read again.
"""

import sqlite3
from collections.abc import Callable
from pathlib import Path

from dshmem.errors import newer_format
from dshmem.store.ledger.copies import UNCHECKED
from dshmem.store.ledger.database import read_only_uri

# A row's detail in the current spelling, given its action, its kind and its old detail.
Respell = Callable[[str, str, str], str]

_CARRIED = ("meta", "files", "audit", "changes", "marks", "recalls", "sessions")
_ADJUSTMENTS = (
    f"UPDATE files SET signature = {UNCHECKED} WHERE signature IS NOT NULL",
    "DELETE FROM meta WHERE key LIKE 'stamp:%'",
    "UPDATE audit SET detail = respell(action, kind, detail) WHERE detail != ''",
    # A proposal from dsh-memento is known by the end of its request's id.
    """INSERT OR IGNORE INTO marks (name, seq) SELECT 'proposal:' || substr(request, 5), seq
        FROM audit WHERE source = 'proposal' AND request != ''""",
    # With no language, a block is listed as before, and frozen anew at its session's next step.
    """UPDATE sessions SET state = json_object('language', '', 'facts', json_object(), 'place',
        json_object('workspace', json_extract(state, '$.view[0]'),
            'origin', json_extract(state, '$.view[1]'), 'preset', json_extract(state, '$.view[2]')))
        WHERE state IS NOT NULL""",
)


def fill_from_format_1(db: sqlite3.Connection, old: Path, respell: Respell) -> None:
    """`db` is a new, empty ledger. All or nothing; the old file is only read."""
    db.create_function("respell", 3, respell)
    db.execute("ATTACH ? AS old", (read_only_uri(old),))
    try:
        version = db.execute("PRAGMA old.user_version").fetchone()[0]
        if version > 1:
            raise newer_format(old, version, 1)
        if version:
            with db:
                db.execute("BEGIN")
                for table in _CARRIED:
                    _copy_table(db, table)
                for statement in _ADJUSTMENTS:
                    db.execute(statement)
    finally:
        db.execute("DETACH old")


def _copy_table(db: sqlite3.Connection, table: str) -> None:
    described = db.execute(f"SELECT * FROM old.{table} LIMIT 0").description
    columns = ", ".join(name for name, *_ in described)
    db.execute(f"INSERT INTO main.{table} ({columns}) SELECT {columns} FROM old.{table}")
