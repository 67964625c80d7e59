"""A list that draws only the rows in view, and asks for those that it does not have yet."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from textual.binding import BindingType
from textual.events import Click
from textual.message import Message
from textual.strip import Strip

from dshmem_tui.widgets.painted import MOVING_KEYS, Ink, Painted, StyledLine, wrapped


class ListRow(NamedTuple):
    key: Hashable
    value: Any
    spans: StyledLine
    right: StyledLine = ()
    below: StyledLine = ()


class RowList(Painted, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [*MOVING_KEYS]

    class Chosen(Message):
        """A double click."""

    def __init__(self, id: str | None = None, *, tall: bool = False) -> None:  # noqa: A002
        super().__init__(id=id)
        self.rows: dict[int, ListRow] = {}
        self.total = self.cursor = self.top = 0
        self.marks: dict[Hashable, ListRow] = {}
        self.fresh: Mapping[Hashable, object] = {}
        self.empty_text = ""
        self.mark_glyphs = " ", "◆"
        self.lit = False
        # Called directly, as a message would put a frame between a list and its detail.
        self.moved: Callable[[RowList, bool], object] = lambda _list, _by_person: None
        self.fetch: Callable[[int], object] = lambda _start: None
        self._tall = tall

    @property
    def current(self) -> ListRow | None:
        return self.rows.get(self.cursor)

    @property
    def _row_height(self) -> int:
        return 2 if self._tall and self.size.height >= 8 else 1

    @property
    def window(self) -> int:
        return max(1, self.size.height // self._row_height)

    def set_rows(self, rows: Sequence[ListRow], *, more: bool = False) -> None:
        """The selection stays on its row, and the row where it was on screen."""
        places = {row.key: at for at, row in enumerate(rows)}
        self.marks = {key: rows[places[key]] for key in self.marks if key in places}
        cursor = places.get(self.current.key, self.cursor) if self.current else self.cursor
        self.set_window(dict(enumerate(rows)), len(rows) + more, cursor)

    def set_window(self, rows: dict[int, ListRow], total: int, cursor: int) -> None:
        self.top += (cursor - self.cursor) * bool(self.top)
        self.rows, self.total = rows, total
        self.go(cursor, by_person=False)

    def add_rows(self, rows: dict[int, ListRow]) -> None:
        near = {at: row for at, row in self.rows.items() if abs(at - self.cursor) < 500}
        self.set_window(near | rows, self.total, self.cursor)

    def go(self, cursor: int, *, by_person: bool = True) -> None:
        self.cursor = max(0, min(cursor, self.total - 1))
        self._show_from(min(max(self.top, self.cursor - self.window + 1), self.cursor))
        self.moved(self, by_person)

    def select(self, key: Hashable, *, by_person: bool = True) -> None:
        at = next((at for at, row in self.rows.items() if row.key == key), self.cursor)
        self.go(at, by_person=by_person)

    def _show_from(self, top: int) -> None:
        self.top = max(0, min(top, self.total - self.window))
        if any(
            at not in self.rows for at in range(self.top, min(self.top + self.window, self.total))
        ):
            self.fetch(self.top)
        self.refresh()

    def toggle_mark(self) -> None:
        if row := self.current:
            if not self.marks.pop(row.key, None):
                self.marks[row.key] = row
            self.go(self.cursor + 1)

    def clear_marks(self) -> None:
        self.marks = {}
        self.go(self.cursor, by_person=False)

    def action_move(self, rows: int) -> None:
        self.go(self.cursor + rows)

    def action_turn(self, pages: int) -> None:
        self.go(self.cursor + pages * self.window)

    def on_resize(self) -> None:
        self.go(self.cursor, by_person=False)

    def on_mouse_scroll_down(self) -> None:
        self._show_from(self.top + 2)

    def on_mouse_scroll_up(self) -> None:
        self._show_from(self.top - 2)

    def on_click(self, event: Click) -> None:
        offset = event.get_content_offset(self)
        if offset and (at := self.top + offset.y // self._row_height) < self.total:
            self.go(at)
            if event.chain > 1:
                self.post_message(self.Chosen())

    def render_line(self, y: int) -> Strip:
        if not self.total:
            lines = list(wrapped([(self.empty_text, Ink.MUTED)], max(4, self.size.width - 2)))
            return self.paint([(" ", Ink.PLAIN), *lines[y]] if y < len(lines) else ())
        at, second = self.top + y // self._row_height, y % self._row_height
        row, selected = self.rows.get(at), at == self.cursor
        thumb = self._thumb(y)
        if row is None:
            return self.paint((), thumb)
        lit = selected and self.lit
        if second:
            return self.paint([("  ", Ink.PLAIN), *row.below], thumb, lit=lit)
        mark = (self.mark_glyphs[row.key in self.marks], Ink.WARN)
        if mark[0] == " " and row.key in self.fresh:
            mark = ("•", Ink.GOOD)
        pointer = ("▸" if selected else " ", Ink.ACCENT if self.lit else Ink.MUTED)
        return self.paint([pointer, mark, *row.spans], [*row.right, *thumb], lit=lit)

    def _thumb(self, y: int) -> StyledLine:
        height = self.size.height
        if self.total <= self.window:
            return [(" ", Ink.PLAIN)]
        size = max(1, height * self.window // self.total)
        start = round((height - size) * self.top / (self.total - self.window))
        return [("▐" if start <= y < start + size else " ", Ink.MUTED)]
