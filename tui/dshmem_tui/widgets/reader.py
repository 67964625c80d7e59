"""Scrolling text that is wrapped only as far as it is read, so that its length never shows."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.geometry import Size

from dshmem_tui.widgets.painted import Ink, Line, StyledLine, width_of, wrapped
from dshmem_tui.widgets.scrolling import ScrollingLines

_SPLIT_AT_ONCE = 200


class Paragraph(NamedTuple):
    spans: StyledLine = ()
    gutter: StyledLine = ()
    hanging: bool = False  # the gutter is shown once, not on each wrapped line
    max_lines: int | None = None  # past these it ends in an ellipsis
    lines: int = 1  # with more, its one span is that many paragraphs, split only when reached

    @property
    def text(self) -> str:
        return "".join(text for text, _ in (*self.gutter, *self.spans))


def plain(text: str, style: Ink = Ink.PLAIN) -> list[Paragraph]:
    lines = text.split("\n", _SPLIT_AT_ONCE)
    return [Paragraph([(line, style)], lines=line.count("\n") + 1) for line in lines]


def _one_by_one(paragraphs: Sequence[Paragraph]) -> Iterator[Paragraph]:
    for paragraph in paragraphs:
        if paragraph.lines == 1:
            yield paragraph
        else:
            text, ink = paragraph.spans[0]
            yield from (paragraph._replace(spans=[(line, ink)]) for line in text.split("\n"))


def _lines_of(paragraph: Paragraph, width: int) -> Iterator[StyledLine]:
    gutter, indent = paragraph.gutter, width_of(paragraph.gutter)
    lines = wrapped(paragraph.spans, max(4, width - indent - 1))
    for number, line in enumerate(islice(lines, paragraph.max_lines), 1):
        if number == paragraph.max_lines and next(lines, None):
            text, ink = line.pop()
            line.append((text.rstrip() + "…", ink))
        yield [*gutter, *line]
        if paragraph.hanging:
            gutter = [(" " * indent, Ink.PLAIN)]


def lines_needed(paragraphs: Sequence[Paragraph], width: int, at_most: int) -> int:
    """The height at which a reader of this width, scrollbar included, would show them whole."""
    lines = (
        line for paragraph in _one_by_one(paragraphs) for line in _lines_of(paragraph, width - 1)
    )
    return len(list(islice(lines, max(1, at_most))))


class Reader(ScrollingLines):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "turn(1)")]

    def __init__(self, id: str | None = None) -> None:  # noqa: A002
        super().__init__(id=id)
        self.paragraphs: Sequence[Paragraph] = ()
        self._start_wrapping()

    def show(self, paragraphs: Sequence[Paragraph], *, keep_place: bool = False) -> None:
        self.paragraphs = paragraphs
        self._start_wrapping()
        self._show_from(self.scroll_offset.y if keep_place else 0)

    def on_resize(self) -> None:
        self.show(self.paragraphs, keep_place=True)

    def _start_wrapping(self) -> None:
        self._lines: list[StyledLine] = []
        self._paragraphs_left = sum(paragraph.lines for paragraph in self.paragraphs)
        self._unwrapped = self._wrap()

    def _wrap(self) -> Iterator[StyledLine]:
        width = max(0, self.size.width - self.margin_width)
        for paragraph in _one_by_one(self.paragraphs):
            self._paragraphs_left -= 1
            yield from _lines_of(paragraph, width)

    def _wrap_past(self, top: int) -> None:
        """Wraps a screenful from `top`, and a line more. Each paragraph beyond counts as a line."""
        missing = top + self.size.height + 1 - len(self._lines)
        self._lines += islice(self._unwrapped, max(0, missing))
        self.set_line_count(len(self._lines) + self._paragraphs_left)

    def _show_from(self, top: int) -> None:
        self._wrap_past(max(0, top))
        self.scroll_to_line(top)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        self._wrap_past(round(new_value) + self.size.height)  # room for the wheel's next turn
        super().watch_scroll_y(old_value, new_value)

    def action_move(self, lines: int) -> None:
        self._show_from(self.scroll_offset.y + lines)

    def action_turn(self, pages: int) -> None:
        self.action_move(pages * max(1, self.size.height - 1))

    def lines(self, size: Size) -> Iterator[Line]:
        top = self.scroll_offset.y
        self._wrap_past(top)  # the first paint can come before the first resize
        for y, spans in enumerate(self._lines[top : top + size.height]):
            arrow = ""
            if y == size.height - 1 and top + y + 1 < len(self._lines):
                arrow = "▼"
            elif y == 0 and top:
                arrow = "▲"
            last = [(text.rstrip(), ink) for text, ink in spans[-1:]]
            yield Line([*spans[:-1], *last], [(arrow, Ink.WARN)])
