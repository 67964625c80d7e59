"""Moves the queue and the drafts out of the store folder, once the ledger is in its new place."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from dshmem.domain import times
from dshmem.domain.files import Change
from dshmem.domain.request import Request
from dshmem.errors import unreadable
from dshmem.store import marks
from dshmem.store.files.journal import put_back
from dshmem.store.files.lock import LOCK
from dshmem.store.files.queue import QUEUE, Queue
from dshmem.store.folder import StoreFolder
from dshmem.store.ledger.audit import Audit
from dshmem.store.ledger.database import LEDGER
from dshmem.store.migration.requests import DAMAGE, OldRequests
from dshmem.system import disk


def move_files(folder: StoreFolder, audit: Audit, queue: Queue) -> None:
    old = folder.lock_folder
    move_requests(folder, audit, queue)
    for pattern in ("drafts/*.json", "preferences.json", f"{LEDGER}.corrupt-*"):
        for file in list(old.glob(pattern)):
            disk.replace(folder.private / file.relative_to(old), file.read_bytes())
            disk.remove(file)
    kept = {LOCK, QUEUE} if Queue(old / QUEUE).ids() else {LOCK}
    for name in sorted(set(disk.names_in(old)) - kept):
        # Windows does not let go of what a running 0.1.0 has open. The next process tries again.
        with suppress(PermissionError):
            if (old / name).is_dir():
                shutil.rmtree(old / name)
            else:
                disk.remove(old / name)
    disk.sync_folder(old)


def move_requests(folder: StoreFolder, audit: Audit, queue: Queue) -> None:
    old_queue, requests = Queue(folder.lock_folder / QUEUE), OldRequests(folder.root)
    for file in list(folder.lock_folder.glob("journal.*")):
        _settle_journal(folder.root, file, audit, old_queue)
    for request_id in old_queue.ids():
        data = old_queue.file(request_id).read_bytes()
        # It may have been decided, with a crash before its file was removed.
        if all(row.undone for row in audit.marked(marks.of_request(request_id))):
            try:
                record = json.loads(data)
                if record["waiting_until"] > times.now():
                    continue  # a 0.1.0 process waits on this file for the answer
                queue.put(requests.request(record))
            except DAMAGE:
                disk.replace(queue.file(request_id), data)  # where `doctor` names it
        old_queue.remove(request_id)


def _settle_journal(root: Path, file: Path, audit: Audit, old_queue: Queue) -> None:
    """A change that a crash interrupted is finished if it has its audit row, and else reverted."""
    with suppress(*DAMAGE):  # cut short, so nothing was staged yet
        record = json.loads(file.read_bytes())
        if audit.marked(record["name"]):
            for request in record["enqueue"]:
                disk.replace(old_queue.file(request["id"]), json.dumps(request).encode())
            for request_id in record["resolve"]:
                old_queue.remove(request_id)
        else:
            changes = [Change(path, *map(_bytes, sides)) for path, *sides in record["changes"]]
            put_back(root, changes)
    disk.remove(file)


def _bytes(side: str | None) -> bytes | None:
    return None if side is None else side.encode("latin-1")


class UnmovedQueue(Queue):
    """For reading a home that cannot be written: the requests in both places."""

    def __init__(self, folder: StoreFolder) -> None:
        super().__init__(folder.private / QUEUE)
        self._old, self._requests = Queue(folder.lock_folder / QUEUE), OldRequests(folder.root)

    def ids(self) -> list[str]:
        return list(dict.fromkeys([*super().ids(), *self._old.ids()]))

    def get(self, request_id: str) -> Request | None:
        file = self._old.file(request_id)
        try:
            return self._requests.request(json.loads(file.read_bytes()))
        except FileNotFoundError:
            return super().get(request_id)
        except DAMAGE:
            raise unreadable("error.request_damaged", path=str(file)) from None
