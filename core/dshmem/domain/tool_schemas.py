"""The nine tools' arguments, as they are described to a model."""

from enum import StrEnum

from dshmem.domain.kinds import Scope, Track
from dshmem.domain.records import Preset
from dshmem.errors import Json
from dshmem.words import Say, knows


class Tool(StrEnum):
    MEMORY = "memory"
    CORE = "memory_core"
    WRITE = "memory_write"
    SEARCH = "memory_search"
    READ = "memory_read"
    LIST = "memory_list"
    DELETE = "memory_delete"
    RECALL = "memory_recall"
    PERSONA = "persona"


class EntryAction(StrEnum):
    ADD = "add"
    REPLACE = "replace"
    REMOVE = "remove"
    CONSOLIDATE = "consolidate"
    QUERY = "query"


class SectionAction(StrEnum):
    APPEND = "append"
    REPLACE = "replace"
    REMOVE = "remove"


class PersonaAction(StrEnum):
    GET = "get"
    SET = "set"
    CUSTOM = "custom"
    DISABLE = "disable"


_TEXT: Json = {"type": "string"}
_COUNT: Json = {"type": "integer"}
_SWITCH: Json = {"type": "boolean"}
_TEXTS: Json = {"type": "array", "items": _TEXT}


def _choice(choices: type[StrEnum]) -> Json:
    return {"type": "string", "enum": [choice.value for choice in choices]}


# A name that ends in `?` is optional.
ARGUMENTS: dict[Tool, dict[str, Json]] = {
    Tool.MEMORY: {
        "action": _choice(EntryAction),
        "track?": _choice(Track),
        "scope?": _choice(Scope),
        "text?": _TEXT,
        "match?": _TEXT,
        "matches?": _TEXTS,
        "tags?": _TEXTS,
        "limit?": _COUNT,
    },
    Tool.CORE: {
        "action": _choice(SectionAction),
        "section": _TEXT,
        "text?": _TEXT,
    },
    Tool.WRITE: {
        "title": _TEXT,
        "content": _TEXT,
        "tags?": _TEXTS,
        "hints?": _TEXT,
        "scope?": _choice(Scope),
        "id?": _TEXT,
    },
    Tool.SEARCH: {"query": _TEXT, "limit?": _COUNT, "allProjects?": _SWITCH},
    Tool.READ: {"id": _TEXT, "offset?": _COUNT, "allProjects?": _SWITCH},
    Tool.LIST: {"limit?": _COUNT, "tag?": _TEXT, "allProjects?": _SWITCH},
    Tool.DELETE: {"id": _TEXT, "allProjects?": _SWITCH},
    Tool.RECALL: {"query": _TEXT, "memoryLimit?": _COUNT, "historyLimit?": _COUNT},
    Tool.PERSONA: {
        "action": _choice(PersonaAction),
        "preset?": _choice(Preset),
        "text?": _TEXT,
    },
}
READ_ONLY = (Tool.SEARCH, Tool.READ, Tool.LIST, Tool.RECALL)


def only_reads(tool: str, arguments: Json) -> bool:
    return tool in READ_ONLY or arguments.get("action") in (EntryAction.QUERY, PersonaAction.GET)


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
        tools.append(
            {"name": tool.value, "description": say(f"tool.{tool}"), "parameters": parameters}
        )
    return tools
