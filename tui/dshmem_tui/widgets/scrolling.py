"""Painted lines with a scrollbar."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.reactive import Reactive
from textual.scroll_view import ScrollView
from textual.scrollbar import ScrollTo

from dshmem_tui.widgets.painted import Painted

_ALL_THE_WAY = 1_000_000_000


# ScrollView's own keys would take the left and right arrows, which change panes.
class ScrollingLines(Painted, ScrollView, can_focus=True, inherit_bindings=False):
    """The scrollbar always has its column, so a change of length needs no layout pass."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)"),
        Binding("up,k", "move(-1)"),
        Binding("pagedown", "turn(1)"),
        Binding("pageup", "turn(-1)"),
        Binding("home,g", f"move(-{_ALL_THE_WAY})"),
        Binding("end,G", f"move({_ALL_THE_WAY})"),
    ]
    virtual_size = Reactive(Size(0, 0), layout=False)

    @property
    def margin_width(self) -> int:
        return self.styles.scrollbar_size_vertical

    def set_line_count(self, count: int) -> None:
        if count != self.virtual_size.height:
            self.virtual_size = Size(0, count)
            self.call_after_refresh(self._size_thumb)  # the lines are painted first

    def _size_thumb(self) -> None:
        if self.show_vertical_scrollbar:
            self.vertical_scrollbar.window_virtual_size = self.virtual_size.height

    def on_scroll_to(self, message: ScrollTo) -> None:
        message.animate = False  # rows that arrive in mid-animation would stop it short

    def scroll_to_line(self, line: int) -> None:
        if line != self.scroll_y:
            self.scroll_to(y=line, animate=False, force=True)
        self.refresh()
