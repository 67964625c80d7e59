"""`ctx.memory` and `ctx.memoryAdapters`, as dsh-memory-protocol v1 has them."""

from dshmem.errors import DshmemError, Json, invalid
from dshmem.gate.intent import Actor
from dshmem.gate.limits import checked_title
from dshmem.memory import Memory
from dshmem.prompting.schemas import checked
from dshmem.prompting.tools import Result
from dshmem.prompting.writes import entry_intent, seed_intent
from dshmem.system.projects import Place, preset_key
from dshmem.words import Say

WRITES = ("add", "replace", "remove", "consolidate", "seed")
ADAPTER_IDS = ("claude-code-memory-md", "hermes-memory-md", "mem0", "memory-export-v1")


def write(memory: Memory, action: str, given: object, actor: Actor) -> Result:
    if not actor.session:
        raise DshmemError("WRITE_REQUIRES_AGENT", "error.no_agent")
    if action == "seed":
        return memory.submit(seed_intent(given, actor.place), actor)
    if not isinstance(given, dict):
        raise invalid("error.type", name="input", expected="object")
    if given.get("source"):
        actor = actor._replace(label=checked_title(given["source"], "source"))
    return memory.submit(entry_intent(action, given, actor.place), actor)


def value_of(action: str, result: Result) -> Json:
    removed, entries = result.data.get("removed", []), result.data.get("entries", [])
    if action == "seed":
        return {"added": len(entries), "entries": entries}
    value = {"entry": next(iter(entries or removed), None), "usage": result.data.get("usage")}
    if action == "replace":
        value["previous"] = next(iter(removed), None)
    return value | ({"removed": removed} if action == "consolidate" else {})


def query(memory: Memory, params: Json, actor: Actor) -> Json:
    """Given a session, what it sees. Otherwise every entry, or every one of a preset."""
    options = params.get("options") or {}
    wanted = checked("memory", {**(params.get("filter") or {}), "action": "query"})
    if isinstance(options.get("agentKey"), str):
        wanted["preset"] = preset_key(options["agentKey"])
    place = actor.place if actor.session else None
    actor = actor._replace(session=str(options.get("sessionId") or actor.session))
    return memory.query(wanted, actor, place).to_json()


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
    from dshmem.exchange.formats import unknown_format

    if name not in ADAPTER_IDS:
        raise unknown_format(name, ADAPTER_IDS)
    return name


def adapt(name: str, payload: object) -> Json:
    from dshmem.exchange.formats import entries_in

    entries = []
    for item in entries_in(_known(name), payload):
        track, scope = item.layer
        entry = {
            "track": track,
            "scope": scope,
            "text": item.text,
            "tags": item.tags,
            "source": name,
        }
        keys = {"workspaceKey": item.place.workspace, "agentKey": item.place.preset}
        entries.append(entry | {key: value for key, value in keys.items() if value})
    return {"entries": entries}


def export(name: str, entries: object) -> Json:
    from dshmem.exchange.exporting import ADAPTERS
    from dshmem.exchange.memento import read_entries

    read_entries(entries, _known(name), Place())  # names the entry that is malformed
    assert isinstance(entries, list)
    return {"plugin": name} | ADAPTERS[name](entries)
