"""The intent behind each tool call that writes."""

from msgspec.structs import replace

from dshmem.domain.actor import Actor
from dshmem.domain.intent import Action, Intent, set_persona
from dshmem.domain.limits import checked_hints, checked_tags, checked_text, checked_title
from dshmem.domain.page import same_title
from dshmem.domain.place import Place
from dshmem.domain.records import Preset
from dshmem.domain.request import Request, Revision
from dshmem.domain.steps import (
    AddNote,
    AppendToSection,
    EditNote,
    EditSection,
    RemoveNote,
    RemoveSection,
)
from dshmem.domain.syncing import tags_after
from dshmem.domain.tool_schemas import PersonaAction, SectionAction, Tool
from dshmem.errors import Json
from dshmem.gate.admission import own_requests
from dshmem.gate.planners.sections import section_name
from dshmem.prompting.cut_page import check_seen_whole
from dshmem.prompting.entry_writes import EntryWrites, scope_of
from dshmem.store.store import Store


def compose_call(store: Store, tool: Tool, arguments: Json, actor: Actor) -> Intent | Revision:
    match tool:
        case Tool.MEMORY:
            return EntryWrites(store, actor, arguments).compose(Action(arguments["action"]))
        case Tool.CORE:
            return _section_write(store, arguments, actor)
        case Tool.WRITE:
            return _note_write(store, arguments, actor)
        case Tool.DELETE:
            return _note_removal(store, arguments, actor)
    return _persona_intent(arguments)


def _note_write(store: Store, arguments: Json, actor: Actor) -> Intent | Revision:
    title = checked_title(arguments["title"])
    text = checked_text(arguments["content"], "content")
    tags = checked_tags(arguments.get("tags"))
    place = scope_of(arguments, actor.place).home(actor.place)
    hints = checked_hints(arguments.get("hints"))
    reference = arguments.get("id", "").strip()
    if not reference:
        return Intent.of(AddNote(title, text, tags, place, hints=hints))
    for request in own_requests(store.queue, actor):
        if request.id == reference and isinstance(step := request.text_step, AddNote | EditNote):
            step = replace(step, title=title, text=text, tags=tags or step.tags)
            step = replace(step, hints=hints or step.hints)
            if isinstance(step, AddNote) and arguments.get("scope"):
                step = replace(step, place=place)
            return Revision((request,), Intent.of(step))
    # What is left out stays as it is.
    note = store.contents.find_note(reference, actor.place)
    if tags:  # only a person lets it travel again
        tags = tags_after(note.tags, tags)
    moves = arguments.get("scope") and (place == Place()) != (note.place == Place())
    return Intent.of(
        EditNote(
            note.id, text, title, tags or None, place=place if moves else None, hints=hints or None
        )
    )


def _note_removal(store: Store, arguments: Json, actor: Actor) -> Intent | Revision:
    """Until a note is approved, its request's id is the only one that the model has for it."""
    for request in own_requests(store.queue, actor):
        if request.id == arguments["id"].strip():
            return Revision((request,), None)
    here = None if arguments.get("allProjects") else actor.place
    return Intent.of(RemoveNote(store.contents.find_note(arguments["id"], here).id))


def _section_write(store: Store, arguments: Json, actor: Actor) -> Intent | Revision:
    action, name = SectionAction(arguments["action"]), section_name(arguments["section"])
    text = None if action is SectionAction.REMOVE else checked_text(arguments.get("text"))
    if text and action is SectionAction.APPEND:
        return Intent.of(AppendToSection(name, text))
    earlier = _requests_on(store, name, actor)
    intent: Intent | None = Intent.of(EditSection(name, text) if text else RemoveSection(name))
    if section := store.contents.page().find(name):
        check_seen_whole(store, section, actor)
    elif earlier:  # which were to create it
        intent = Intent.of(AppendToSection(name, text)) if text else None
    return Revision(earlier, intent)


def _requests_on(store: Store, name: str, actor: Actor) -> tuple[Request, ...]:
    """The session's own, which a new text for the whole section takes the place of."""
    return tuple(
        request
        for request in own_requests(store.queue, actor)
        if isinstance(
            step := request.intent.steps[0], AppendToSection | EditSection | RemoveSection
        )
        and same_title(step.section, name)
    )


def _persona_intent(arguments: Json) -> Intent:
    match PersonaAction(arguments["action"]):
        case PersonaAction.DISABLE:
            return set_persona(enabled=False)
        case PersonaAction.CUSTOM:
            text = checked_text(arguments.get("text"))
            return set_persona(enabled=True, preset=Preset.CUSTOM, custom=text)
    return set_persona(enabled=True, preset=Preset(checked_text(arguments.get("preset"), "preset")))
