"""What is asked for: steps that apply together or not at all."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec
from msgspec import Struct

from dshmem.domain.items import Item
from dshmem.domain.kinds import Kind, OpenEnum
from dshmem.domain.records import Preset
from dshmem.domain.steps import (
    AddEntry,
    AddNote,
    AppendToSection,
    Edit,
    EditEntry,
    EditNote,
    EditSection,
    Reconcile,
    Removal,
    RemoveEntry,
    RemoveNote,
    RemoveSection,
    RestoreFile,
    SetPersona,
    SetSetting,
    Step,
)
from dshmem.domain.text import digest
from dshmem.errors import invalid


class Action(OpenEnum):
    """What the audit log calls it."""

    ADD = "add"
    REPLACE = "replace"
    REMOVE = "remove"
    CONSOLIDATE = "consolidate"
    SEED = "seed"
    CORE_APPEND = "core-append"
    CORE_REPLACE = "core-replace"
    CORE_REMOVE = "core-remove"
    NOTE_ADD = "note-add"
    NOTE_EDIT = "note-edit"
    NOTE_DELETE = "note-delete"
    PERSONA = "persona"
    SETTINGS = "settings"
    MOVE = "move"
    PIN = "pin"
    IMPORT = "import"
    SYNC = "sync"
    PROPOSAL = "proposal"
    KEEP = "keep"
    UNDO = "undo"
    FORGET = "forget"
    EXTERNAL = "external"
    RECALLED = "recalled"
    SNAPSHOT = "snapshot"
    AUTO_RECALL = "auto-recall"
    NOT_RELEVANT = "not-relevant"
    COMPACTED = "compacted"

    @property
    def denied(self) -> "Action":
        return Action(f"{self}-denied")

    @property
    def attempted(self) -> "Action":
        """The same action, whether it was denied or not."""
        return Action(self.removesuffix("-denied"))


_ACTIONS: dict[type[Step], Action] = {
    AppendToSection: Action.CORE_APPEND,
    EditSection: Action.CORE_REPLACE,
    RemoveSection: Action.CORE_REMOVE,
    AddNote: Action.NOTE_ADD,
    EditNote: Action.NOTE_EDIT,
    RemoveNote: Action.NOTE_DELETE,
    AddEntry: Action.ADD,
    EditEntry: Action.REPLACE,
    RemoveEntry: Action.REMOVE,
    SetPersona: Action.PERSONA,
    SetSetting: Action.SETTINGS,
    RestoreFile: Action.IMPORT,
    Reconcile: Action.SYNC,
}


class Intent(Struct, frozen=True, omit_defaults=True):
    action: Action
    steps: tuple[Step, ...]
    budgeted: bool = True

    @classmethod
    def of(cls, *steps: Step) -> "Intent":
        """An intent named after its last step."""
        return cls(_ACTIONS[type(steps[-1])], steps)

    def digest(self, *more: object) -> str:
        """The same for the same steps, in whatever order their fields are declared."""
        return digest(msgspec.json.encode([self.steps, *more], order="sorted").decode())

    def seal(self, overwritten: Iterable[Item]) -> str:
        """Names the diff. Changes that leave its targets alone, such as appends, keep the seal."""
        return self.digest(*([item.target, item.place, item.shown] for item in overwritten))


def edit(item: Item, title: str, text: str, tags: Sequence[str]) -> Edit:
    """A person's edit, holding only what differs, so that other changes to the item survive."""
    new_text = None if text == item.text else text
    new_title = None if title == item.title else title
    new_tags = None if tuple(tags) == item.tags else tuple(tags)
    match item.kind:
        case Kind.CORE:
            return EditSection(item.id, new_text, new_title, base=item.text)
        case Kind.NOTES:
            return EditNote(item.id, new_text, new_title, new_tags, base=item.text)
        case Kind.ENTRY:
            return EditEntry(item.id, new_text, new_tags, base=item.text)
    raise invalid("error.no_item", id=item.id)


def remove(items: Iterable[Item]) -> list[Removal]:
    """Last first: removing a section renumbers later ones that share its title."""
    return [_removal(item) for item in reversed(list(items))]


def _removal(item: Item) -> Removal:
    match item.kind:
        case Kind.CORE:
            return RemoveSection(item.id, base=item.text)
        case Kind.NOTES:
            return RemoveNote(item.id, base=item.text)
        case Kind.ENTRY:
            return RemoveEntry(item.id, base=item.text)
    raise invalid("error.no_item", id=item.id)


def set_persona(
    *, enabled: bool | None = None, preset: Preset | None = None, custom: str | None = None
) -> Intent:
    return Intent.of(SetPersona(enabled, preset, custom))


def set_settings(values: Mapping[tuple[str, ...], object]) -> Intent:
    """Keys are paths into config.yaml. None drops a key."""
    return Intent.of(*(SetSetting(keys, value) for keys, value in values.items()))
