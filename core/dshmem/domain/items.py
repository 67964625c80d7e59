"""Sections, entries, notes and the persona in one shape, for showing, editing and comparing."""

from typing import NamedTuple

from dshmem.domain.files import PERSONA
from dshmem.domain.kinds import Kind, Layer, Target, Verb
from dshmem.domain.page import PAGE, Page
from dshmem.domain.place import Place
from dshmem.domain.records import Entry, Note, NoteInfo, Persona
from dshmem.words import Say


class Item(NamedTuple):
    kind: Kind
    id: str
    path: str
    text: str
    title: str = ""
    tags: tuple[str, ...] = ()
    layer: Layer | None = None
    place: Place = Place()
    hints: str = ""

    @property
    def target(self) -> Target:
        return self.layer or self.kind

    @property
    def shown(self) -> str:
        heading = f"## {self.title}" if self.kind is Kind.CORE and self.title else self.title
        tags = " ".join(f"#{tag}" for tag in self.tags)
        hints = self.hints and f"hints: {self.hints}"  # as its file spells it
        parts = (self.text, tags) if self.kind is Kind.ENTRY else (heading, tags, hints, self.text)
        return "\n".join(filter(None, parts))

    def where(self, say: Say) -> str:
        parts = [say(f"common.{self.kind}"), self.title if self.kind is Kind.CORE else ""]
        if self.kind is Kind.NOTES:
            parts.append(self.place.name or say("common.everywhere"))
        elif self.layer:
            parts = [
                say(f"common.{self.layer.track}"),
                self.place.name or say("common.everywhere"),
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
    def items(self) -> list[Item]:
        return [item for item in (self.before, self.after) if item]

    @property
    def verb(self) -> Verb:
        if not self.before:
            return Verb.ADD
        return Verb.REPLACE if self.after else Verb.REMOVE

    @property
    def sides(self) -> tuple[str, str]:
        return self.before.shown if self.before else "", self.after.shown if self.after else ""

    @property
    def new_text(self) -> str:
        """The lines that were not there before."""
        before, after = self.sides
        old = set(before.split("\n")) if before else set()
        return "\n".join(line for line in after.split("\n") if line not in old)

    @property
    def only_removes(self) -> bool:
        """The item goes, or loses lines and gains none."""
        return not self.after or (
            not self.new_text and bool(Effect(self.after, self.before).new_text)
        )

    @property
    def shrinks(self) -> bool:
        """The item goes, or ends with fewer lines than it had."""
        before, after = (len(list(filter(str.strip, side.split("\n")))) for side in self.sides)
        return self.only_removes or after < before

    @property
    def summary(self) -> str:
        """The text that stands for the change in lists."""
        item = self.item
        if item.kind is Kind.ENTRY:
            return item.text
        if item.kind is Kind.NOTES:
            return f"{item.title}\n{item.text[:300]}".lstrip()
        return self.new_text or Effect(self.after, self.before).new_text or item.shown

    def where(self, say: Say) -> str:
        return " → ".join(dict.fromkeys(item.where(say) for item in self.items))


class DeletedItem(NamedTuple):
    seq: int  # of the audit row that deleted it
    item: Item


class OtherProject(NamedTuple):
    workspace: str
    origin: str
    entries: list[Entry]
    notes: list[NoteInfo]
    maybe_this_one: bool  # it shares a folder, a history or a name with the project at hand


def of_entry(entry: Entry) -> Item:
    return Item(
        Kind.ENTRY, entry.id, entry.path, entry.text, "", entry.tags, entry.layer, entry.place
    )


def of_note(note: Note) -> Item:
    info = note.info
    return Item(
        Kind.NOTES,
        info.id,
        info.path,
        note.text,
        info.title,
        info.tags,
        None,
        info.place,
        info.hints,
    )


def of_page(page: Page) -> list[Item]:
    return [Item(Kind.CORE, key, PAGE, s.text, s.title) for key, s in page.keyed().items()]


def of_persona(persona: Persona) -> Item:
    state = f"preset: {persona.preset}\nenabled: {str(persona.enabled).lower()}"
    return Item(Kind.PERSONA, Kind.PERSONA.value, PERSONA, persona.custom, state)
