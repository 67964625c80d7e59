"""Intents that carry text from one part of memory to another."""

from collections.abc import Sequence

from dshmem.domain.text import one_line
from dshmem.gate.intent import Intent, Step, remove
from dshmem.store.formats.entries import Layer
from dshmem.store.items import Item
from dshmem.system.projects import Place

_TITLE_CHARS = 60


def title_for(text: str) -> str:
    return one_line(text.strip().partition("\n")[0].lstrip("#-* ") or text, _TITLE_CHARS)


def added_to(
    layer: Layer | None, place: Place, text: str, title: str = "", tags: Sequence[str] = ()
) -> Step:
    """Add text to a layer or, with no layer, to the archive."""
    if layer is None:
        return Step(
            "notes", "add", text=text, title=title or title_for(text), tags=tags, place=place
        )
    if title and title.rstrip("…") not in text:
        text = f"{title}: {text}"
    return Step("entry", "add", text=text, tags=tags, layer=layer, place=place)


def move(items: Sequence[Item], layer: Layer | None, place: Place) -> Intent:
    """Entries move. A note stays in the archive, and its text is pinned into the layer."""
    steps = []
    for item in items:
        if item.kind == "entry" and layer:
            home = place._replace(preset=item.place.preset)
            steps.append(Step("entry", "replace", item.id, layer=layer, place=home))
            continue
        if item.kind != "notes":
            steps += remove([item])
        home = item.place if item.place.workspace and not layer else place
        steps.append(added_to(layer, home, item.text, item.title, item.tags))
    return Intent("pin" if items[0].kind == "notes" else "move", steps)


def rehome(entries: Sequence[Item], place: Place) -> Intent:
    """Give the entries of a folder that was renamed to its new path."""
    return Intent(
        "move", [step for item in entries for step in move([item], item.layer, place).steps]
    )


def merge(entries: Sequence[Item], text: str, tags: Sequence[str]) -> Intent:
    first = entries[0]
    preset = max(item.place.preset for item in entries)
    added = added_to(first.layer, first.place._replace(preset=preset), text, tags=tags)
    return Intent("consolidate", [*remove(entries), added])


def in_place_of(item: Item, line: str, step: Step) -> Step:
    """Replace a stored item, or one line of a section, with what a step would have added."""
    text = step.text or ""
    if item.kind == "core":
        text = "\n".join(text if old == line else old for old in item.text.split("\n"))
    title = step.title if item.kind == step.kind == "notes" else None
    tags = (
        list(dict.fromkeys([*item.tags, *step.tags])) if step.tags and item.kind != "core" else None
    )
    return Step(item.kind, "replace", item.id, text, title, tags, base=item.text)
