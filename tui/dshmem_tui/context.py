"""What a flow is given to work with, in place of the screen that started it."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, Protocol

from textual.app import App

from dshmem import Memory
from dshmem.domain.actor import Source
from dshmem.domain.audit import AuditFilter
from dshmem.domain.place import Place
from dshmem.memory.person import Person
from dshmem_tui.keymap import Action, Keymap
from dshmem_tui.lanes import Lanes
from dshmem_tui.queue import QueueFilter
from dshmem_tui.selection import PaneName, Selection
from dshmem_tui.state import State
from dshmem_tui.widgets.painted import Ink


class View(Protocol):
    """All that a flow may ask of the main screen."""

    place: Place
    demo: bool

    @property
    def connected(self) -> bool: ...
    def show_connected(self, connected: bool) -> None: ...
    @property
    def log_filter(self) -> AuditFilter: ...
    def filter_log(self, wanted: AuditFilter) -> None: ...
    @property
    def queue_filter(self) -> QueueFilter: ...
    def filter_queue(self, wanted: QueueFilter) -> None: ...
    def flash(self, text: str, ink: Ink = Ink.GOOD, then: Action | None = None) -> None: ...
    def report_progress(self, done: int, total: int, label: str = "") -> None: ...
    def suggest_moved(self, suggested: bool) -> None: ...
    def offer_model(self, offered: bool) -> None: ...
    def go_to(self, pane: PaneName) -> None: ...
    def return_to_list(self) -> bool: ...
    def start_search(self, pane: PaneName) -> None: ...
    def clear_search(self) -> None: ...
    def toggle_mark(self) -> None: ...
    def toggle_group(self) -> None: ...
    def toggle_format(self) -> None: ...
    def clear_marks(self) -> None: ...
    def toggle_zoom(self) -> None: ...
    def turn_detail(self, pages: int) -> None: ...


class Context(NamedTuple):
    app: App[Any]
    memory: Memory
    lanes: Lanes
    state: State  # as it was when the key was pressed
    keymap: Keymap
    view: View

    @property
    def person(self) -> Person:
        """Refused in an agent's shell, where the TUI only reads."""
        return self.memory.as_person(Source.TUI)


# What a command does. One that waits, for a dialog or a lane, returns the rest of its work.
Flow = Callable[[Context, Selection], Awaitable[None] | None]
