"""What every format's reader returns, and the helpers that they share."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dshmem.domain import times
from dshmem.domain.text import decode, one_line
from dshmem.errors import DshmemError, Json
from dshmem.gate.intent import Actor, Step
from dshmem.gate.limits import MAX_TAG_CHARS, MAX_TAGS, is_tag
from dshmem.store.formats.entries import Layer
from dshmem.store.ledger.audit import Row
from dshmem.system.projects import Place

MAX_DATA_BYTES = 256_000_000
MAX_MARKDOWN_BYTES = 5_000_000
_LATEST_MOMENT = 10**14


@dataclass
class Found:
    steps: list[Step] = field(default_factory=list)
    recalls: list[tuple[str, int, int | None]] = field(default_factory=list)
    proposals: list[tuple[str, str, Actor]] = field(default_factory=list)  # id, text, proposer
    history: list[tuple[str, Row]] = field(default_factory=list)
    budgeted: bool = True


def bad_payload(key: str, where: object, /, **details: Any) -> DshmemError:
    return DshmemError("ADAPTER_PAYLOAD", key, where=str(where), **details)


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
        raise DshmemError("ADAPTER_PAYLOAD", error.key, **error.details) from None


def parse_json(text: str, where: object) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"{where}:{error.lineno}:{error.colno}"
        raise bad_payload("error.import_json", place, cause=error.msg) from None
    except (RecursionError, ValueError) as error:
        raise bad_payload("error.import_json", where, cause=str(error)[:80]) from None


def text_in(row: object, key: str, where: str) -> str:
    text = row.get(key) if isinstance(row, dict) else None
    if not isinstance(text, str) or not text.strip():
        raise bad_payload("error.import_field", where, field=key)
    return text


def markdown_in(payload: object, where: str) -> str:
    """Other plugins pass markdown bare, or as `{"text": ...}`."""
    return payload if isinstance(payload, str) else text_in(payload, "text", where)


def moment_in(value: object) -> int | None:
    moment = times.parse(value) if isinstance(value, str) else value
    return moment if isinstance(moment, int) and 0 < moment < _LATEST_MOMENT else None


def entry_step(
    layer: Layer, place: Place, text: str, labels: Iterable[object], **extra: Any
) -> Step:
    """Labels become tags. One that cannot be a tag joins the text, so that nothing is dropped."""
    names = list(dict.fromkeys(one_line(str(label)) for label in labels if label is not None))
    tags = [name for name in names if is_tag(name)][:MAX_TAGS]
    spilled = [name for name in names if name and name not in tags and name not in text]
    tags += [
        n[:MAX_TAG_CHARS].strip()
        for n in names
        if len(n) > MAX_TAG_CHARS and is_tag(n[:MAX_TAG_CHARS])
    ]
    return Step(
        "entry",
        "add",
        text="\n".join([*spilled, text]),
        tags=list(dict.fromkeys(tags))[:MAX_TAGS],
        layer=layer,
        place=layer.home(place),
        extra={key: value for key, value in extra.items() if value},
    )


def json_text(payload: Json) -> str:
    return json.dumps(payload, ensure_ascii=False, indent=2) + "\n"
