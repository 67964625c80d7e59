"""The one error type: a stable code for programs, a sentence in either language for people."""

import errno
import os
from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from dshmem.words import say

Json = dict[str, Any]


class Code(StrEnum):
    INVALID_INPUT = "INVALID_INPUT"
    BUDGET_EXCEEDED = "BUDGET_EXCEEDED"
    ENTRY_NOT_FOUND = "ENTRY_NOT_FOUND"
    AMBIGUOUS_MATCH = "AMBIGUOUS_MATCH"
    WRITE_DENIED = "WRITE_DENIED"
    WRITE_REQUIRES_AGENT = "WRITE_REQUIRES_AGENT"
    QUEUE_FULL = "QUEUE_FULL"
    PROPOSAL_NOT_FOUND = "PROPOSAL_NOT_FOUND"
    STALE_REQUEST = "STALE_REQUEST"
    CONFLICT = "CONFLICT"
    INVALID_CONFIG = "INVALID_CONFIG"
    STORE_CORRUPT = "STORE_CORRUPT"
    STORE_UNSUPPORTED_VERSION = "STORE_UNSUPPORTED_VERSION"
    STORE_IO = "STORE_IO"
    STORE_BUSY = "STORE_BUSY"
    STORE_MISSING = "STORE_MISSING"
    ADAPTER_NOT_FOUND = "ADAPTER_NOT_FOUND"
    ADAPTER_PAYLOAD = "ADAPTER_PAYLOAD"
    HOST_ERROR = "HOST_ERROR"
    MODEL_UNAVAILABLE = "MODEL_UNAVAILABLE"
    SYNC_FAILED = "SYNC_FAILED"


class DshmemError(Exception):
    def __init__(self, code: Code, key: str, /, **details: Any) -> None:
        super().__init__(code, key)
        self.code = code
        self.key = key
        self.details = details

    def message(self, language: str) -> str:
        return say(language, self.key, **self.details)

    def report(self, language: str) -> str:
        return f"{self.code}: {self.message(language)}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DshmemError) and vars(self) == vars(other)

    __hash__ = Exception.__hash__

    def __str__(self) -> str:
        return self.report("en")


class BusyError(DshmemError):
    """Another process holds the store's lock."""

    def __init__(self, seconds: float) -> None:
        super().__init__(Code.STORE_BUSY, "error.busy", seconds=seconds)


class StoreMissingError(DshmemError):
    """The store was here, and is not now."""

    def __init__(self, key: str, /, **details: Any) -> None:
        super().__init__(Code.STORE_MISSING, key, **details)


class AmbiguousFormatError(DshmemError):
    """What is to be imported could be in any of `formats`."""

    def __init__(self, where: object, formats: Sequence[str]) -> None:
        known = ", ".join(formats)
        super().__init__(
            Code.ADAPTER_PAYLOAD, "error.import_ambiguous", where=str(where), known=known
        )
        self.formats = formats


class CollisionError(DshmemError):
    """An edit cannot be merged into the text as it is now."""

    def __init__(self, current: str) -> None:
        super().__init__(Code.CONFLICT, "error.changed_meanwhile")
        self.current = current


def invalid(key: str, /, **details: Any) -> DshmemError:
    return DshmemError(Code.INVALID_INPUT, key, **details)


def unreadable(key: str, /, **details: Any) -> DshmemError:
    return DshmemError(Code.STORE_CORRUPT, key, **details)


def not_found(key: str, /, **details: Any) -> DshmemError:
    return DshmemError(Code.ENTRY_NOT_FOUND, key, **details)


def conflict(key: str, /, **details: Any) -> DshmemError:
    return DshmemError(Code.CONFLICT, key, **details)


def from_os_error(error: OSError, key: str = "") -> DshmemError:
    """`key` is for a failure after which it is not true that nothing was changed."""
    path, cause = str(error.filename or ""), error.strerror or str(error)
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        path, key = os.path.dirname(path) or path, key or "store.disk_full"
    return DshmemError(Code.STORE_IO, key or "error.io", path=path, cause=cause)


def ambiguous(match: str, sample: list[str]) -> DshmemError:
    listing = "\n".join(f"- {line}" for line in sample)
    details = {"match": match, "candidates": len(sample), "sample": sample, "listing": listing}
    return DshmemError(Code.AMBIGUOUS_MATCH, "error.ambiguous", **details)


def newer_format(path: object, found: object, known: int) -> DshmemError:
    return DshmemError(
        Code.STORE_UNSUPPORTED_VERSION,
        "error.newer_format",
        path=str(path),
        found=found,
        known=known,
    )
