"""The one function that reads any file of the store, and the items that a file holds."""

from collections.abc import Iterable, Iterator

from dshmem.domain.files import TOP_FILES, Change, kind_of
from dshmem.domain.items import Effect, Item, of_entry, of_note, of_page, of_persona
from dshmem.domain.kinds import Kind
from dshmem.domain.page import Page, parse_page
from dshmem.domain.records import Entry, Note, Persona
from dshmem.domain.settings import Settings
from dshmem.domain.settings_text import parse_settings
from dshmem.domain.syncing import stays_here
from dshmem.domain.text import decode
from dshmem.errors import DshmemError
from dshmem.store.formats.entries import parse_entry
from dshmem.store.formats.notes import parse_note
from dshmem.store.formats.persona import parse_persona

Parsed = Page | Persona | Settings | Entry | Note | None


def parse_file(path: str, data: bytes | None, modified: int = 0) -> Parsed:
    """Raises DshmemError, naming the cause, for a file that cannot be used."""
    if data is None and path not in TOP_FILES:
        return None
    text = decode(data or b"", path)
    match kind_of(path):
        case Kind.NOTES:
            return parse_note(path, text, modified)
        case Kind.ENTRY:
            return parse_entry(path, text)
        case Kind.CORE:
            return parse_page(text)
        case Kind.PERSONA:
            return parse_persona(text)
        case Kind.SETTINGS:
            return parse_settings(text)


def raw_item(path: str, data: bytes | None) -> Item | None:
    text = (data or b"").decode(errors="replace").replace("\r\n", "\n").rstrip()
    return None if data is None else Item(kind_of(path), path, path, text)


def items_in(path: str, data: bytes | None) -> list[Item]:
    """A file that cannot be parsed, and the settings, are one item of raw text."""
    try:
        parsed = parse_file(path, data)
    except DshmemError:
        return list(filter(None, [raw_item(path, data)]))
    match parsed:
        case Entry():
            return [of_entry(parsed)]
        case Note():
            return [of_note(parsed)]
        case Page():
            return [item for item in of_page(parsed) if item.shown]
        case Persona():
            return [of_persona(parsed)]
    return list(filter(None, [raw_item(path, data)])) if parsed else []


def is_local(path: str, data: bytes | None) -> bool:
    return any(stays_here(item.tags) for item in items_in(path, data))


def effects_of(changes: Iterable[Change]) -> Iterator[Effect]:
    for change in changes:
        path, old, new = change.path, change.before, change.after
        before, after = ({i.id: i for i in items_in(path, data)} for data in (old, new))
        effects = [
            Effect(before.get(key), after.get(key))
            for key in before | after
            if before.get(key) != after.get(key)
        ]
        # Only front matter or spacing changed, or the file is damaged on one side.
        unparsed = path in before or path in after
        yield from (
            effects
            if effects and not unparsed
            else [Effect(raw_item(path, old), raw_item(path, new))]
        )
