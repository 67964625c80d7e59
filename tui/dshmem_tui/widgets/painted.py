"""Styled spans, and the one place where they become cells on the screen."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum, auto
from functools import cache, cached_property, lru_cache
from itertools import chain, islice, repeat
from typing import NamedTuple, Self

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.cache import LRUCache
from textual.geometry import Region, Size
from textual.markup import parse_style
from textual.strip import Strip
from textual.widget import Widget

from dshmem.domain.text import visible


class Ink(StrEnum):
    """What text means. `_LOOKS` gives each its look."""

    PLAIN = auto()
    MUTED = auto()
    STRONG = auto()
    ACCENT = auto()
    GOOD = auto()
    BAD = auto()
    WARN = auto()
    MATCH = auto()
    ADDED = auto()
    REMOVED = auto()
    BADGE = auto()
    CURSOR = auto()
    EMPHASIS = auto()
    CODE = auto()
    HEADING = auto()


# Not component classes in a style sheet: Textual matches each of those anew, for every widget,
# whenever a class changes above it, which was a third of the time to the first frame.
_LOOKS = {
    Ink.PLAIN: "$foreground",
    Ink.MUTED: "$foreground 58%",
    Ink.STRONG: "$foreground bold",
    Ink.ACCENT: "$text-primary",
    Ink.GOOD: "$text-success",
    Ink.BAD: "$text-error",
    Ink.WARN: "$text-warning bold",
    Ink.MATCH: "bold underline $text-warning on $warning 22%",
    Ink.ADDED: "bold underline $text-success on $success 25%",
    Ink.REMOVED: "bold underline $text-error on $error 25%",
    Ink.BADGE: "$text-warning bold reverse",
    Ink.CURSOR: "on $primary 25%",
    Ink.EMPHASIS: "$foreground italic",
    Ink.CODE: "$text-primary on $foreground 8%",
    Ink.HEADING: "$text-primary bold",
}

_VARIABLE = re.compile(r"\$([\w-]+)")
_parsed = cache(parse_style)

StyledText = tuple[str, Ink]
StyledLine = Sequence[StyledText]


class Line(NamedTuple):
    spans: StyledLine = ()
    right: StyledLine = ()  # set flush right, if there is room for it
    lit: bool = False


_KEPT_LINES = 128
_SLICE = 2000
_ROOMY = 36  # in a narrower line, what is set flush right gives way sooner
_WIDE = "\u2e80-\ud7af\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
# A line may break after a space or a CJK character, but not before closing punctuation.
_UNBROKEN = rf"[{_WIDE}][，。、；：！？）」』”]* *|[^ {_WIDE}]+[，。、；：！？）]* *| +"


def printable(text: str) -> str:
    return visible(text).replace("\t", "    ").replace("\n", "␊")


def marked(text: str, ranges: Sequence[tuple[int, int]], style: Ink, mark: Ink) -> list[StyledText]:
    spans, at = [], 0
    for start, end in ranges:
        spans += [(text[at:start], style), (text[start:end], mark)]
        at = end
    return [*spans, (text[at:], style)]


def width_of(spans: StyledLine) -> int:
    return sum(cell_len(printable(text)) for text, _ in spans)


@lru_cache(256)
def in_cells(text: str, width: int) -> str:
    """Cut or padded to exactly this width."""
    shown = printable(text[: width + 1])
    return (
        set_cell_size(shown, width - 1) + "…"
        if cell_len(shown) > width
        else set_cell_size(shown, width)
    )


def _in_slices(spans: StyledLine) -> Iterator[StyledText]:
    """So that the first lines of a megabyte cost no more than those of a page."""
    for text, style in spans:
        start = 0
        while len(text) - start > _SLICE:
            end = text.rfind(" ", start, start + _SLICE) + 1 or start + _SLICE
            yield text[start:end], style
            start = end
        yield text[start:], style


def wrapped(spans: StyledLine, width: int) -> Iterator[list[StyledText]]:
    line: list[StyledText] = []
    used = 0
    for text, style in _in_slices(spans):
        shown = printable(text)
        if used + (size := cell_len(shown)) <= width:
            line.append((shown, style))
            used += size
            continue
        for word in (found[0] for found in re.finditer(_UNBROKEN, shown)):
            for piece in chop_cells(word, width) if cell_len(word.rstrip()) > width else [word]:
                if used and used + cell_len(piece.rstrip()) > width:
                    yield line
                    line, used = [], 0
                line.append((piece, style))
                used += cell_len(piece)
    yield line


class Painted(Widget):
    """A line that was on show lately is the same Strip again, with all that Textual has cached."""

    ALLOW_SELECT = False
    _lines_shown: list[Strip] | None = None

    @cached_property
    def _inks(self) -> dict[tuple[Ink, bool], Style]:
        return {}

    @cached_property
    def _strips(self) -> LRUCache[tuple[Line, int], Strip]:
        return LRUCache(_KEPT_LINES)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._inks.clear()
        self._strips.clear()
        self._lines_shown = None

    def refresh(self, *regions: Region, **options: bool) -> Self:
        self._lines_shown = None
        return super().refresh(*regions, **options)

    @property
    def margin_width(self) -> int:
        """Of what is left blank at the right."""
        return 0

    def lines(self, size: Size) -> Iterable[Line]:
        """From the top of the view. Any that are missing are blank."""
        raise NotImplementedError

    def render_line(self, y: int) -> Strip:
        return self._painted_lines()[y]

    def render_lines(self, crop: Region) -> list[Strip]:
        """Textual makes every line anew to add borders and padding, even where there are none."""
        if any(self.styles.gutter):
            return super().render_lines(crop)
        strips, (_, background) = (
            self._painted_lines()[crop.y : crop.bottom],
            self.background_colors,
        )
        for line_filter in self.get_line_filters():
            strips = [strip.apply_filter(line_filter, background) for strip in strips]
        return [strip.crop(crop.x, crop.right) for strip in strips]

    def _painted_lines(self) -> list[Strip]:
        size, shown = self.size, self._lines_shown
        if not (shown and (shown[0].cell_length, len(shown)) == size):
            lines = islice(chain(self.lines(size), repeat(Line())), size.height)
            margin = self.margin_width
            shown = [self._strip(line, size.width, margin) for line in lines]
            self._lines_shown = shown
        return shown

    def _strip(self, line: Line, width: int, margin: int) -> Strip:
        key = Line(tuple(line.spans), tuple(line.right), line.lit), width
        if key not in self._strips:
            segments = [
                *self._segments(line, max(0, width - margin)),
                Segment(" " * min(width, margin), self._style(Ink.PLAIN, lit=False)),
            ]
            self._strips[key] = Strip(Segment.simplify(filter(None, segments)), width)
        return self._strips[key]

    def _segments(self, line: Line, width: int) -> Iterator[Segment]:
        has_room = width_of(line.right) <= width // (2 if width >= _ROOMY else 4)
        right = line.right if has_room else ()
        room = width - width_of(right)
        for text, ink in line.spans:
            shown = printable(text[: room * 4 + 1])
            if cell_len(shown) > room:
                shown = set_cell_size(shown, max(room - 1, 0)) + "…" * bool(room)
            room -= cell_len(shown)
            yield Segment(shown, self._style(ink, line.lit))
        yield Segment(" " * room, self._style(Ink.PLAIN, line.lit))
        for text, ink in right:
            yield Segment(printable(text), self._style(ink, line.lit))

    def _style(self, ink: Ink, lit: bool) -> Style:
        if (ink, lit) not in self._inks:
            style, variables = self.visual_style, self.app.theme_variables
            for layer in (Ink.CURSOR, ink) if lit else (ink,):
                look = _VARIABLE.sub(lambda name: variables[name[1]], _LOOKS[layer])
                style += _parsed(look)
            self._inks[ink, lit] = style.rich_style
        return self._inks[ink, lit]
