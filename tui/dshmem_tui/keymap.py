"""The names of the commands, and the keys that they have on this machine."""

from collections.abc import Mapping, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

_KEY_LABELS = {
    "plus": "+",
    "minus": "-",
    "slash": "/",
    "question_mark": "?",
    "asterisk": "*",
    "equals_sign": "=",
    "escape": "esc",
}


class Action(StrEnum):
    """The values are what people write under `keys:` in config.yaml."""

    APPROVE = auto()
    REJECT = auto()
    EDIT = auto()
    REJECT_WHY = auto()
    SWAP = auto()
    SWAP_WITH = auto()
    BOTH = auto()
    NEW = auto()
    DELETE = auto()
    MERGE = auto()
    MOVE = auto()
    ALWAYS = auto()
    UNDO_ROW = auto()
    FILTER = auto()
    UNDO_SESSION = auto()
    HISTORY = auto()
    SEARCH = auto()
    UNDO = auto()
    PERSONA = auto()
    MARK = auto()
    MARK_GROUP = auto()
    FORMAT = auto()
    MODEL = auto()
    SESSIONS = auto()
    NOT_RELEVANT = auto()
    EDIT_OUTSIDE = auto()
    COPY = auto()
    FORGET = auto()
    LOCAL = auto()
    DRAFTS = auto()
    RESTORE = auto()
    TIDY = auto()
    WORKSPACE = auto()
    PRESET = auto()
    POLICIES = auto()
    IMPORT = "bring_in"
    SYNC = auto()
    CONNECT = auto()
    FETCH_MODEL = auto()
    THEME = auto()
    CORE = auto()
    ARCHIVE = auto()
    REQUESTS = auto()
    AUDIT = auto()
    NEXT_PANE = auto()
    PREVIOUS_PANE = auto()
    ZOOM = auto()
    PAGE_DOWN = auto()
    PAGE_UP = auto()
    BACK = auto()
    HELP = auto()
    QUIT = auto()

    @property
    def link(self) -> str:
        """The Textual action by which a key or a click runs this on the main screen."""
        return f"do('{self}')"


class HelpGroup(StrEnum):
    """In the order of the help screen."""

    REVIEW = auto()
    BROWSE = auto()
    HISTORY = auto()
    IMPORTING = auto()
    SETUP = auto()
    NAVIGATE = auto()


class Shortcut(NamedTuple):
    action: Action
    keys: str  # Textual's names, with commas between
    group: HelpGroup


class Keymap:
    def __init__(self, defaults: Sequence[Shortcut], remapped: Mapping[str, str]) -> None:
        self._keys = {one.action: remapped.get(one.action, one.keys) for one in defaults}
        self._defaults = defaults

    def keys(self, action: Action) -> list[str]:
        names = map(str.strip, self._keys[action].split(","))
        return [_KEY_LABELS.get(name, name) for name in names]

    def key(self, action: Action) -> str:
        return self.keys(action)[0]

    def actions_in(self, group: HelpGroup) -> list[Action]:
        return [one.action for one in self._defaults if one.group is group]
