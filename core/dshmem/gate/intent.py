"""What is asked for, and by whom. Plain data, so that it can wait in the queue."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from dshmem.errors import Json
from dshmem.store.formats.entries import Layer
from dshmem.store.items import Item
from dshmem.system.projects import Place

_ACTIONS = {
    ("core", "add"): "core-append",
    ("core", "replace"): "core-replace",
    ("core", "remove"): "core-remove",
    ("notes", "add"): "note-add",
    ("notes", "replace"): "note-edit",
    ("notes", "remove"): "note-delete",
    ("persona", "replace"): "persona",
    ("settings", "replace"): "settings",
}


class Step(NamedTuple):
    """One add, replace or remove. In a replace, a field that is None stays as it is."""

    kind: str
    verb: str
    id: str = ""  # a section's title, a note's or entry's id, or a file's path
    text: str | None = None
    title: str | None = None
    tags: Sequence[str] | None = None
    layer: Layer | None = None
    place: Place = Place()
    match: str | None = None  # picks an entry by its text, until the gate has found its id
    base: str | None = None  # the text that a person began to edit, for merging
    extra: Json | None = None

    @classmethod
    def load(cls, record: Json) -> "Step":
        layer = record["layer"] and Layer(*record["layer"])
        return cls(**{**record, "layer": layer, "place": Place(*record["place"])})

    def get(self, name: str, default: Any = None) -> Any:
        return (self.extra or {}).get(name, default)


class Intent(NamedTuple):
    action: str
    steps: Sequence[Step]
    budgeted: bool = True

    @classmethod
    def of(cls, *steps: Step) -> "Intent":
        """An intent named after its last step."""
        last = steps[-1]
        return cls(_ACTIONS.get((last.kind, last.verb), last.verb), steps)

    def dump(self) -> Json:
        return {**self._asdict(), "steps": [step._asdict() for step in self.steps]}

    @classmethod
    def load(cls, record: Json) -> "Intent":
        return cls(**{**record, "steps": [Step.load(step) for step in record["steps"]]})


class Actor(NamedTuple):
    """The front end sets the source. `label` is the caller's own word for itself."""

    source: str
    place: Place = Place()
    session: str = ""
    parent: str = ""
    client: str = ""
    label: str = ""
    call: str = ""

    @classmethod
    def load(cls, record: Json) -> "Actor":
        return cls(**{**record, "place": Place(*record["place"])})


def edit(item: Item, title: str, text: str, tags: Sequence[str]) -> Step:
    """A person's edit, holding only what differs, so that other changes to the item survive."""
    return Step(
        item.kind,
        "replace",
        item.id,
        text=None if text == item.text else text,
        title=None if title == item.title else title,
        tags=None if tuple(tags) == item.tags else tags,
        base=item.text,
    )


def remove(items: Iterable[Item]) -> list[Step]:
    """Last first: removing a section renumbers later ones that share its title."""
    return [Step(item.kind, "remove", item.id, base=item.text) for item in reversed(list(items))]


def set_persona(
    *, enabled: bool | None = None, preset: str | None = None, custom: str | None = None
) -> Intent:
    return Intent.of(
        Step("persona", "replace", text=custom, extra={"enabled": enabled, "preset": preset})
    )


def set_settings(values: dict[tuple[str, ...], object]) -> Intent:
    """Keys are paths into config.yaml. None drops a key."""
    extras = ({"keys": list(keys), "value": value} for keys, value in values.items())
    return Intent.of(*(Step("settings", "replace", extra=extra) for extra in extras))
