"""Pending requests, a JSON file each, so that they outlive a damaged ledger."""

import os
import re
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


class _Version(NamedTuple):
    request_id: str
    inode: int
    written_at: int
    size: int


class QueueReading(NamedTuple):
    requests: list[Request]  # oldest first
    problems: list[Problem]


class Queue:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._decoded: dict[_Version, Request] = {}

    def file(self, request_id: str) -> Path:
        return self.folder / f"{request_id}.json"

    def ids(self) -> list[str]:
        return [found[1] for found in map(_FILE.fullmatch, disk.names_in(self.folder)) if found]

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

    def read_all(self, prefix: str = "") -> QueueReading:
        """At least those whose intent's digest has that prefix. A damaged one hides no other."""
        names = set(disk.names_in(self.folder)) if prefix else set()
        ids = [one for one in self.ids() if one.startswith(prefix) or one + _CARRIED in names]
        decoded, problems = {}, []
        for version in map(self._version, ids):
            try:
                if request := self._decoded.get(version) or self.get(version.request_id):
                    decoded[version] = request
            except DshmemError as error:
                problems.append(Problem(str(self.file(version.request_id)), error))
        if not prefix:
            self._decoded = decoded  # a TUI reads a long queue several times for each key
        return QueueReading(sorted(decoded.values(), key=attrgetter("created")), problems)

    def latest(self, count: int) -> list[Request]:
        """The last to be written, less any that is damaged. Only those are read."""
        ids = self.ids()
        if len(ids) > count:
            ids.sort(key=lambda request_id: self._version(request_id).written_at)
        requests: list[Request] = []
        for request_id in ids[-count:]:
            with suppress(DshmemError):
                requests += filter(None, [self.get(request_id)])
        return requests

    def _version(self, request_id: str) -> _Version:
        try:
            status = os.stat(f"{self.folder}/{request_id}.json")
        except OSError:
            return _Version(request_id, 0, 0, 0)
        return _Version(request_id, status.st_ino, status.st_mtime_ns, status.st_size)

    def put(self, request: Request) -> None:
        data = msgspec.json.encode({"format": FORMAT, "request": request})
        if not request.id.startswith(request.intent.digest()[:_ID_FROM_INTENT]):
            disk.replace(self.folder / f"{request.id}{_CARRIED}", b"")
        disk.replace(self.file(request.id), data)

    def remove(self, request_id: str) -> None:
        disk.remove(self.file(request_id))
        disk.remove(self.folder / f"{request_id}{_CARRIED}")
        disk.sync_folder(self.folder)
