"""Front matter as dsh-core-memory writes it and as people type it.

It is not YAML: a line splits at its first colon and the value is literal. Quotes and lists are
understood as well, and are written only where the literal form would read back differently.
"""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from dshmem.domain.text import trim, truth

_OPENING = re.compile(r"\s*---+[^\S\n]*\n")
_CLOSING = re.compile(r"^(?:[^\S\n]?---+|\.\.\.)[^\S\n]*$\n?", re.MULTILINE)
_FIELD = re.compile(r"(\s*+)([^\s#:：-][^:：]*+)[:：](.*)")
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"|\'(?:[^\']|\'\')*\'')
_LIST_ITEM = re.compile(rf"\s*({_QUOTED.pattern})\s*(?=[,，、;；]|$)|([^,，、;；]+)")
_BLOCK_MARKS = ("", ">", ">-", "|", "|-")
_BREAKS = re.compile("[\x00-\x1f\x85\u2028\u2029]")

Value = str | Sequence[str] | None


class _Field(NamedTuple):
    line: int
    value: str
    below: list[str]


class Document:
    """A markdown text with optional front matter. Edits return a new text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._lines: list[str] = []
        self._start = self._end = self._body_at = 0
        opening = _OPENING.match(text)
        closing = opening and _CLOSING.search(text, opening.end())
        if opening and closing:
            lines = text[opening.end() : closing.start()].split("\n")[:-1]
            if _are_fields(lines):
                self._lines = lines
                self._start, self._end, self._body_at = opening.end(), *closing.span()

    @cached_property
    def _fields(self) -> dict[str, _Field]:
        return _fields(self._lines)

    @property
    def body(self) -> str:
        return trim(self.text[self._body_at :])

    @property
    def front_matter(self) -> str:
        return "\n".join(self._lines)

    def get(self, key: str) -> str:
        field = self._fields.get(key)
        if field is None:
            return ""
        head = [] if field.value in _BLOCK_MARKS else [field.value]
        return _unquote(" ".join(head + [line.strip() for line in field.below]))

    def flag(self, key: str) -> bool | None:
        return truth(self.get(key))

    def items(self, key: str) -> tuple[str, ...]:
        field = self._fields.get(key)
        if field is None:
            return ()
        if not field.value:
            return _unique([_unquote(line.strip().removeprefix("-")) for line in field.below])
        return split_list(" ".join([field.value, *field.below]).strip())

    def nested(self, key: str) -> "Document":
        below = self._fields[key].below if key in self._fields else []
        return Document("\n".join(["---", *below, "---"]))

    def edited(self, fields: Mapping[str, Value], body: str | None = None) -> str:
        """Set fields (None drops one) and the body, leaving every other byte as it is."""
        lines: list[str | None] = list(self._lines)
        for key, value in fields.items():
            if value == (self.get(key) if isinstance(value, str) else self.items(key)) and value:
                continue
            line = None if value is None else f"{key}: {_spell(value)}"
            if field := self._fields.get(key):
                span = 1 + len(field.below)
                lines[field.line : field.line + span] = [line] + [None] * (span - 1)
            else:
                lines.append(line)
        head = "".join(f"{line}\n" for line in lines if line is not None)
        fence, rest = self.text[self._end : self._body_at], self.text[self._body_at :]
        if body and self.body:
            rest = rest.replace(self.body, body, 1)
        elif body not in (None, self.body):
            fence, rest = fence.rstrip("\n") + "\n", "\n" * bool(fence) + f"{body}\n"
        if not self._body_at:
            return f"---\n{head}---\n\n{rest}"
        return self.text[: self._start] + head + fence + rest


def _are_fields(lines: list[str]) -> bool:
    """Or else they are prose between two rules."""
    for line in lines:
        if line.strip() and not line.lstrip().startswith("#"):
            return bool(_FIELD.match(line))
    return not any(lines)


def _fields(lines: list[str]) -> dict[str, _Field]:
    fields: dict[str, _Field] = {}
    last, margin = None, 0
    for number, line in enumerate(lines):
        found = _FIELD.match(line)
        stripped = line.lstrip()
        if not stripped or stripped.startswith("#"):
            continue
        stands_alone = found and last and last.value not in _BLOCK_MARKS
        deeper = len(line) - len(stripped) > margin and not stands_alone
        if last and (deeper or stripped.startswith("- ")):
            # A blank or comment line in between belongs to the field too.
            last.below.extend([""] * (number - last.line - 1 - len(last.below)) + [line])
        elif found:
            margin = len(found[1])
            last = fields[found[2].strip().lower()] = _Field(number, found[3].strip(), [])
    return fields


def _unquote(value: str) -> str:
    value = value.strip()
    if not _QUOTED.fullmatch(value):
        return value
    if value[0] == "'":
        return value[1:-1].replace("''", "'")
    try:
        return str(json.loads(value)).encode().decode()
    except ValueError:
        return value[1:-1]


def split_list(value: str) -> tuple[str, ...]:
    if value.startswith("[") and value.endswith("]"):
        value = value[1:-1]
    elif value.startswith("#"):
        value = re.sub(r"(^|[\s,，、])#", ",", value)
    return _unique([_unquote(quoted or bare) for quoted, bare in _LIST_ITEM.findall(value)])


def _unique(items: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, items)))


def _spell(value: str | Sequence[str]) -> str:
    if isinstance(value, str):
        literal = value
        faithful = _unquote(value) == value and value not in _BLOCK_MARKS[1:]
    else:
        literal = ", ".join(value)
        faithful = split_list(literal) == tuple(value)
    if faithful and not _BREAKS.search(literal):
        return literal
    return json.dumps(value, ensure_ascii=False)
