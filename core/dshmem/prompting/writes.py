"""The intent behind each writing call, from a tool or from another plugin."""

from collections.abc import Sequence

from dshmem.errors import Json, invalid
from dshmem.gate.intent import Intent, Step, set_persona
from dshmem.gate.limits import (
    MAX_MATCHES,
    checked_string,
    checked_tags,
    checked_text,
    checked_title,
)
from dshmem.store.contents import Contents
from dshmem.store.formats.entries import WORKSPACE, Layer
from dshmem.store.formats.persona import CUSTOM
from dshmem.system.projects import Place, locate_recorded, preset_key


def intent_for(contents: Contents, tool: str, arguments: Json, place: Place) -> Intent:
    action = arguments.get("action", "")
    match tool:
        case "memory":
            return entry_intent(action, arguments, place)
        case "memory_core":
            text = None if action == "remove" else checked_text(arguments.get("text"))
            verb = "add" if action == "append" else action
            return Intent.of(
                Step("core", verb, checked_title(arguments["section"], "section"), text)
            )
        case "memory_write":
            title, text = (
                checked_title(arguments["title"]),
                checked_text(arguments["content"], "content"),
            )
            tags = checked_tags([tag for tag in arguments.get("tags", ()) if tag.strip()])
            return Intent.of(
                Step("notes", "add", "", text, title, tags, place=Place(place.workspace))
            )
        case "memory_delete":
            return Intent.of(Step("notes", "remove", contents.find_note(arguments["id"]).id))
    if action == "disable":
        return set_persona(enabled=False)
    if action == "custom":
        return set_persona(enabled=True, preset=CUSTOM, custom=checked_text(arguments.get("text")))
    return set_persona(enabled=True, preset=checked_text(arguments.get("preset"), "preset"))


def _step(verb: str, given: object, place: Place) -> Step:
    if not isinstance(given, dict):
        raise invalid("error.type", name="entry", expected="object")
    if workspace := given.get("workspaceKey"):
        place = locate_recorded(checked_title(workspace, "workspaceKey"), place.preset)
    if given.get("agentKey") is not None:
        place = place._replace(preset=preset_key(checked_string(given["agentKey"], "agentKey")))
    layer = Layer(given.get("track", "user"), given.get("scope", WORKSPACE))
    step = Step("entry", verb, layer=layer, place=layer.home(place))
    if verb != "add":
        step = step._replace(match=checked_text(given.get("match"), "match"))
    if verb != "remove":
        step = step._replace(
            text=checked_text(given.get("text")), tags=checked_tags(given.get("tags")) or None
        )
    if verb == "add" and given.get("source"):
        step = step._replace(extra={"source": checked_title(given["source"], "source")})
    return step


def entry_intent(action: str, given: Json, place: Place) -> Intent:
    if action != "consolidate":
        return Intent.of(_step(action, given, place))
    added, matches = _step("add", given, place), given.get("matches")
    if not isinstance(matches, list) or not 0 < len(matches) <= MAX_MATCHES:
        raise invalid("error.matches", limit=MAX_MATCHES)
    return Intent(action, [*(_step("remove", given | {"match": m}, place) for m in matches), added])


def seed_intent(entries: object, place: Place) -> Intent:
    if isinstance(entries, str) or not isinstance(entries, Sequence) or not entries:
        raise invalid("error.empty", name="entries")
    return Intent("seed", [_step("add", entry, place) for entry in entries])
