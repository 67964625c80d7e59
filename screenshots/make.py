"""Draws the pictures in this folder from the demo: `python screenshots/make.py`."""

import asyncio
import tempfile
from collections.abc import Iterator
from html import escape
from pathlib import Path

from rich.cells import cell_len
from rich.segment import Segment

from dshmem import Memory
from dshmem_tui import demo
from dshmem_tui.app import MemoryApp

WIDTH, HEIGHT = 9, 19  # of a cell
FONTS = "'DejaVu Sans Mono',Menlo,Consolas,'Noto Sans CJK SC','PingFang SC',monospace"
PICTURES = {
    "review": ((126, 32), "en", []),
    "search-zh": ((126, 32), "zh", ["t", "slash", *"部署"]),
    "narrow": ((48, 24), "en", ["j", "j"]),
    "persona": ((80, 24), "en", ["p", "j", "j"]),
}


def shapes(segment: Segment, x: int, y: int) -> Iterator[str]:
    """Each character is placed on its own, so that wide ones line up in any font."""
    style, width = segment.style, segment.cell_length * WIDTH
    if not (style and style.bgcolor):
        return
    ink, paper = (
        color.get_truecolor().hex for color in (style.color or style.bgcolor, style.bgcolor)
    )
    ink, paper = (paper, ink) if style.reverse else (ink, paper)
    yield f'<path d="M{x} {y}h{width}v{HEIGHT}h-{width}z" fill="{paper}"/>'
    text = segment.text
    drawn = [(x + cell_len(text[:at]) * WIDTH, c) for at, c in enumerate(text) if c != " "]
    if drawn:
        places = " ".join(str(place) for place, _ in drawn)
        letters = escape("".join(letter for _, letter in drawn))
        weight = ' font-weight="bold"' * bool(style.bold)
        yield f'<text x="{places}" y="{y + 14}" fill="{ink}"{weight}>{letters}</text>'


async def draw(size: tuple[int, int], language: str, keys: list[str]) -> str:
    with tempfile.TemporaryDirectory() as home:
        demo.furnish(Path(home), language)
        memory = Memory(home)
        for tool, arguments in demo.CALLS[:5]:
            memory.as_agent(demo.AGENT).call(tool, arguments)
        app = MemoryApp(memory, demo.PLACE, language, demo=True)
        async with app.run_test(size=size) as pilot:
            await pilot.pause(1)
            await pilot.press(*keys)
            await pilot.pause(1)
            strips = app.screen._compositor.render_strips()
    parts = []
    for row, strip in enumerate(strips):
        column = 0
        for segment in strip.simplify():
            parts += shapes(segment, column * WIDTH, row * HEIGHT)
            column += segment.cell_length
    box = f'width="{size[0] * WIDTH}" height="{size[1] * HEIGHT}"'
    look = f'font-family="{FONTS}" font-size="15" shape-rendering="crispEdges"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {box} {look}>', *parts, "</svg>\n"])


if __name__ == "__main__":
    for name, picture in PICTURES.items():
        svg = asyncio.run(draw(*picture))
        Path(__file__).with_name(f"{name}.svg").write_text(svg, encoding="utf-8")
