"""The block that a model is given: core page, entries, persona, newest notes and usage policy."""

from typing import NamedTuple

from dshmem.domain import times
from dshmem.domain.page import Page
from dshmem.domain.text import one_line
from dshmem.exchange.fragments import texts_for_model
from dshmem.store.formats.entries import LAYERS
from dshmem.store.formats.notes import NoteInfo
from dshmem.store.items import of_page
from dshmem.store.store import Store
from dshmem.system.projects import Place, project_name
from dshmem.words import Say

NEWEST_NOTES = 12

# What a block says, as {key: [where, text]}, for telling a session what has changed since.
Facts = dict[str, list[str]]


class Block(NamedTuple):
    parts: dict[str, str]
    facts: Facts

    @property
    def text(self) -> str:
        return "\n\n".join(self.parts.values())


def indented(text: str) -> str:
    return text.replace("\n", "\n  ")


def note_line(note: NoteInfo, place: Place, say: Say, *, dated: bool = False) -> str:
    parts = [
        f"- [{note.id}] {one_line(note.title, 120)}",
        *(f"#{one_line(tag, 32)}" for tag in note.tags[:16]),
    ]
    if dated:
        parts.append(f"({times.local(note.created)})")
    if note.workspace and not place.same_project(Place(note.workspace)):
        parts.append(say("model.from_project", name=project_name(note.workspace)))
    return " ".join(parts)


def injected_page(store: Store) -> tuple[str, bool]:
    """The page up to its budget, and whether that cut it."""
    text, limit = store.contents.page().text.strip(), store.contents.settings()["budgets.core"]
    return text[:limit], len(text) > limit


def newest_notes(store: Store) -> list[NoteInfo]:
    """Checks only the notes that it returns for edits, so that it is quick at any size."""
    store.refresh_notes(edits=False)
    store.mirror.check([note.path for note in store.copies.newest_notes(NEWEST_NOTES)])
    return store.copies.newest_notes(NEWEST_NOTES)


def build_block(store: Store, place: Place, notes: list[NoteInfo]) -> Block:
    contents, say = store.contents, store.say
    settings = contents.settings()
    if not settings.enabled:
        return Block({}, {})
    page, cut = injected_page(store)
    usage = {"used": contents.page().size, "limit": settings["budgets.core"]}
    core = [say("model.core", **usage), "<core>", page, "</core>", *[say("model.core_cut")] * cut]
    parts = {"heading": say("model.heading"), "core": "\n".join(core)}
    facts = {f"core:{i.id}": [i.where(say), i.text] for i in of_page(Page(page)) if i.text}
    visible = contents.entries(place)
    texts = texts_for_model(visible)
    for layer in LAYERS:
        entries = [entry for entry in visible if entry.layer == layer]
        facts |= {f"entry:{entry.id}": [str(layer), texts[entry.id]] for entry in entries}
        if entries:
            usage = {"used": sum(len(e.text) for e in entries), "limit": settings.budget(layer)}
            lines = [f"- {indented(texts[entry.id])}" for entry in entries]
            parts[str(layer)] = "\n".join([say(f"model.{layer}", **usage), *lines])
    if style := contents.persona().injected(settings.language):
        parts["persona"] = f"{say('model.persona')}\n{style}"
        facts["persona"] = [say("common.persona"), style]
    titles = {
        f"note:{note.path}": [say("common.notes"), note_line(note, place, say)] for note in notes
    }
    if titles:
        parts["notes"] = "\n".join([say("model.newest"), *(line for _, line in titles.values())])
    waiting = len(store.queue.ids())
    parts["policy"] = say("model.policy") + (say("model.waiting", count=waiting) if waiting else "")
    return Block(parts, facts | titles)
