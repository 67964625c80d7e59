"""Terminal screens as SVG, still or moving."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from textual.strip import Strip

WIDTH, HEIGHT, BASELINE = 9, 19, 14  # of a cell
FONTS = "'DejaVu Sans Mono',Menlo,Consolas,'Noto Sans CJK SC','PingFang SC',monospace"

_RUNS = re.compile(
    "(?P<narrow>[!-~]+(?: [!-~]+)*)|(?P<wide>[\u4e00-\u9fff]+)|(?P<rule>─+)|(?P<post>│)|[^ ]"
)


class Frame(NamedTuple):
    lines: Sequence[Strip]
    paper: str  # the colour behind everything
    seconds: float = 0


def _shapes(segment: Segment, x: int, behind: str) -> Iterator[str]:
    """Each run of one width is placed on its own, so that columns line up in any font."""
    style, width, text = segment.style, segment.cell_length * WIDTH, segment.text
    if not (style and style.bgcolor):
        return
    colors = (style.color or style.bgcolor, style.bgcolor)
    ink, paper = (color.get_truecolor().hex for color in colors)
    ink, paper = (paper, ink) if style.reverse else (ink, paper)
    if paper != behind:
        yield f'<path d="M{x} -{BASELINE}h{width}v{HEIGHT}h-{width}z" fill="{paper}"/>'
    texts, strokes = [], []
    for run in _RUNS.finditer(text):
        left, length = x + cell_len(text[: run.start()]) * WIDTH, cell_len(run[0]) * WIDTH
        if run["rule"]:
            strokes.append(f"M{left} {HEIGHT / 2 - BASELINE}h{length}")
        elif run["post"]:
            strokes.append(f"M{left + WIDTH / 2} -{BASELINE}v{HEIGHT}")
        else:
            fit = f' textLength="{length}"' if run["narrow"] and len(run[0]) > 1 else ""
            fit = ' class="w"' if run["wide"] else fit
            texts.append(f'<text x="{left}"{fit}>{escape(run[0])}</text>')
    if strokes:
        yield f'<path d="{"".join(strokes)}" stroke="{ink}"/>'
    if texts:
        bold, italic = ' font-weight="bold"', ' font-style="italic"'
        look = bold * bool(style.bold) + italic * bool(style.italic)
        yield f'<g fill="{ink}"{look}>{"".join(texts)}</g>'


def _pieces(strip: Strip, behind: str) -> list[str]:
    """A line, in a piece for each pane, as the panes change one at a time."""
    pieces, column = [""], 0
    for segment in strip.simplify():
        pieces[-1] += "".join(_shapes(segment, column * WIDTH, behind))
        column += segment.cell_length
        if segment.text.endswith("│") and 1 < column < strip.cell_length:
            pieces.append("")
    return pieces


def _timing(frames: Sequence[Frame]) -> Iterator[str]:
    """Where nothing may move, the first frame stands."""
    total, start = sum(frame.seconds for frame in frames), 0.0
    yield "<style>@media (prefers-reduced-motion:no-preference){"
    for number, frame in enumerate(frames):
        shown, hidden = (f"{100 * at / total:.2f}%" for at in (start, start + frame.seconds))
        steps = f"0%{{opacity:0}}{shown}{{opacity:1}}{hidden},100%{{opacity:0}}"
        yield f"@keyframes f{number}{{{steps}}}"
        yield f"#f{number}{{animation:f{number} {total:g}s step-end infinite}}"
        start += frame.seconds
    yield "}</style>"


def picture(frames: Sequence[Frame]) -> str:
    """A piece that several frames have is drawn once."""
    first = frames[0]
    numbers: dict[str, int] = {}
    screens = []
    for at, frame in enumerate(frames):
        uses = []
        for row, strip in enumerate(frame.lines):
            for piece in _pieces(strip, first.paper):
                number = numbers.setdefault(piece, len(numbers))
                uses.append(f'<use href="#l{number}" y="{row * HEIGHT + BASELINE}"/>')
        screens.append(f'<g id="f{at}" opacity="{int(not at)}">{"".join(uses)}</g>')
    box = f'width="{first.lines[0].cell_length * WIDTH}" height="{len(first.lines) * HEIGHT}"'
    look = f'font-family="{FONTS}" font-size="15" shape-rendering="crispEdges"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {box} {look}>',
        "<style>.w{font-size:16px;letter-spacing:2px}</style>",
        *(_timing(frames) if len(frames) > 1 else ()),
        f'<rect {box} fill="{first.paper}"/><defs>',
        *(f'<g id="l{number}">{shapes}</g>' for shapes, number in numbers.items()),
        "</defs>",
        *screens,
        "</svg>\n",
    ]
    return "\n".join(parts)
