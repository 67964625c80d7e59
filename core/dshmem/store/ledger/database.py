"""The SQLite database: opening it, its schema, and transactions."""

import os
import re
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any

from dshmem.domain import times
from dshmem.errors import newer_format
from dshmem.store.ledger.faults import is_corruption
from dshmem.system import disk

FORMAT = 2
LEDGER = "ledger.db"
SIDE_FILES = ("", "-wal", "-shm")
SET_ASIDE = "set-aside"  # the key under which a new ledger names the damaged one before it

_SETTINGS = """
PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;
PRAGMA temp_store = MEMORY;
"""

_SCHEMA = f"""
BEGIN;
CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- The last seen copy of each file. A file that is gone keeps a row with no signature, and `rev`
-- grows with every change, so that other processes can catch up.
CREATE TABLE files (
    path TEXT NOT NULL UNIQUE, signature INTEGER, rev INTEGER NOT NULL,
    problem TEXT, data BLOB, good BLOB);
CREATE INDEX files_signature ON files (path, signature);
CREATE INDEX files_rev ON files (rev, path);
CREATE INDEX files_problem ON files (path) WHERE problem IS NOT NULL;

CREATE TABLE notes (
    id TEXT, path TEXT NOT NULL UNIQUE, title TEXT, tags TEXT, created INTEGER, updated INTEGER,
    project TEXT, session TEXT, size INTEGER, digest TEXT, hints TEXT);
CREATE INDEX notes_id ON notes (id);
CREATE INDEX notes_created ON notes (created, path);
CREATE INDEX notes_project ON notes (project, created, path);
CREATE INDEX notes_digest ON notes (digest);
CREATE TABLE folded (
    path TEXT NOT NULL UNIQUE, created INTEGER, title BLOB, tags BLOB, body BLOB, project TEXT);

CREATE TABLE audit (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, ts INTEGER, action TEXT, kind TEXT, outcome TEXT,
    source TEXT, session TEXT, workspace TEXT, track TEXT, scope TEXT, item TEXT, files INTEGER,
    request TEXT, via TEXT, gesture TEXT, unreviewed INTEGER, undone INTEGER, reason TEXT,
    text TEXT, detail TEXT, message TEXT DEFAULT '');
CREATE INDEX audit_ts ON audit (ts);
CREATE INDEX audit_kind ON audit (kind);
CREATE INDEX audit_session ON audit (session);
CREATE INDEX audit_writes ON audit (seq) WHERE kind != 'read';
CREATE INDEX audit_gesture ON audit (seq) WHERE gesture != '' AND undone = 0;
CREATE INDEX audit_unreviewed ON audit (seq) WHERE unreviewed = 1;
CREATE TABLE changes (seq INTEGER, path TEXT, before BLOB, after BLOB);
CREATE INDEX changes_seq ON changes (seq);
CREATE INDEX changes_path ON changes (path, seq);

-- Names under which an audit row is found again: a call id, a request id, a session to tell.
CREATE TABLE marks (name TEXT, seq INTEGER, PRIMARY KEY (name, seq)) WITHOUT ROWID;
CREATE TABLE recalls (id TEXT PRIMARY KEY, count INTEGER, last INTEGER) WITHOUT ROWID;
CREATE TABLE sessions (
    id TEXT PRIMARY KEY, ts INTEGER, since INTEGER, told INTEGER, block TEXT, state TEXT);
CREATE TABLE session_names (
    id TEXT PRIMARY KEY, ts INTEGER, agent TEXT, title TEXT, title_digest TEXT) WITHOUT ROWID;
CREATE TABLE messages (id TEXT PRIMARY KEY, session TEXT, ts REAL, kept INTEGER, text TEXT);
CREATE INDEX messages_session ON messages (session, ts);
CREATE INDEX messages_passing ON messages (ts) WHERE kept = 0;
PRAGMA user_version = {FORMAT};
COMMIT;
"""


def uri_of(file: PurePath) -> str:
    """SQLite takes no host in a URI, so the server of a UNC path has to be part of the path."""
    return re.sub("^file://(?!/)", "file:////", file.as_uri())


def read_only_uri(file: Path) -> str:
    """With no log to read, nothing has to be made beside the file, which may not be possible."""
    log = Path(f"{file}-wal")
    logged = log.exists() and log.stat().st_size
    return uri_of(file) + ("?mode=ro" if logged else "?immutable=1")


