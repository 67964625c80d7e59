"""The things that a change can ask for. Plain data, so that it can wait in the queue.

In an edit, a field that is None stays as it is. `base` is the text that a person began from: the
edit is merged into what has happened since, and a removal is refused if anything has.
"""

from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from dshmem.domain.items import Item
from dshmem.domain.kinds import Kind, Layer
from dshmem.domain.parts import Part
from dshmem.domain.place import Place
from dshmem.domain.records import Preset

Tags = tuple[str, ...]


class _Step(Struct, frozen=True, omit_defaults=True, tag_field="step"):
    pass


class AppendToSection(_Step, frozen=True, tag="append-to-section"):
    section: str
    text: str


class EditSection(_Step, frozen=True, tag="edit-section"):
    section: str
    text: str | None = None
    title: str | None = None
    base: str | None = None


class RemoveSection(_Step, frozen=True, tag="remove-section"):
    section: str
    base: str | None = None


class AddNote(_Step, frozen=True, tag="add-note"):
    title: str
    text: str
    tags: Tags = ()
    place: Place = Place()
    created: int | None = None
    updated: int | None = None
    front_matter: str = ""  # the lines that an imported note came with
    hints: str = ""


class EditNote(_Step, frozen=True, tag="edit-note"):
    note_id: str
    text: str | None = None
    title: str | None = None
    tags: Tags | None = None
    base: str | None = None
    place: Place | None = None  # gives it to another project, or to everywhere
    hints: str | None = None


class RemoveNote(_Step, frozen=True, tag="remove-note"):
    note_id: str
    base: str | None = None


class Provenance(Struct, frozen=True, omit_defaults=True):
    """What an entry keeps from the tool that it came from."""

    source: str = ""
    id: str = ""
    session: str = ""
    version: int = 1
    created: int | None = None
    updated: int | None = None


class AddEntry(_Step, frozen=True, tag="add-entry"):
    layer: Layer
    place: Place
    text: str
    tags: Tags = ()
    provenance: Provenance = Provenance()


class EditEntry(_Step, frozen=True, tag="edit-entry"):
    entry_id: str
    text: str | None = None
    tags: Tags | None = None
    base: str | None = None
    layer: Layer | None = None  # moves it there, and to `place`
    place: Place = Place()


class RemoveEntry(_Step, frozen=True, tag="remove-entry"):
    entry_id: str
    base: str | None = None


class SetPersona(_Step, frozen=True, tag="set-persona"):
    enabled: bool | None = None
    preset: Preset | None = None
    text: str | None = None


class SetSetting(_Step, frozen=True, tag="set-setting"):
    keys: tuple[str, ...]  # a path into config.yaml
    value: Any  # None drops the key


class RestoreFile(_Step, frozen=True, tag="restore-file"):
    path: str
    data: bytes


class Reconcile(_Step, frozen=True, tag="reconcile"):
    """Takes another machine's side of a part, wherever this machine disagrees."""

    part: Part
    item_id: str
    base: bytes | None  # None is a part that does not exist
    theirs: bytes | None
    text: str  # their text, unless the approver has put other words in its place


Addition = AppendToSection | AddNote | AddEntry
Edit = EditSection | EditNote | EditEntry
Removal = RemoveSection | RemoveNote | RemoveEntry
TextStep = Addition | Edit | SetPersona | Reconcile
Step = TextStep | Removal | SetSetting | RestoreFile


class Wording(NamedTuple):
    """What a person can type of an item. None where the item has no such thing."""

    text: str
    title: str | None = None
    tags: Tags | None = None


def wording_of(step: TextStep) -> Wording:
    title = step.title if isinstance(step, AddNote | EditNote) else None
    tags = step.tags if isinstance(step, AddNote | EditNote | AddEntry | EditEntry) else None
    return Wording(step.text or "", title, tags)


def reworded(step: TextStep, wording: Wording) -> TextStep:
    step = replace(step, text=wording.text)
    if wording.title is not None and isinstance(step, AddNote | EditNote):
        step = replace(step, title=wording.title)
    if wording.tags is not None and isinstance(step, AddNote | EditNote | AddEntry | EditEntry):
        step = replace(step, tags=wording.tags)
    return step


def overwritten_id(step: Step) -> str | None:
    """The id of the stored item that a step edits or removes."""
    match step:
        case EditSection() | RemoveSection():
            return step.section
        case EditNote() | RemoveNote():
            return step.note_id
        case EditEntry() | RemoveEntry():
            return step.entry_id
        case Reconcile():
            return step.item_id
    return None


def added_item(step: Step | None) -> Item | None:
    """The note or entry that a step adds, as yet with no id."""
    match step:
        case AddNote():
            return Item(
                Kind.NOTES, "", "", step.text, step.title, step.tags, None, step.place, step.hints
            )
        case AddEntry():
            return Item(Kind.ENTRY, "", "", step.text, "", step.tags, step.layer, step.place)
    return None
