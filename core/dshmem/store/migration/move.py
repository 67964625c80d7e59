"""Moves this machine's state out of the store folder.

Each part is durable in its new place before it leaves the old one, so a crash at any point is
finished by the next process. Everything here needs the store's lock, which 0.1.0 takes too.
"""

import json
import os
import shutil
import sqlite3
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec

from dshmem.domain.files import Change
from dshmem.store import marks
from dshmem.store.files.journal import put_back
from dshmem.store.files.lock import LOCK
from dshmem.store.files.queue import Queue
from dshmem.store.ledger.audit import Audit
from dshmem.store.ledger.database import LEDGER, Ledger, is_corruption
from dshmem.store.ledger.upgrade import copy_upgraded
from dshmem.store.migration.requests import read_request, read_side_effect
from dshmem.system import disk

_DAMAGE = (KeyError, TypeError, ValueError)


def move_ledger(root: Path, old: Path, ledger: Ledger) -> None:
    """A second old ledger, started by a 0.1.0 process that ran on, is not taken.

    What that process wrote is in the files, and so in this ledger as outside edits.
    """
    if not (old / LEDGER).exists() or ledger.file.exists():
        return
    staged = disk.staged_name(ledger.file)
    try:
        copy_upgraded(old / LEDGER, staged, partial(_side_effect, root))
    except sqlite3.DatabaseError as error:
        if not is_corruption(error):
            raise
        disk.write(staged, (old / LEDGER).read_bytes())  # to be set aside like any damaged one
    disk.sync_file(staged)
    os.replace(staged, ledger.file)
    disk.sync_folder(ledger.file.parent)


def _side_effect(root: Path, action: str, kind: str, detail: str) -> str:
    with suppress(*_DAMAGE):
        if side_effect := read_side_effect(root, action, kind, detail):
            return msgspec.json.encode(side_effect).decode()
    return ""


def move_the_rest(root: Path, old: Path, audit: Audit, queue: Queue) -> None:
    private = queue.folder.parent
    _settle_journal(root, old, audit, queue)
    for file in old.glob("queue/*.json"):
        _move_request(root, file, audit, queue)
    for pattern in ("drafts/*.json", "preferences.json", f"{LEDGER}.corrupt-*"):
        for file in old.glob(pattern):
            disk.replace(private / file.relative_to(old), file.read_bytes())
    for name in disk.names_in(old):
        if (old / name).is_dir():
            shutil.rmtree(old / name)
        elif name != LOCK:
            disk.remove(old / name)
    disk.sync_folder(old)


def _move_request(root: Path, file: Path, audit: Audit, queue: Queue) -> None:
    data = file.read_bytes()
    if any(not row.undone for row in audit.marked(marks.of_request(file.stem))):
        return None  # decided, with a crash before its file was removed
    try:
        record = json.loads(data)
        if record["format"] == 1:
            return queue.put(read_request(root, record))
    except _DAMAGE:
        pass
    return disk.replace(queue.file(file.stem), data)  # where `doctor` names it


def _settle_journal(root: Path, old: Path, audit: Audit, queue: Queue) -> None:
    """A change that a crash interrupted is finished if it has its audit row, and else reverted."""
    for file in old.glob("journal.*"):
        with suppress(*_DAMAGE):  # cut short, so nothing was staged yet
            record = json.loads(file.read_bytes())
            if audit.marked(record["name"]):
                for request in record["enqueue"]:
                    queue.put(read_request(root, request))
                for request_id in record["resolve"]:
                    disk.remove(old / "queue" / f"{request_id}.json")
            else:
                changes = [
                    Change(
                        path, *(None if side is None else side.encode("latin-1") for side in sides)
                    )
                    for path, *sides in record["changes"]
                ]
                put_back(root, changes)
        disk.remove(file)
