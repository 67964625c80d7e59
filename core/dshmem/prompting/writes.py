"""The intent behind each writing call, from a tool or from another plugin."""

from collections.abc import Sequence

from dshmem.domain.intent import Action, Intent, set_persona
from dshmem.domain.kinds import Layer, Scope, Track
from dshmem.domain.limits import (
    MAX_MATCHES,
    checked_choice,
    checked_string,
    checked_tags,
    checked_text,
    checked_title,
)
from dshmem.domain.place import Place, preset_key
from dshmem.domain.records import Entry, Preset
from dshmem.domain.steps import (
    AddEntry,
    AddNote,
    AppendToSection,
    EditEntry,
    EditSection,
    Provenance,
    RemoveEntry,
    RemoveNote,
    RemoveSection,
    Step,
)
from dshmem.domain.text import fold, one_line
from dshmem.domain.tool_schemas import PersonaAction, SectionAction, Tool
from dshmem.errors import Json, ambiguous, invalid, not_found
from dshmem.store.contents import Contents
from dshmem.system.projects import default_scope, locate_recorded


def intent_for(contents: Contents, tool: Tool, arguments: Json, place: Place) -> Intent:
    match tool:
        case Tool.MEMORY:
            return entry_intent(contents, Action(arguments["action"]), arguments, place)
        case Tool.CORE:
            return Intent.of(_section_step(arguments))
        case Tool.WRITE:
            title = checked_title(arguments["title"])
            text = checked_text(arguments["content"], "content")
            tags = checked_tags([tag for tag in arguments.get("tags", ()) if tag.strip()])
            return Intent.of(AddNote(title, text, tags, _scope_of(arguments, place).home(place)))
        case Tool.DELETE:
            here = None if arguments.get("allProjects") else place
            return Intent.of(RemoveNote(contents.find_note(arguments["id"], here).id))
    return _persona_intent(arguments)


def _section_step(arguments: Json) -> Step:
    section = checked_title(arguments["section"], "section")
    match SectionAction(arguments["action"]):
        case SectionAction.APPEND:
            return AppendToSection(section, checked_text(arguments.get("text")))
        case SectionAction.REPLACE:
            return EditSection(section, checked_text(arguments.get("text")))
        case SectionAction.REMOVE:
            return RemoveSection(section)


def _persona_intent(arguments: Json) -> Intent:
    match PersonaAction(arguments["action"]):
        case PersonaAction.DISABLE:
            return set_persona(enabled=False)
        case PersonaAction.CUSTOM:
            text = checked_text(arguments.get("text"))
            return set_persona(enabled=True, preset=Preset.CUSTOM, custom=text)
    return set_persona(enabled=True, preset=Preset(checked_text(arguments.get("preset"), "preset")))


def entry_intent(contents: Contents, action: Action, given: Json, place: Place) -> Intent:
    if action == Action.ADD:
        return Intent.of(_addition(given, place))
    if action == Action.CONSOLIDATE:
        added, matches = _addition(given, place), given.get("matches")
        if not isinstance(matches, list) or not 0 < len(matches) <= MAX_MATCHES:
            raise invalid("error.matches", limit=MAX_MATCHES)
        removals = [RemoveEntry(_matched(contents, match, given, place).id) for match in matches]
        if len(set(removals)) < len(removals):
            raise invalid("error.same_match")
        return Intent(action, (*removals, added))
    if action == Action.REMOVE:
        return Intent.of(RemoveEntry(_matched(contents, given.get("match"), given, place).id))
    text, tags = checked_text(given.get("text")), checked_tags(given.get("tags")) or None
    return Intent.of(EditEntry(_matched(contents, given.get("match"), given, place).id, text, tags))


def seed_intent(entries: object, place: Place) -> Intent:
    if isinstance(entries, str) or not isinstance(entries, Sequence) or not entries:
        raise invalid("error.empty", name="entries")
    return Intent(Action.SEED, tuple(_addition(entry, place) for entry in entries))


def _place_of(given: Json, place: Place) -> Place:
    """A plugin may name another workspace or preset than its agent's."""
    if workspace := given.get("workspaceKey"):
        place = locate_recorded(checked_title(workspace, "workspaceKey"), place.preset)
    if given.get("agentKey") is not None:
        place = place.with_preset(preset_key(checked_string(given["agentKey"], "agentKey")))
    return place


def _scope_of(given: Json, place: Place) -> Scope:
    return checked_choice(Scope, given.get("scope") or default_scope(place), "scope")


def _layer_of(given: Json, place: Place) -> Layer:
    track = checked_choice(Track, given.get("track") or Track.USER, "track")
    return Layer.of(track, _scope_of(given, place))


def _addition(given: object, place: Place) -> AddEntry:
    if not isinstance(given, dict):
        raise invalid("error.type", name="entry", expected="object")
    place = _place_of(given, place)
    layer = _layer_of(given, place)
    source = checked_title(given["source"], "source") if given.get("source") else ""
    text, tags = checked_text(given.get("text")), checked_tags(given.get("tags"))
    return AddEntry(layer, layer.home(place), text, tags, Provenance(source))


def _matched(contents: Contents, match: object, given: Json, place: Place) -> Entry:
    layer, match = _layer_of(given, place), checked_text(match, "match")
    wanted = fold(one_line(match))
    visible = [e for e in contents.entries(_place_of(given, place)) if e.layer is layer]
    found = [entry for entry in visible if wanted in fold(one_line(entry.text))]
    if len(found) > 1:
        raise ambiguous(match, [one_line(entry.text, 200) for entry in found])
    if not found:
        raise not_found("error.no_match", track=layer.track, scope=layer.scope, match=match[:200])
    return found[0]