def connect(target: str) -> sqlite3.Connection:
    return sqlite3.connect(
        target, timeout=30, isolation_level=None, check_same_thread=False, uri=True
    )


def new_database(file: Path | None) -> sqlite3.Connection:
    """With the schema and no rows. Without a file, it is in memory."""
    if file:
        os.close(os.open(file, os.O_CREAT | os.O_RDWR, 0o600))
    db = connect(uri_of(file) if file else ":memory:")
    try:
        db.execute("PRAGMA journal_mode = WAL")
        db.executescript(_SETTINGS + _SCHEMA)
    except BaseException:
        db.close()
        raise
    return db


def aside_name(file: Path, moment: int) -> Path:
    return file.with_name(f"{file.name}.corrupt-{times.local(moment, '%Y%m%d-%H%M%S')}")


class Ledger:
    """One connection, shared by threads. Opened only to read, its writes go to a copy in memory."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.generation = 0
        self._guard = threading.RLock()
        self._db = connect(":memory:")
        self._identity: tuple[int, int] | None = None
        self._borrowed = False

    def replaced(self) -> bool:
        """Whether the file on disk is no longer the one that is open."""
        return not self.generation or self._identity != self._identity_on_disk()

    def _identity_on_disk(self) -> tuple[int, int] | None:
        try:
            status = os.stat(self.file)
        except OSError:
            return None
        return status.st_dev, status.st_ino

    def open(self, *, writable: bool) -> bool:
        """Open the file. False if there is no ledger in it yet."""
        if self._identity_on_disk() is None:
            return False
        db = connect(f"{uri_of(self.file)}?mode=rw" if writable else read_only_uri(self.file))
        try:
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT:
                raise newer_format(self.file, version, FORMAT)
        except BaseException:
            db.close()
            raise
        if version:
            self._adopt(db, borrowed=not writable)
        else:
            db.close()
        return bool(version)

    def create(self, *, in_memory: bool) -> None:
        self._adopt(new_database(None if in_memory else self.file), borrowed=False)

    def _adopt(self, db: sqlite3.Connection, *, borrowed: bool) -> None:
        db.executescript(_SETTINGS)
        with self._guard:
            self._db.close()
            self._db, self._borrowed = db, borrowed
            self._identity = self._identity_on_disk()
            self.generation += 1

    def is_damaged(self) -> bool:
        """Asks the file on disk, which another process may have replaced already."""
        try:
            with closing(connect(uri_of(self.file))) as db:
                for table in re.findall(r"CREATE TABLE (\w+)", _SCHEMA):
                    db.execute(f"SELECT 1 FROM {table} LIMIT 1")
                return bool(db.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok")
        except sqlite3.DatabaseError as error:
            return is_corruption(error)

    def set_aside(self, moment: int) -> Path:
        """Move a damaged ledger out of the way, keeping it for the person."""
        aside = aside_name(self.file, moment)
        with self._guard:
            self._db.close()
            for side in SIDE_FILES:
                with suppress(FileNotFoundError):
                    disk.rename(Path(f"{self.file}{side}"), Path(f"{aside}{side}"))
            self.create(in_memory=False)
        return aside

    def close(self) -> None:
        with self._guard:
            self._db.close()

    @contextmanager
    def database(self) -> Iterator[sqlite3.Connection]:
        with self._guard:
            yield self._db

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._guard:
            if self._db.in_transaction:
                yield
                return
            if self._borrowed:
                copy = connect(":memory:")
                self._db.backup(copy)
                self._db.close()
                self._db, self._borrowed = copy, False
            self._db.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._db.commit()
            except BaseException:
                self._db.rollback()
                raise

    def run(self, sql: str, *values: object) -> int:
        """Write, and return the id of the last row inserted."""
        with self.transaction():
            return self._db.execute(sql, values).lastrowid or 0

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction():
            self._db.executemany(sql, rows)

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._guard:
            return self._db.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def get(self, key: str) -> Any:
        return self.value("SELECT value FROM meta WHERE key = ?", key)

    def put(self, key: str, value: object) -> None:
        self.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)

    def bump(self, key: str) -> int:
        with self.transaction():
            value = int(self.get(key) or 0) + 1
            self.put(key, value)
        return value

    def purge(self) -> bool:
        """Rewrite the file so that no free page or log holds erased text."""
        with self._guard:
            self._db.execute("VACUUM")
            return self.empty_log()

    def empty_log(self) -> bool:
        """False if another process is still reading it."""
        with self._guard:
            return not self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
