"""Intents that carry text from one part of memory to another."""

import re
from collections.abc import Callable, Sequence

from dshmem.domain.intent import Action, Intent, edit, remove
from dshmem.domain.items import Item, OtherProject
from dshmem.domain.kinds import Kind, Layer, Scope
from dshmem.domain.place import Place
from dshmem.domain.steps import (
    AddEntry,
    AddNote,
    Edit,
    EditEntry,
    EditNote,
    Step,
)
from dshmem.domain.text import one_line
from dshmem.errors import conflict, invalid

_TITLE_CHARS = 60
_BULLET = re.compile(r"^\s*(?:[-*+]|\d+\.) +")

ABOUT_ME = "about-me"

# A layer, or the archive in one of its scopes.
Destination = Layer | Scope


def title_for(text: str) -> str:
    return one_line(text.strip().partition("\n")[0].lstrip("#-* ") or text, _TITLE_CHARS)


def tags_as_note(layer: Layer | None, tags: Sequence[str]) -> tuple[str, ...]:
    """Notes have no track, and a project's are shared unless this tag says whom they are about."""
    is_about_me = layer is Layer.USER_PROJECT and ABOUT_ME not in tags
    return (*tags, ABOUT_ME) if is_about_me else tuple(tags)


def added_to(
    destination: Destination, place: Place, text: str, title: str = "", tags: Sequence[str] = ()
) -> AddNote | AddEntry:
    if isinstance(destination, Scope):
        return AddNote(title or title_for(text), text, tuple(tags), destination.home(place))
    if title and title.rstrip("…") not in text:
        text = f"{title}: {text}"
    return AddEntry(destination, destination.home(place), text, tuple(tags))


def move(items: Sequence[Item], destination: Destination, here: Place) -> Intent:
    """A note that is sent to a layer stays in the archive, and its text is pinned there."""
    steps: list[Step] = []
    for item in items:
        if item.kind is Kind.ENTRY and isinstance(destination, Layer):
            place = here.with_preset(item.place.preset)
            steps.append(EditEntry(item.id, layer=destination, place=place))
        elif item.kind is Kind.NOTES and isinstance(destination, Scope):
            steps.append(EditNote(item.id, place=destination.home(here)))
        else:
            if item.kind is not Kind.NOTES:
                steps += remove([item])
            tags = (
                tags_as_note(item.layer, item.tags) if isinstance(destination, Scope) else item.tags
            )
            steps.append(added_to(destination, here, item.text, item.title, tags))
    pinning = items[0].kind is Kind.NOTES and isinstance(destination, Layer)
    return Intent(Action.PIN if pinning else Action.MOVE, tuple(steps))


def adopt(projects: Sequence[OtherProject], here: Place) -> Intent:
    """Give another project's entries and notes to this one, once a person says they are one."""
    entries = [
        EditEntry(entry.id, layer=entry.layer, place=here.with_preset(entry.place.preset))
        for project in projects
        for entry in project.entries
    ]
    notes = [
        EditNote(note.id, place=here.project) for project in projects for note in project.notes
    ]
    return Intent(Action.MOVE, (*entries, *notes), budgeted=False)


def merge(entries: Sequence[Item], text: str, tags: Sequence[str]) -> Intent:
    first = entries[0]
    preset = max(item.place.preset for item in entries)
    assert first.layer
    added = added_to(first.layer, first.place.with_preset(preset), text, tags=tags)
    return Intent(Action.CONSOLIDATE, (*remove(entries), added))


def without_bullet(text: str) -> str:
    """Of a single line, even if it is wrapped. A list keeps its bullets."""
    return text if len(lines_of(text)) > 1 else _BULLET.sub("", text)


def lines_of(text: str) -> list[str]:
    """A bullet that runs on over indented lines counts as one. What it introduces does not."""
    lines: list[str] = []
    for line in text.split("\n"):
        if lines and _runs_on(lines[-1], line):
            lines[-1] += f"\n{line}"
        else:
            lines.append(line)
    return lines


def _runs_on(above: str, line: str) -> bool:
    if not _BULLET.match(above) or above.rstrip().endswith((":", "：")):
        return False
    stands_alone = _BULLET.match(line) or is_fence(line) or line.lstrip().startswith("<!--")
    return bool(_indent(line)) and not stands_alone


def is_fence(line: str) -> bool:
    return line.lstrip().startswith(("```", "~~~"))


def with_line(section: Item, line: str, text: str) -> Edit:
    """One line of a section, exchanged for a text under the same bullet, or dropped for none."""
    lines = lines_of(section.text)
    if line not in lines:
        raise conflict("error.changed_meanwhile")
    bullet = _BULLET.match(line)
    if text and bullet and not _BULLET.match(text):
        text = bullet[0] + text
    at = len(lines) - 1 - lines[::-1].index(line)
    if not text and lines[at + 1 :] and _indent(lines[at + 1]) > _indent(line):
        raise invalid("error.has_lines_under_it", section=section.title)
    lines[at : at + 1] = [text] if text else []
    return edit(section, section.title, "\n".join(lines), section.tags)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip()) if line.strip() else 0


def whereabouts(item: Item, sees: Callable[[Place], bool]) -> Destination | None:
    """None for a section, and for a note of a project other than the one that `sees` tells."""
    if item.kind is not Kind.NOTES:
        return item.layer
    if item.place == Place():
        return Scope.EVERYWHERE
    return Scope.PROJECT if sees(item.place) else None
