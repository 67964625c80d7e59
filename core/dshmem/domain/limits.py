"""The stated limits, and the checks that every piece of incoming text passes."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import TypeVar

from dshmem.domain.text import line_feeds, one_line, trim
from dshmem.errors import invalid

MAX_TEXT_BYTES = 1_000_000
MAX_TITLE_CHARS = 300
MAX_HINT_CHARS = 500
MAX_TAGS = 16
MAX_TAG_CHARS = 32
MAX_MATCHES = 20
MAX_PENDING = 500
MAX_BATCH = 200_000
MAX_QUERY_CHARS = 1000
MAX_REASON_CHARS = 500

_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def checked_string(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise invalid("error.type", name=name, expected="string")
    if len(value) > MAX_TEXT_BYTES or len(value.encode(errors="replace")) > MAX_TEXT_BYTES:
        raise invalid("error.too_many_bytes", name=name, limit=MAX_TEXT_BYTES)
    if _NOT_TEXT.search(value):
        raise invalid("error.not_text", name=name)
    return value


def checked_text(value: object, name: str = "text", *, may_be_empty: bool = False) -> str:
    text = trim(line_feeds(checked_string("" if value is None else value, name)))
    if not (text or may_be_empty):
        raise invalid("error.empty", name=name)
    return text


def checked_title(value: object, name: str = "title") -> str:
    title = one_line(checked_text(value, name))
    if len(title) > MAX_TITLE_CHARS:
        raise invalid("error.too_long", name=name, size=len(title), limit=MAX_TITLE_CHARS)
    return title


def checked_hints(value: object) -> str:
    hints = one_line(checked_text(value, "hints", may_be_empty=True))
    if len(hints) > MAX_HINT_CHARS:
        raise invalid("error.too_long", name="hints", size=len(hints), limit=MAX_HINT_CHARS)
    return hints


def is_tag(tag: str) -> bool:
    return 0 < len(tag) <= MAX_TAG_CHARS and not _CONTROL.search(tag)


def checked_tags(value: object) -> tuple[str, ...]:
    if value is None:
        return ()
    if isinstance(value, str) or not isinstance(value, Sequence):
        raise invalid("error.type", name="tags", expected="array")
    tags = tuple(dict.fromkeys(checked_string(tag, "tags").strip() for tag in value))
    if len(tags) > MAX_TAGS:
        raise invalid("error.too_many", name="tags", count=len(tags), limit=MAX_TAGS)
    if not all(map(is_tag, tags)):
        raise invalid("error.tag", limit=MAX_TAG_CHARS)
    return tags


Choice = TypeVar("Choice", bound=StrEnum)


def checked_choice(choices: type[Choice], value: object, name: str) -> Choice:
    for choice in choices:
        if choice == value:
            return choice
    raise invalid("error.choice", name=name, value=str(value)[:40], known=", ".join(choices))
