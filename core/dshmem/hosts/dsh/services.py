"""`ctx.memory` and `ctx.memoryAdapters`, as dsh-memory-protocol v1 has them."""

from msgspec.structs import replace

from dshmem.domain.actor import Actor
from dshmem.domain.import_formats import Format
from dshmem.domain.intent import Action
from dshmem.domain.limits import checked_title
from dshmem.domain.outcome import Result, Status
from dshmem.domain.place import Place, preset_key
from dshmem.domain.tool_arguments import checked_arguments
from dshmem.domain.tool_schemas import EntryAction, Tool
from dshmem.errors import Code, DshmemError, Json, invalid
from dshmem.memory import Memory
from dshmem.words import Say

WRITES = (Action.ADD, Action.REPLACE, Action.REMOVE, Action.CONSOLIDATE, Action.SEED)
ADAPTER_IDS = (Format.CLAUDE, Format.HERMES, Format.MEM0, Format.MEMENTO_EXPORT)


def write(memory: Memory, action: str, given: object, actor: Actor) -> Result:
    if not actor.session:
        raise DshmemError(Code.WRITE_REQUIRES_AGENT, "error.no_agent")
    if action == Action.SEED:
        return memory.as_agent(actor).seed(given)
    if not isinstance(given, dict):
        raise invalid("error.type", name="input", expected="object")
    if given.get("source"):
        actor = replace(actor, label=checked_title(given["source"], "source"))
    return memory.as_agent(actor).write_entry(Action(action), given)


def value_of(action: str, result: Result) -> Json:
    removed, entries = result.data.get("removed", []), result.data.get("entries", [])
    if action == Action.SEED:
        return {"added": len(entries) if result.status is Status.SAVED else 0, "entries": entries}
    value = {"entry": next(iter(entries or removed), None), "usage": result.data.get("usage")}
    if action == Action.REPLACE:
        value["previous"] = next(iter(removed or entries), None)
    return value | ({"removed": removed} if action == Action.CONSOLIDATE else {})


def query(memory: Memory, params: Json, actor: Actor) -> Json:
    """Given a session, what it sees. Otherwise every entry, or every one of a preset."""
    options = params.get("options") or {}
    wanted = checked_arguments(
        Tool.MEMORY, {**(params.get("filter") or {}), "action": EntryAction.QUERY}
    )
    if isinstance(options.get("agentKey"), str):
        wanted["preset"] = preset_key(options["agentKey"])
    all_projects = not actor.session
    actor = replace(actor, session=str(options.get("sessionId") or actor.session))
    return memory.as_agent(actor).query(wanted, all_projects=all_projects).to_json()


def adapters(say: Say) -> list[Json]:
    return [
        {
            "id": name,
            "name": name,
            "description": say(f"common.format_{name}"),
            "version": "1.0.0",
            "importFormats": [name],
            "exportFormat": name,
        }
        for name in ADAPTER_IDS
    ]


def _known(name: str) -> str:
    from dshmem.memory.exchanging import unknown_format

    if name not in ADAPTER_IDS:
        raise unknown_format(name, ADAPTER_IDS)
    return name


def adapt(name: str, payload: object) -> Json:
    from dshmem.memory.exchanging import entries_in

    entries = []
    for item in entries_in(_known(name), payload):
        entry = {
            "track": item.layer.track,
            "scope": item.layer.scope,
            "text": item.text,
            "tags": item.tags,
            "source": name,
        }
        keys = {"workspaceKey": item.place.workspace, "agentKey": item.place.preset}
        entries.append(entry | {key: value for key, value in keys.items() if value})
    return {"entries": entries}


def export(name: str, entries: object) -> Json:
    from dshmem.memory.exchanging import ADAPTERS, read_entries

    read_entries(entries, _known(name), Place())  # names the entry that is malformed
    assert isinstance(entries, list)
    return {"plugin": name} | ADAPTERS[name](entries)
