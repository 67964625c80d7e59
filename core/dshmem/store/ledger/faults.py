"""What SQLite's errors mean."""

import errno
import os
import sqlite3
from pathlib import Path

_WRITE_FAILURES = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_READONLY,
)
_PROBE_BYTES = 65_536


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_corruption(error: sqlite3.Error) -> bool:
    damage = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
    return _code(error) in damage or "no such table" in str(error)


def is_write_failure(error: sqlite3.Error) -> bool:
    return _code(error) in _WRITE_FAILURES


def as_os_error(error: OSError | sqlite3.Error, ledger: Path) -> OSError:
    """SQLite mostly says just "disk I/O error", so a write beside the ledger finds the cause."""
    if isinstance(error, OSError):
        return error
    if _code(error) == sqlite3.SQLITE_FULL:
        return OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(ledger))
    if is_write_failure(error):
        from tempfile import TemporaryFile

        try:
            with TemporaryFile(dir=ledger.parent) as probe:
                probe.write(bytes(_PROBE_BYTES))
        except OSError as cause:
            return OSError(cause.errno, cause.strerror, str(ledger))
    return OSError(errno.EIO, str(error), str(ledger))
