"""The baselines: a bare three-pane Textual app, and a stock Input over a virtual list."""

import sys

from rich.segment import Segment
from textual.app import App
from textual.containers import Horizontal
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widgets import Input, Static


class Bare(App):
    CSS = "Static { width: 1fr; height: 1fr; border: round white; }"

    def compose(self):
        yield Horizontal(Static("one"), Static("two"), Static("ready"))


class Hits(ScrollView):
    titles = ()

    def render_line(self, y):
        title = self.titles[y] if y < len(self.titles) else ""
        return Strip([Segment(title, self.rich_style)]).crop_extend(
            0, self.size.width, self.rich_style
        )


class Typing(App):
    CSS = "Hits { border: round white; }"

    def compose(self):
        from dshmem import Memory

        self.memory = Memory()
        self.memory.watch()
        yield Input()
        yield Hits()

    def on_mount(self):
        self.query_one(Input).cursor_blink = False
        self.show("")

    def on_input_changed(self, event):
        self.show(event.value)

    def show(self, query):
        results, hits = self.memory.search(query, 50, meaning=False), self.query_one(Hits)
        hits.titles, hits.virtual_size = (
            [hit.title for hit in results.hits],
            Size(40, results.total),
        )
        hits.border_subtitle = f"{results.total} of {results.searched}"
        hits.refresh()


{"bare": Bare, "typing": Typing}[sys.argv[1]]().run()
