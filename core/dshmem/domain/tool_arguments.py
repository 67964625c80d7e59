"""Checks a tool's arguments, and understands the spellings that models commonly send."""

import json
import re
from contextlib import suppress

from dshmem.domain.frontmatter import split_list
from dshmem.domain.limits import checked_string
from dshmem.domain.text import truth
from dshmem.domain.tool_schemas import ARGUMENTS, Tool
from dshmem.errors import Json, invalid

_PROSE = ("text", "content")  # where a number is a mistake, and an empty string says something
_SPELLED_NULL = ("null", "None")


def checked_arguments(tool: Tool, arguments: object) -> Json:
    """The arguments in their declared types, less the optional ones that are null or empty."""
    arguments = {} if arguments in (None, "") else _unwrapped(arguments)
    if not isinstance(arguments, dict):
        raise invalid("error.type", name="arguments", expected="object")
    schemas = {name.rstrip("?"): schema for name, schema in ARGUMENTS[tool].items()}
    given = {
        name: value
        for name, value in arguments.items()
        if not _is_absent(name, value, schemas.get(name, {}))
    }
    for name in given.keys() - schemas.keys():
        known = ", ".join(schemas)
        raise invalid("error.unknown_argument", name=str(name)[:40], tool=tool, known=known)
    for name in ARGUMENTS[tool]:
        if not name.endswith("?") and name not in given:
            raise invalid("error.empty", name=name)
    return {name: _checked(name, value, schemas[name]) for name, value in given.items()}


def _is_absent(name: str, value: object, schema: Json) -> bool:
    if isinstance(value, str) and name not in _PROSE:
        is_free_text = schema.get("type") == "string" and "enum" not in schema
        return not value.strip() or (not is_free_text and value.strip() in _SPELLED_NULL)
    return value is None


def _unwrapped(value: object) -> object:
    """What a string spells in JSON, if it does."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _checked(name: str, value: object, schema: Json) -> object:
    if "enum" in schema:
        return _choice(name, value, schema["enum"])
    match schema["type"]:
        case "array":
            return _strings(name, value)
        case "integer":
            return _count(name, _unwrapped(value))
        case "boolean":
            return _switch(name, value)
    return _string(name, value)


def _string(name: str, value: object) -> str:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return checked_string(str(value) if is_number and name not in _PROSE else value, name)


def _choice(name: str, value: object, choices: list[str]) -> str:
    spelled = checked_string(value, name)
    choice = re.sub(r"[\s_]", "-", spelled.strip().lower())
    if choice not in choices:
        raise invalid("error.choice", name=name, value=spelled[:40], known=", ".join(choices))
    return choice


def _strings(name: str, value: object) -> list[str]:
    items = _unwrapped(value)
    if isinstance(items, list | tuple):
        strings = [_string(name, item) for item in items if item is not None]
        return [one for one in strings if one.strip()] if name == "tags" else strings
    if not isinstance(value, str):
        raise invalid("error.type", name=name, expected="array")
    text = checked_string(value, name)
    return list(split_list(text.strip())) if name == "tags" else [text]


def _count(name: str, value: object) -> int:
    whole = isinstance(value, int) or (isinstance(value, float) and value.is_integer())
    if not whole or not isinstance(value, int | float) or isinstance(value, bool):
        raise invalid("error.type", name=name, expected="integer")
    if value < 0:
        raise invalid("error.negative", name=name)
    return int(value)


def _switch(name: str, value: object) -> bool:
    answer = truth(str(value).strip())
    if answer is None:
        raise invalid("error.type", name=name, expected="boolean")
    return answer
