"""What the dialogs share: a titled box over the main screen, and a bar of their keys."""

import asyncio
from collections.abc import Sequence
from typing import Any, ClassVar, TypeVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input

from dshmem_tui.language import t
from dshmem_tui.widgets.bar import Bar, Label, key_label
from dshmem_tui.widgets.painted import printable
from dshmem_tui.widgets.pane import Pane
from dshmem_tui.widgets.reader import Paragraph, Reader, lines_needed

T = TypeVar("T")
_LINES_AROUND = 4  # the status line, the box's border and its keys

# For a dialog whose arrows move in a list, beside text that may be long.
READING_KEYS: list[BindingType] = [
    Binding("J", "turn(1)"),
    Binding("K", "turn(-1)"),
    Binding("q", "close"),
]


class Dialog(ModalScreen[T | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close")]

    def __init__(self, heading: str, body: Sequence[Widget], keys: Sequence[Label]) -> None:
        super().__init__()
        bar = Bar()
        bar.show(keys, key_label("esc", t("key_close"), "close"))
        self.box = Pane(*body, bar, classes="box")
        self.box.entitle(heading)

    def compose(self) -> ComposeResult:
        yield self.box

    def action_close(self) -> None:
        self.finish(None)

    def finish(self, result: T | None) -> None:
        if self.is_active:
            self.dismiss(result)

    async def answer(self, app: App[Any]) -> T | None:
        answered: asyncio.Future[T | None] = asyncio.get_running_loop().create_future()
        app.push_screen(self, answered.set_result)
        return await answered


class Passage(Reader):
    """Text in a dialog, as tall as it needs if the screen allows."""

    def __init__(self, paragraphs: Sequence[Paragraph], *, lines_below: int = 0) -> None:
        super().__init__()
        self.paragraphs, self._lines_below = paragraphs, lines_below
        self._start_wrapping()
        self.styles.height = 1

    def on_resize(self) -> None:
        room = self.app.size.height - _LINES_AROUND - self._lines_below
        self.styles.height = lines_needed(self.paragraphs, self.size.width, room)


def line_input(value: str = "", placeholder: str = "") -> Input:
    box = Input(printable(value), placeholder, compact=True, select_on_focus=False)
    box.cursor_blink = False
    return box


class InputDialog(Dialog[str]):
    """One line of text."""

    def __init__(self, heading: str, placeholder: str = "", value: str = "") -> None:
        self._input = line_input(value, placeholder)
        super().__init__(heading, [self._input], [key_label("enter", t("key_ok"), "submit")])

    def on_input_submitted(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        self.finish(self._input.value.strip())


class TextDialog(Dialog[None]):
    """Text to read."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,enter,question_mark,？", "close")]

    def __init__(self, heading: str, paragraphs: Sequence[Paragraph]) -> None:
        super().__init__(heading, [Passage(paragraphs)], [key_label("↑↓", t("key_scroll"), "")])
