"""Reading a file to import and the values in it, with errors that name the place."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dshmem.domain import times
from dshmem.domain.text import decode, line_feeds
from dshmem.errors import Code, DshmemError, Json

MAX_DATA_BYTES = 256_000_000
MAX_MARKDOWN_BYTES = 5_000_000
_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_LATEST_MOMENT = 10**14
_EPOCH_SECONDS = range(10**9, 10**10)


def bad_payload(key: str, where: object, /, **details: Any) -> DshmemError:
    return DshmemError(Code.ADAPTER_PAYLOAD, key, where=str(where), **details)


def check_size(file: Path, limit: int) -> None:
    if not file.is_file():
        raise bad_payload("error.import_missing", file)
    if file.stat().st_size > limit:
        raise bad_payload("error.import_size", file, limit=limit)


def read_text(file: Path, limit: int = MAX_MARKDOWN_BYTES) -> str:
    check_size(file, limit)
    try:
        return decode(file.read_bytes(), str(file))
    except DshmemError as error:
        raise DshmemError(Code.ADAPTER_PAYLOAD, error.key, **error.details) from None


@contextmanager
def _naming_the_fault(where: object) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        place = f"{where}:{error.lineno}:{error.colno}"
        raise bad_payload("error.import_json", place, cause=error.msg) from None
    except (RecursionError, ValueError) as error:
        raise bad_payload("error.import_json", where, cause=str(error)[:80]) from None


def parse_json(text: str, where: object) -> Any:
    with _naming_the_fault(where):
        return json.loads(text)


def json_values(text: str, where: object) -> Iterator[tuple[int, Any]]:
    """The values of JSON Lines, each with its line. One may also span lines, or share one."""
    decoder, line, counted, end = json.JSONDecoder(), 1, 0, 0
    while start := _NOT_SPACE.search(text, end):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        with _naming_the_fault(where):
            value, end = decoder.raw_decode(text, start.start())
        yield line, value


def text_in(row: object, key: str, where: str) -> str:
    text = row.get(key) if isinstance(row, dict) else None
    if not isinstance(text, str) or not text.strip():
        raise bad_payload("error.import_field", where, field=key)
    return text


def markdown_in(payload: object, where: str) -> str:
    """Other plugins pass markdown bare, or as `{"text": ...}`."""
    return line_feeds(payload if isinstance(payload, str) else text_in(payload, "text", where))


def moment_in(value: object) -> int | None:
    """A date as text, or a count of seconds or milliseconds."""
    moment = times.parse(value) if isinstance(value, str) else value
    if isinstance(value, int) and value in _EPOCH_SECONDS:
        moment = value * 1000
    return moment if isinstance(moment, int) and 0 < moment < _LATEST_MOMENT else None


def json_text(payload: Json) -> str:
    return json.dumps(payload, ensure_ascii=False, indent=2) + "\n"
