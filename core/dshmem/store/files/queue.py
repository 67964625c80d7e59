"""Pending requests, a JSON file each, so that they outlive a damaged ledger."""

import json
import re
from pathlib import Path

from dshmem.errors import Json, unreadable
from dshmem.store.ledger.database import newer_format
from dshmem.system import disk

FORMAT = 1
_FILE = re.compile(r"([0-9a-f]+)\.json")


class Queue:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def file(self, request_id: str) -> Path:
        return self.folder / f"{request_id}.json"

    def ids(self) -> list[str]:
        return [found[1] for found in map(_FILE.fullmatch, disk.names_in(self.folder)) if found]

    def get(self, request_id: str) -> Json | None:
        file = self.file(request_id)
        try:
            record: Json = json.loads(file.read_bytes())
            if record["format"] > FORMAT:
                raise newer_format(file, record["format"], FORMAT)
        except FileNotFoundError:
            return None
        except (ValueError, KeyError, TypeError):
            raise unreadable("error.request_damaged", path=str(file)) from None
        return record

    def put(self, record: Json) -> None:
        data = json.dumps({"format": FORMAT, **record}, ensure_ascii=False).encode()
        disk.replace(self.file(record["id"]), data)

    def remove(self, request_id: str) -> None:
        disk.remove(self.file(request_id))
        disk.sync_folder(self.folder)
