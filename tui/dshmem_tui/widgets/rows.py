"""A list that draws only the rows in view, and asks for those that it does not have yet."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import count
from typing import Generic, NamedTuple, TypeVar

from textual.events import Click
from textual.geometry import Size
from textual.message import Message

from dshmem_tui.widgets.painted import Ink, Line, StyledLine, wrapped
from dshmem_tui.widgets.scrolling import ScrollingLines

T = TypeVar("T")


class ListRow(NamedTuple, Generic[T]):
    key: Hashable
    value: T
    spans: StyledLine = ()
    right: StyledLine = ()
    below: StyledLine = ()
    heading: bool = False  # of the rows after it; the cursor passes over it


class RowList(ScrollingLines, Generic[T]):
    class Chosen(Message):
        """A double click."""

    def __init__(self, id: str | None = None, *, tall: bool = False) -> None:  # noqa: A002
        super().__init__(id=id)
        self.rows: dict[int, ListRow[T]] = {}
        self.total = self.cursor = 0
        self.marks: dict[Hashable, ListRow[T]] = {}
        self.fresh: Mapping[Hashable, object] = {}
        self.empty_text = ""
        self.mark_glyphs = " ", "◆"
        self.lit = False
        # Called directly, as a message would put a frame between a list and its detail.
        self.moved: Callable[[RowList[T], bool], object] = lambda _list, _by_person: None
        self.fetch: Callable[[int], object] = lambda _start: None
        # For a long list that changes often: gives a row its spans once it is in view.
        self.dress: Callable[[ListRow[T]], ListRow[T]] = lambda row: row
        self._tall = tall

    @property
    def current(self) -> ListRow[T] | None:
        return self.rows.get(self.cursor)

    @property
    def _row_height(self) -> int:
        return 2 if self._tall and self.size.height >= 8 else 1

    @property
    def window(self) -> int:
        return max(1, self.size.height // self._row_height)

    @property
    def top(self) -> int:
        return self.scroll_offset.y // self._row_height

    def set_rows(
        self, rows: Sequence[ListRow[T]], *, more: bool = False, at: Hashable = None
    ) -> None:
        """The selection stays on its row, or goes to `at`, and keeps its place on screen."""
        places = {row.key: at for at, row in enumerate(rows)}
        self.marks = {key: rows[places[key]] for key in self.marks if key in places}
        if at is None and self.current:
            at = self.current.key
        cursor = places.get(at, self.cursor)
        self.set_window(dict(enumerate(rows)), len(rows) + int(more), cursor)

    def set_window(self, rows: dict[int, ListRow[T]], total: int, cursor: int) -> None:
        """A list that is at its top stays there, and so does one scrolled away from its cursor."""
        top = self.top
        in_view = top <= self.cursor < top + self.window
        if top:
            top += cursor - self.cursor
        self.rows, self.total = rows, total
        self.cursor = max(0, min(cursor, total - 1))
        self._show_from(self._top_with_cursor(top) if in_view else top)
        self.moved(self, False)

    def start_over(self, rows: dict[int, ListRow[T]], total: int) -> None:
        self.rows, self.total = rows, total
        self.go(0, by_person=False)

    def add_rows(self, rows: dict[int, ListRow[T]]) -> None:
        near = {at: row for at, row in self.rows.items() if abs(at - self.cursor) < 500}
        self.rows = near | rows
        self._fetch_missing()
        self.refresh()
        self.moved(self, False)

    def go(self, cursor: int, *, by_person: bool = True) -> None:
        cursor = max(0, min(cursor, self.total - 1))
        if self._is_heading(cursor):
            cursor += -1 if 0 < cursor < self.cursor else 1
        self.cursor = cursor
        self._show_from(self._top_with_cursor(self.top))
        self.moved(self, by_person)

    def _is_heading(self, at: int) -> bool:
        return at in self.rows and self.rows[at].heading

    def select(self, key: Hashable, *, by_person: bool = True) -> None:
        at = next((at for at, row in self.rows.items() if row.key == key), self.cursor)
        self.go(at, by_person=by_person)

    def _top_with_cursor(self, top: int) -> int:
        with_heading = self.cursor - int(self._is_heading(self.cursor - 1))
        return max(min(top, with_heading), self.cursor - self.window + 1)

    def _show_from(self, top: int) -> None:
        spare_lines = self.size.height % self._row_height
        self.set_line_count(self.total * self._row_height + spare_lines)
        self.scroll_to_line(max(0, min(top, self.total - self.window)) * self._row_height)
        self._fetch_missing()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._fetch_missing()

    def _fetch_missing(self) -> None:
        in_view = range(self.top, min(self.top + self.window, self.total))
        if any(at not in self.rows for at in in_view):
            self.fetch(self.top)

    def toggle_mark(self) -> None:
        if row := self.current:
            if not self.marks.pop(row.key, None):
                self.marks[row.key] = row
            self.go(self.cursor + 1)

    def toggle_marks(self, rows: Sequence[ListRow[T]]) -> None:
        """Marks them all or, if they all are marked, none."""
        if all(row.key in self.marks for row in rows):
            for row in rows:
                del self.marks[row.key]
        else:
            self.marks.update((row.key, row) for row in rows)
        self.go(self.cursor)

    def clear_marks(self) -> None:
        self.marks = {}
        self.go(self.cursor, by_person=False)

    def action_move(self, rows: int) -> None:
        self.go(self.cursor + rows)

    def action_turn(self, pages: int) -> None:
        self.go(self.cursor + pages * self.window)

    def on_resize(self) -> None:
        self.go(self.cursor, by_person=False)

    def on_click(self, event: Click) -> None:
        offset = event.get_content_offset(self)
        if offset and (at := self.top + offset.y // self._row_height) < self.total:
            self.go(at + int(self._is_heading(at)))
            if event.chain > 1:
                self.post_message(self.Chosen())

    def lines(self, size: Size) -> Iterator[Line]:
        if not self.total:
            for spans in wrapped([(self.empty_text, Ink.MUTED)], max(4, size.width - 2)):
                yield Line([(" ", Ink.PLAIN), *spans])
            return
        is_tall = self._row_height > 1
        for at in count(self.top):
            row, selected = self.rows.get(at), at == self.cursor
            row = row and self.dress(row)
            yield self._first_line(row, selected=selected) if row else Line()
            if is_tall:
                below = [("  ", Ink.PLAIN), *row.below] if row else []
                yield Line(below, lit=bool(row and selected and self.lit))

    def _first_line(self, row: ListRow[T], *, selected: bool) -> Line:
        if row.heading:
            return Line([(" ", Ink.PLAIN), *row.spans], row.right)
        mark = (self.mark_glyphs[row.key in self.marks], Ink.WARN)
        if mark[0] == " " and row.key in self.fresh:
            mark = ("•", Ink.GOOD)
        pointer = ("▸" if selected else " ", Ink.ACCENT if self.lit else Ink.MUTED)
        return Line([pointer, mark, *row.spans], row.right, selected and self.lit)
