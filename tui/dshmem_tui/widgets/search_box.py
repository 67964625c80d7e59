"""The line in which the person types to narrow a list."""

from collections.abc import Callable
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.reactive import Reactive
from textual.widgets import Input

from dshmem.domain.limits import MAX_QUERY_CHARS
from dshmem_tui.widgets.rows import RowList


class SearchBox(Input):
    """Reports each edit at once and lays nothing out for it, which is most of a key's cost."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "step(1)"),
        Binding("up", "step(-1)"),
        Binding("escape", "leave"),
    ]
    virtual_size = Reactive(Size(0, 0), layout=False)

    def __init__(self, name: str, results: RowList[Any], edited: Callable[[], object]) -> None:
        self.results, self._edited = results, edited
        super().__init__(id=name, compact=True, max_length=MAX_QUERY_CHARS, select_on_focus=True)
        self.cursor_blink = False
        self.disable_messages(Input.Changed)

    def watch_value(self) -> None:
        self._edited()

    def action_step(self, rows: int) -> None:
        self.results.action_move(rows)

    def action_leave(self) -> None:
        self.results.focus()

    async def action_submit(self) -> None:
        self.action_leave()
