"""The nine tools' arguments, as sent to a model and as checked when it calls."""

from dshmem.errors import Json, invalid
from dshmem.gate.limits import checked_string
from dshmem.store.formats.entries import SCOPES, TRACKS
from dshmem.store.formats.persona import PRESETS
from dshmem.words import Say, knows

_TEXT: Json = {"type": "string"}
_COUNT: Json = {"type": "integer"}
_TEXTS: Json = {"type": "array", "items": _TEXT}


def _choice(*values: str) -> Json:
    return {"type": "string", "enum": list(values)}


# A name that ends in `?` is optional.
ARGUMENTS: dict[str, dict[str, Json]] = {
    "memory": {
        "action": _choice("add", "replace", "remove", "consolidate", "query"),
        "track?": _choice(*TRACKS),
        "scope?": _choice(*SCOPES),
        "text?": _TEXT,
        "match?": _TEXT,
        "matches?": _TEXTS,
        "tags?": _TEXTS,
        "limit?": _COUNT,
    },
    "memory_core": {
        "action": _choice("append", "replace", "remove"),
        "section": _TEXT,
        "text?": _TEXT,
    },
    "memory_write": {"title": _TEXT, "content": _TEXT, "tags?": _TEXTS},
    "memory_search": {"query": _TEXT, "limit?": _COUNT},
    "memory_read": {"id": _TEXT, "offset?": _COUNT},
    "memory_list": {"limit?": _COUNT, "tag?": _TEXT},
    "memory_delete": {"id": _TEXT},
    "memory_recall": {"query": _TEXT, "memoryLimit?": _COUNT, "historyLimit?": _COUNT},
    "persona": {
        "action": _choice("get", "set", "custom", "disable"),
        "preset?": _choice(*PRESETS),
        "text?": _TEXT,
    },
}
READ_ONLY = ("memory_search", "memory_read", "memory_list", "memory_recall")


def only_reads(tool: str, arguments: Json) -> bool:
    return tool in READ_ONLY or arguments.get("action") in ("query", "get")


def definitions(say: Say) -> list[Json]:
    tools = []
    for tool, arguments in ARGUMENTS.items():
        properties = {}
        for spelled, schema in arguments.items():
            name = spelled.rstrip("?")
            key = f"tool.{tool}.{name}"
            properties[name] = schema | ({"description": say(key)} if knows(key) else {})
        required = [name for name in arguments if not name.endswith("?")]
        parameters = {"type": "object", "properties": properties, "required": required}
        tools.append({"name": tool, "description": say(f"tool.{tool}"), "parameters": parameters})
    return tools


def checked(tool: str, arguments: object) -> Json:
    """The arguments, less those that are null."""
    if tool not in ARGUMENTS:
        raise invalid("error.choice", name="tool", value=tool[:40], known=", ".join(ARGUMENTS))
    if not isinstance(arguments, dict):
        raise invalid("error.type", name="arguments", expected="object")
    schemas = {name.rstrip("?"): schema for name, schema in ARGUMENTS[tool].items()}
    given = {name: value for name, value in arguments.items() if value is not None}
    for name in given.keys() - schemas.keys():
        raise invalid(
            "error.unknown_argument", name=str(name)[:40], tool=tool, known=", ".join(schemas)
        )
    for name in ARGUMENTS[tool]:
        if not name.endswith("?") and name not in given:
            raise invalid("error.empty", name=name)
    return {name: _checked(name, value, schemas[name]) for name, value in given.items()}


def _checked(name: str, value: object, schema: Json) -> object:
    kind = schema["type"]
    if kind == "string":
        text = checked_string(value, name)
        if text not in schema.get("enum", [text]):
            raise invalid(
                "error.choice", name=name, value=text[:40], known=", ".join(schema["enum"])
            )
        return text
    if kind == "array" and isinstance(value, list | tuple):
        return [checked_string(item, name) for item in value]
    whole = isinstance(value, int) or (isinstance(value, float) and value.is_integer())
    if (
        kind == "integer"
        and whole
        and isinstance(value, int | float)
        and not isinstance(value, bool)
    ):
        if value < 0:
            raise invalid("error.negative", name=name)
        return int(value)
    raise invalid("error.type", name=name, expected=kind)
