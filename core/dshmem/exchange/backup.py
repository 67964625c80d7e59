"""dshmem's own backup: every file of the store, byte for byte, in one JSON document."""

from pathlib import Path

from dshmem.domain import times
from dshmem.domain.delivery import RecallCount
from dshmem.domain.files import FOLDERS, TOP_FILES, is_memory_path
from dshmem.domain.import_formats import Format
from dshmem.domain.place import Place
from dshmem.errors import Json, newer_format
from dshmem.exchange.incoming import Incoming, IncomingFile
from dshmem.exchange.payloads import bad_payload
from dshmem.store.store import Store
from dshmem.system import disk

VERSION = 1


def read(payload: object, where: str, _place: Place) -> Incoming:
    if not isinstance(payload, dict) or payload.get("schema") != Format.BACKUP:
        raise bad_payload("error.import_shape", where, expected=f'"schema": "{Format.BACKUP}"')
    incoming, at = Incoming(budgeted=False), where
    try:
        if payload["version"] > VERSION:
            raise newer_format(Path(where), payload["version"], VERSION)
        for path, file in payload["files"].items():
            at = f"{where}: {path}"
            if not is_memory_path(path):
                raise bad_payload("error.backup_path", where, path=path)
            data = file.encode() if isinstance(file, str) else bytes.fromhex(file["hex"])
            incoming.items.append(IncomingFile(path, data))
        incoming.recalls = [
            RecallCount(str(key), int(count), last and int(last))
            for key, count, last in payload["recalls"]
        ]
    except (KeyError, TypeError, ValueError, AttributeError):
        raise bad_payload("error.import_shape", at, expected="version, files, recalls") from None
    return incoming


def _portable(data: bytes) -> str | Json:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return {"hex": data.hex()}


def write(store: Store) -> Json:
    files = {}
    names = (
        f"{folder}/{name}"
        for folder in FOLDERS
        for name in sorted(disk.names_in(store.root / folder))
    )
    with store.held_still():
        for path in filter(is_memory_path, (*TOP_FILES, *names)):
            reading = disk.read(store.root, path)
            if reading.fault:
                raise reading.fault
            if reading.data is not None:
                files[path] = _portable(reading.data)
    return {
        "schema": Format.BACKUP,
        "version": VERSION,
        "exportedAt": times.iso(times.now()),
        "files": files,
        "recalls": [[one.item_id, one.count, one.last] for one in store.recalls.all()],
    }
