"""Moves the ledger out of the store folder."""

import os
import sqlite3
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import msgspec

from dshmem.store.folder import StoreFolder
from dshmem.store.ledger.database import (
    LEDGER,
    SET_ASIDE,
    SIDE_FILES,
    Ledger,
    aside_name,
    new_database,
)
from dshmem.store.ledger.faults import is_corruption
from dshmem.store.ledger.upgrade import fill_from_format_1
from dshmem.store.migration.requests import DAMAGE, OldRequests
from dshmem.system import disk


def move_ledger(folder: StoreFolder, new: Path) -> None:
    """A second old ledger, started by a 0.1.0 process that ran on, is not taken.

    What that process wrote is in the files, and so in this ledger as outside edits.
    """
    old, staged = folder.lock_folder / LEDGER, disk.staged_name(new)
    if new.exists() or not old.exists():
        return
    os.chmod(folder.private, disk.mode_of(folder.private) & 0o700)
    _remove_database(new)
    _remove_database(staged)
    try:
        with closing(new_database(staged)) as db:
            db.execute("PRAGMA journal_mode = MEMORY")  # half the writing, and half the room
            try:
                _fill(folder, db)
            except sqlite3.DatabaseError as error:
                if not is_corruption(error):
                    raise
                aside = _copy_aside(old, new)
                db.execute("INSERT INTO meta VALUES (?, ?)", (SET_ASIDE, aside.name))
            db.execute("PRAGMA journal_mode = WAL")
        disk.sync_file(staged)
        disk.sync_folder(new.parent)
        disk.rename(staged, new)
    finally:
        _remove_database(staged)
    disk.sync_folder(new.parent)


def read_in_place(folder: StoreFolder, in_memory: Ledger) -> None:
    """For a home that cannot be written."""
    with suppress(sqlite3.DatabaseError), in_memory.database() as db:
        _fill(folder, db)


def _fill(folder: StoreFolder, db: sqlite3.Connection) -> None:
    respell = partial(_respell, OldRequests(folder.root))
    fill_from_format_1(db, folder.lock_folder / LEDGER, respell)


def _respell(requests: OldRequests, action: str, kind: str, detail: str) -> str:
    with suppress(*DAMAGE):
        if side_effect := requests.side_effect(action, kind, detail):
            return msgspec.json.encode(side_effect).decode()
    return ""


def _copy_aside(old: Path, new: Path) -> Path:
    """Named by the old file's time, so that a second try makes no second copy."""
    aside = aside_name(new, old.stat().st_mtime_ns // 1_000_000)
    for side in SIDE_FILES:
        with suppress(FileNotFoundError):
            disk.replace(Path(f"{aside}{side}"), Path(f"{old}{side}").read_bytes())
    return aside


def _remove_database(file: Path) -> None:
    for side in ("-journal", *SIDE_FILES):
        disk.remove(Path(f"{file}{side}"))
