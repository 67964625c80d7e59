"""Sections, entries, notes and the persona in one shape, for showing, editing and comparing."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dshmem.domain.page import PAGE, Page
from dshmem.errors import DshmemError
from dshmem.store.formats.entries import Entry, Layer
from dshmem.store.formats.notes import Note
from dshmem.store.formats.paths import Change, kind_of, parse
from dshmem.store.formats.persona import PERSONA, Persona
from dshmem.system.projects import Place, project_name
from dshmem.words import Say


class Item(NamedTuple):
    kind: str
    id: str
    path: str
    text: str
    title: str = ""
    tags: tuple[str, ...] = ()
    layer: Layer | None = None
    place: Place = Place()

    @property
    def target(self) -> str:
        """The name that policies and budgets know it by."""
        return str(self.layer or self.kind)

    @property
    def shown(self) -> str:
        heading = f"## {self.title}" if self.kind == "core" and self.title else self.title
        tags = " ".join(f"#{tag}" for tag in self.tags)
        parts = (self.text, tags) if self.kind == "entry" else (heading, tags, self.text)
        return "\n".join(filter(None, parts))

    def where(self, say: Say) -> str:
        parts = [say(f"common.{self.kind}"), self.title if self.kind == "core" else ""]
        if self.layer:
            project = project_name(self.place.workspace or self.place.origin)
            parts = [
                say(f"common.{self.layer.track}"),
                project or say("common.everywhere"),
                self.place.preset,
            ]
        return " · ".join(filter(None, parts))


class Effect(NamedTuple):
    before: Item | None
    after: Item | None

    @property
    def item(self) -> Item:
        item = self.after or self.before
        assert item
        return item

    @property
    def verb(self) -> str:
        return "add" if not self.before else "replace" if self.after else "remove"

    @property
    def sides(self) -> tuple[str, str]:
        return self.before.shown if self.before else "", self.after.shown if self.after else ""

    @property
    def new_text(self) -> str:
        """The lines that were not there before."""
        before, after = self.sides
        old = set(before.split("\n")) if before else set()
        return "\n".join(line for line in after.split("\n") if line not in old)

    def where(self, say: Say) -> str:
        return " → ".join(dict.fromkeys(item.where(say) for item in self if item))


def of_entry(entry: Entry) -> Item:
    return Item("entry", entry.id, entry.path, entry.text, "", entry.tags, entry.layer, entry.place)


def of_note(note: Note) -> Item:
    info = note.info
    return Item(
        "notes", info.id, info.path, note.text, info.title, info.tags, None, Place(info.workspace)
    )


def of_page(page: Page) -> list[Item]:
    return [Item("core", key, PAGE, s.text, s.title) for key, s in page.keyed().items()]


def of_persona(persona: Persona) -> Item:
    state = f"preset: {persona.preset}\nenabled: {str(persona.enabled).lower()}"
    return Item("persona", "persona", PERSONA, persona.custom, state)


def _raw(path: str, data: bytes | None) -> Item | None:
    text = (data or b"").decode(errors="replace").replace("\r\n", "\n").rstrip()
    return None if data is None else Item(kind_of(path), path, path, text)


def items_in(path: str, data: bytes | None) -> list[Item]:
    """A file that cannot be parsed, and the settings, are one item of raw text."""
    try:
        parsed = parse(path, data)
    except DshmemError:
        return list(filter(None, [_raw(path, data)]))
    match parsed:
        case Entry():
            return [of_entry(parsed)]
        case Note():
            return [of_note(parsed)]
        case Page():
            return [item for item in of_page(parsed) if item.shown]
        case Persona():
            return [of_persona(parsed)]
    return list(filter(None, [_raw(path, data)])) if parsed else []


def effects_of(changes: Iterable[Change]) -> Iterator[Effect]:
    for path, old, new in changes:
        before, after = ({i.id: i for i in items_in(path, data)} for data in (old, new))
        effects = [
            Effect(before.get(key), after.get(key))
            for key in before | after
            if before.get(key) != after.get(key)
        ]
        # Only front matter or spacing changed, or the file is damaged on one side.
        unparsed = path in before or path in after
        yield from (
            effects if effects and not unparsed else [Effect(_raw(path, old), _raw(path, new))]
        )
