"""Pending requests, a JSON file each, so that they outlive a damaged ledger."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from dshmem.domain.files import Problem
from dshmem.domain.request import Request
from dshmem.errors import DshmemError, newer_format, unreadable
from dshmem.system import disk

FORMAT = 2
QUEUE = "queue"
_ID_FROM_INTENT = 4  # characters
# Marks a request that 0.1.0 named, whose id says nothing about its intent.
_CARRIED = ".carried"
_FILE = re.compile(r"([0-9a-f]+)\.json")


class _RequestFile(Struct):
    format: int
    request: msgspec.Raw = msgspec.Raw(b"null")  # read only once the format is known


class QueueReading(NamedTuple):
    requests: list[Request]  # oldest first
    problems: list[Problem]


def _ids_in(names: Iterable[str]) -> list[str]:
    return [found[1] for found in map(_FILE.fullmatch, names) if found]


class Queue:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.last_reading: QueueReading | None = None
        self._base = f"{folder}/"
        self._decoded: dict[tuple[str, tuple[int, ...]], Request] = {}

    def file(self, request_id: str) -> Path:
        return self.folder / f"{request_id}.json"

    def ids(self) -> list[str]:
        return _ids_in(disk.names_in(self.folder))

    def ids_starting(self, prefix: str) -> list[str]:
        if _FILE.fullmatch(f"{prefix}.json") and os.path.exists(self.file(prefix)):
            return [prefix]  # which spares listing a long queue
        return [request_id for request_id in self.ids() if request_id.startswith(prefix)]

    def get(self, request_id: str) -> Request | None:
        file = self.file(request_id)
        try:
            stored = msgspec.json.decode(file.read_bytes(), type=_RequestFile)
            if stored.format > FORMAT:
                raise newer_format(file, stored.format, FORMAT)
            return msgspec.json.decode(stored.request, type=Request)
        except FileNotFoundError:
            return None
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise unreadable("error.request_damaged", path=str(file)) from None

    def read_all(self) -> QueueReading:
        """A damaged one hides no other."""
        earlier, decoded, problems = self._decoded, {}, []
        for request_id in self.ids():
            key = request_id, self._version(request_id)
            try:
                if request := earlier.get(key) or self.get(request_id):
                    decoded[key] = request
            except DshmemError as error:
                problems.append(Problem(str(self.file(request_id)), error))
        self._decoded = decoded  # a TUI reads a long queue for each key
        reading = QueueReading(sorted(decoded.values(), key=attrgetter("created")), problems)
        self.last_reading = reading
        return reading

    def with_intent(self, prefix: str) -> list[Request]:
        """At least those whose intent's digest has that prefix."""
        names = set(disk.names_in(self.folder))
        ids = [one for one in _ids_in(names) if one.startswith(prefix) or one + _CARRIED in names]
        return self._readable(ids)

    def latest(self, count: int) -> list[Request]:
        """The last to be written. Only those are read."""
        ids = self.ids()
        if len(ids) > count:
            ids.sort(key=self._version)
        return self._readable(ids[-count:])

    def _readable(self, ids: Iterable[str]) -> list[Request]:
        requests: list[Request] = []
        for request_id in ids:
            with suppress(DshmemError):
                requests += filter(None, [self.get(request_id)])
        return requests

    def _version(self, request_id: str) -> tuple[int, ...]:
        """Begins with the time at which it was written."""
        try:
            status = os.stat(f"{self._base}{request_id}.json")
        except OSError:
            return ()
        return status.st_mtime_ns, status.st_ino, status.st_size

    def put(self, request: Request) -> None:
        data = msgspec.json.encode({"format": FORMAT, "request": request})
        if not request.id.startswith(request.intent.digest()[:_ID_FROM_INTENT]):
            disk.replace(self.folder / f"{request.id}{_CARRIED}", b"")
        disk.replace(self.file(request.id), data)

    def remove(self, request_id: str) -> None:
        disk.remove(self.file(request_id))
        disk.remove(self.folder / f"{request_id}{_CARRIED}")
        disk.sync_folder(self.folder)
