"""Every command, its keys and when it applies: the source of bindings, footer, help and palette."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from dshmem.gate.budgets import Usage
from dshmem.gate.requests import Request
from dshmem.search.archive import Hit
from dshmem.store.formats.entries import Entry
from dshmem.store.formats.notes import Note
from dshmem.store.formats.persona import Persona
from dshmem.store.items import Item, of_entry, of_note
from dshmem.store.ledger.audit import Row
from dshmem.store.ledger.copies import Problem
from dshmem_tui.details import Detail


def as_item(value: object) -> Item | None:
    match value:
        case Entry():
            return of_entry(value)
        case Hit():
            return of_note(Note(value.info, value.text))
        case Item():
            return value
    return None


class Selection(NamedTuple):
    """What a key was pressed on. `marked` is empty unless rows are marked."""

    pane: str
    value: object
    marked: list[object]
    detail: Detail

    @property
    def values(self) -> list[object]:
        return self.marked or [self.value]

    @property
    def items(self) -> list[Item]:
        return list(filter(None, map(as_item, self.values)))

    @property
    def item(self) -> Item:
        """The item under the cursor, whatever is marked."""
        item = as_item(self.value)
        assert item
        return item

    def holds(self, *kinds: type) -> bool:
        return isinstance(self.value, kinds)


class Command(NamedTuple):
    name: str
    keys: str
    group: str  # also the module in `flows` that has it
    applies: Callable[[Selection], object] = lambda _: True
    footer: bool = False
    decides: bool = False  # acts on the card that is showing

    @property
    def opens(self) -> bool:
        """Whether it opens a dialog to type in."""
        return self.name in ("edit", "new", "merge", "reject_why", "search", "bring_in")


def _card(selection: Selection) -> bool:
    return selection.pane == "requests" and selection.value is not None


def _request(selection: Selection) -> bool:
    return selection.holds(Request)


def _worded(selection: Selection) -> bool:
    return isinstance(selection.value, Request) and selection.value.worded is not None


def _addition(selection: Selection) -> bool:
    value = selection.value
    return (
        isinstance(value, Request)
        and [step.verb for step in value.intent.steps] == ["add"]
        and _worded(selection)
    )


def _stored(selection: Selection) -> bool:
    return selection.holds(Item, Entry, Hit)


def _editable(selection: Selection) -> bool:
    whole_page = isinstance(selection.value, Usage) and selection.value.target == "core"
    return (
        whole_page or _stored(selection) or _worded(selection) or selection.holds(Persona, Problem)
    )


def _in_log(selection: Selection) -> bool:
    return selection.pane == "audit"


# An input method swallows letters, so the deciding commands have other keys too.
COMMANDS = (
    Command("approve", "a,plus,＋,ctrl+y", "review", _card, footer=True, decides=True),
    Command("reject", "r,minus,－,ctrl+n", "review", _card, footer=True, decides=True),
    Command("edit", "e", "browse", _editable, footer=True),
    Command("reject_why", "R", "review", _request, footer=True, decides=True),
    Command(
        "swap",
        "s",
        "review",
        lambda s: _addition(s) and any(o.item for o in s.detail.similar),
        footer=True,
        decides=True,
    ),
    Command("new", "n", "browse", lambda s: s.pane in ("core", "archive"), footer=True),
    Command("delete", "d,delete", "browse", lambda s: s.items, footer=True),
    Command(
        "merge",
        "M",
        "browse",
        lambda s: len(s.marked) > 1 and all(isinstance(v, Entry) for v in s.marked),
        footer=True,
    ),
    Command("move", "m", "browse", lambda s: s.items or _addition(s), footer=True),
    Command("always", "A", "review", _request, footer=True, decides=True),
    Command("undo_row", "U", "history", lambda s: s.holds(Row), footer=True),
    Command("filter", "f", "history", _in_log, footer=True),
    Command("undo_session", "X", "history", lambda s: isinstance(s.value, Row) and s.value.session),
    Command("history", "h", "history", lambda s: _stored(s) or s.holds(Persona), footer=True),
    Command("search", "slash,、,／", "navigate", footer=True),
    Command("undo", "u,ctrl+z", "history", footer=True),
    Command("persona", "p", "setup", footer=True),
    Command(
        "mark",
        "space",
        "navigate",
        lambda s: s.pane != "audit" and (_stored(s) or _card(s)),
        footer=True,
    ),
    Command("model", "v", "history", footer=True),
    Command("edit_outside", "E", "browse", _editable),
    Command("copy", "y", "browse", lambda s: s.value is not None),
    Command("forget", "D", "browse", _stored),
    Command("drafts", "b", "browse"),
    Command("restore", "Z", "history"),
    Command("workspace", "w", "setup"),
    Command("preset", "W", "setup"),
    Command("policies", "o", "setup"),
    Command("bring_in", "i", "importing"),
    Command("connect", "c", "setup"),
    Command("theme", "t", "setup"),
    Command("core", "1,１", "navigate"),
    Command("archive", "2,２", "navigate"),
    Command("requests", "3,３", "navigate"),
    Command("audit", "4,４", "navigate"),
    Command("next_pane", "tab,right", "navigate"),
    Command("previous_pane", "shift+tab,left", "navigate"),
    Command("zoom", "enter", "navigate"),
    Command("page_down", "J", "navigate"),
    Command("page_up", "K", "navigate"),
    Command("back", "escape", "navigate"),
    Command("help", "question_mark,？,f1", "setup"),
    Command("quit", "q", "navigate"),
)
BY_NAME = {command.name: command for command in COMMANDS}

_KEY_NAMES = {"plus": "+", "minus": "-", "slash": "/", "question_mark": "?", "escape": "esc"}


def keys_of(command: Command, remapped: Mapping[str, str]) -> list[str]:
    keys = remapped.get(command.name, command.keys).split(",")
    return [_KEY_NAMES.get(key.strip(), key.strip()) for key in keys]
