"""Scrolling text that is wrapped only as far as it is read, so that its length never shows."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.strip import Strip

from dshmem_tui.widgets.painted import MOVING_KEYS, Ink, Painted, StyledLine, width_of, wrapped


class Paragraph(NamedTuple):
    spans: StyledLine = ()
    gutter: StyledLine = ()
    hanging: bool = False  # the gutter is shown once, not on each wrapped line


def plain(text: str, style: Ink = Ink.PLAIN) -> list[Paragraph]:
    return [Paragraph([(line, style)]) for line in text.split("\n")]


class Reader(Painted, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [*MOVING_KEYS, Binding("space", "turn(1)")]

    def __init__(self, id: str | None = None) -> None:  # noqa: A002
        super().__init__(id=id)
        self.paragraphs: Sequence[Paragraph] = ()
        self._top = 0
        self._rewrap()

    def show(self, paragraphs: Sequence[Paragraph], *, keep_place: bool = False) -> None:
        if not keep_place:
            self._top = 0
        self.paragraphs = paragraphs
        self._rewrap()
        self.action_move(0)

    def on_resize(self) -> None:
        self.show(self.paragraphs, keep_place=True)

    def _rewrap(self) -> None:
        self._lines: list[StyledLine] = []
        self._rest = self._wrap()

    def _wrap(self) -> Iterator[StyledLine]:
        for spans, gutter, hanging in self.paragraphs:
            indent = width_of(gutter)
            for number, line in enumerate(wrapped(spans, max(4, self.size.width - indent - 1))):
                yield [*([(" " * indent, Ink.PLAIN)] if hanging and number else gutter), *line]

    def _reach(self, count: int) -> int:
        self._lines += islice(self._rest, max(0, count - len(self._lines)))
        return len(self._lines)

    def action_move(self, lines: int) -> None:
        height, top = self.size.height, max(0, self._top + lines)
        self._top = max(0, min(top, self._reach(top + height + 1) - height))
        self.refresh()

    def action_turn(self, pages: int) -> None:
        self.action_move(pages * max(1, self.size.height - 1))

    def on_mouse_scroll_down(self) -> None:
        self.action_move(2)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-2)

    def render_line(self, y: int) -> Strip:
        at, height = self._top + y, self.size.height
        count = self._reach(self._top + height + 1)
        arrow = "▼" if y == height - 1 and count > at + 1 else "▲" if y == 0 and at else ""
        line = self._lines[at] if at < count else ()
        if line:
            line = [*line[:-1], (line[-1][0].rstrip(), line[-1][1])]
        return self.paint(line, [(arrow, Ink.WARN)])
