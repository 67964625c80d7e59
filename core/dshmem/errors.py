"""The one error type: a stable code for programs, a sentence in either language for people."""

from typing import Any

from dshmem.words import say

Json = dict[str, Any]


class DshmemError(Exception):
    def __init__(self, code: str, key: str, /, **details: Any) -> None:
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


def invalid(key: str, /, **details: Any) -> DshmemError:
    return DshmemError("INVALID_INPUT", key, **details)


def unreadable(key: str, /, **details: Any) -> DshmemError:
    return DshmemError("STORE_CORRUPT", key, **details)


def not_found(key: str, /, **details: Any) -> DshmemError:
    return DshmemError("ENTRY_NOT_FOUND", key, **details)


def conflict(key: str, /, **details: Any) -> DshmemError:
    return DshmemError("CONFLICT", key, **details)


def from_os_error(error: OSError) -> DshmemError:
    cause = error.strerror or str(error)
    return DshmemError("STORE_IO", "error.io", path=error.filename or "", cause=cause)
