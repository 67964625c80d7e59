"""The block that a model is given: core page, entries, persona, newest notes and usage policy."""

from functools import partial

from dshmem.domain.items import of_page
from dshmem.domain.kinds import Layer
from dshmem.domain.note_line import note_line
from dshmem.domain.page import Page
from dshmem.domain.place import Place
from dshmem.domain.records import NoteInfo
from dshmem.domain.sessions import Block, Fact
from dshmem.domain.text import indented
from dshmem.exchange.fragments import texts_for_model
from dshmem.prompting.cut_page import cut_sections
from dshmem.store.store import Store

NEWEST_NOTES = 12
# A fact's key is its kind, then its section's title or its note's path.
SECTION_FACT = "core:"
NOTE_FACT = "note:"


def injected_page(store: Store) -> tuple[str, bool]:
    """The page up to its budget, and whether that cut it."""
    text, limit = store.contents.page().text.strip(), store.contents.settings().core_budget
    return text[:limit], len(text) > limit


def newest_notes(store: Store, place: Place) -> list[NoteInfo]:
    """Checks only the notes that it returns for edits, so that it is quick at any size."""
    store.refresh_notes(edits=False)
    newest = partial(store.copies.notes.newest_of, store.contents.note_filter(place), NEWEST_NOTES)
    revision, notes = store.copies.revision(), newest()
    store.mirror.check([note.path for note in notes])
    return notes if revision == store.copies.revision() else newest()


def build_block(store: Store, place: Place, notes: list[NoteInfo]) -> Block:
    contents, say = store.contents, store.say
    settings = contents.settings()
    if not settings.enabled:
        return Block({}, {})
    page, cut = injected_page(store)
    usage = {"used": contents.page().size, "limit": settings.core_budget}
    core = [say("model.core", **usage), "<core>", page, "</core>"]
    if cut:
        titles_cut = ", ".join(section.title for section in cut_sections(store))
        core.append(say("model.core_cut", sections=titles_cut or "-"))
    parts = {"heading": say("model.heading"), "core": "\n".join(core)}
    facts = {SECTION_FACT + i.id: Fact(i.where(say), i.text) for i in of_page(Page(page)) if i.text}
    visible = contents.entries(place)
    texts = texts_for_model(visible)
    for layer in Layer:
        entries = [entry for entry in visible if entry.layer == layer]
        facts |= {f"entry:{entry.id}": Fact(layer, texts[entry.id]) for entry in entries}
        if entries:
            usage = {"used": sum(len(e.text) for e in entries), "limit": settings.budget(layer)}
            lines = [f"- {indented(texts[entry.id])}" for entry in entries]
            parts[str(layer)] = "\n".join([say(f"model.{layer}", **usage), *lines])
    if style := contents.persona().injected(settings.language):
        parts["persona"] = f"{say('model.persona')}\n{style}"
        facts["persona"] = Fact(say("common.persona"), style)
    titles = {
        NOTE_FACT + note.path: Fact(say("common.notes"), note_line(note, say)) for note in notes
    }
    if titles:
        parts["notes"] = "\n".join([say("model.newest"), *(fact.text for fact in titles.values())])
    waiting = len(store.queue.ids())
    parts["policy"] = say("model.policy") + (say("model.waiting", count=waiting) if waiting else "")
    return Block(parts, facts | titles)
