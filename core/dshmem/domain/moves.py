"""Intents that carry text from one part of memory to another."""

from collections.abc import Sequence

from dshmem.domain.intent import Action, Intent, edit, remove
from dshmem.domain.items import Item
from dshmem.domain.kinds import Kind, Layer
from dshmem.domain.place import Place
from dshmem.domain.steps import AddEntry, AddNote, Edit, EditEntry, Step, Wording
from dshmem.domain.text import one_line

_TITLE_CHARS = 60


def title_for(text: str) -> str:
    return one_line(text.strip().partition("\n")[0].lstrip("#-* ") or text, _TITLE_CHARS)


def added_to(
    layer: Layer | None, place: Place, text: str, title: str = "", tags: Sequence[str] = ()
) -> AddNote | AddEntry:
    """Add text to a layer or, with no layer, to the archive."""
    if layer is None:
        return AddNote(title or title_for(text), text, tuple(tags), place)
    if title and title.rstrip("…") not in text:
        text = f"{title}: {text}"
    return AddEntry(layer, place, text, tuple(tags))


def move(items: Sequence[Item], layer: Layer | None, place: Place) -> Intent:
    """Entries move. A note stays in the archive, and its text is pinned into the layer."""
    steps: list[Step] = []
    for item in items:
        if item.kind is Kind.ENTRY and layer:
            home = place.with_preset(item.place.preset)
            steps.append(EditEntry(item.id, layer=layer, place=home))
            continue
        if item.kind is not Kind.NOTES:
            steps += remove([item])
        home = item.place if item.place.workspace and not layer else place
        steps.append(added_to(layer, home, item.text, item.title, item.tags))
    return Intent(Action.PIN if items[0].kind is Kind.NOTES else Action.MOVE, tuple(steps))


def rehome(entries: Sequence[Item], place: Place) -> Intent:
    """Give the entries of a folder that was renamed to its new path."""
    steps = (step for item in entries for step in move([item], item.layer, place).steps)
    return Intent(Action.MOVE, tuple(steps))


def merge(entries: Sequence[Item], text: str, tags: Sequence[str]) -> Intent:
    first = entries[0]
    preset = max(item.place.preset for item in entries)
    added = added_to(first.layer, first.place.with_preset(preset), text, tags=tags)
    return Intent(Action.CONSOLIDATE, (*remove(entries), added))


def in_place_of(item: Item, line: str, new: Wording) -> Edit:
    """Replace a stored item, or one line of a section, with what a request would have added."""
    text = new.text
    if item.kind is Kind.CORE:
        text = "\n".join(text if old == line else old for old in item.text.split("\n"))
    title = new.title if new.title and item.kind is Kind.NOTES else item.title
    return edit(item, title, text, list(dict.fromkeys([*item.tags, *(new.tags or ())])))
