"""One line of labels, some of which can be clicked."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from textual.events import Click
from textual.geometry import Size

from dshmem_tui.widgets.painted import Ink, Line, Painted, StyledLine, width_of


class Label(NamedTuple):
    spans: StyledLine
    action: str = ""


def key_label(key: str, meaning: str, action: str) -> Label:
    return Label([(f" {key} ", Ink.ACCENT), (f"{meaning} ", Ink.PLAIN)], action)


class Bar(Painted):
    """Labels that do not fit are left out from the end, and `last` stays at the right."""

    _labels: Sequence[Label] = ()
    _last = Label(())

    def show(self, labels: Sequence[Label], last: Label | None = None) -> None:
        last = last or Label(())
        if (labels, last) != (self._labels, self._last):
            self._labels, self._last = labels, last
            self.refresh()

    def _fitting(self) -> list[tuple[int, Label]]:
        placed, end = list[tuple[int, Label]](), 0
        room = self.size.width - width_of(self._last.spans)
        for label in self._labels:
            end += width_of(label.spans)
            if label.action and placed and end > room:
                break
            placed.append((end, label))
        return placed

    def lines(self, size: Size) -> Iterator[Line]:
        yield Line([span for _, label in self._fitting() for span in label.spans], self._last.spans)

    async def on_click(self, event: Click) -> None:
        label = next((label for end, label in self._fitting() if event.x < end), None)
        if event.x >= self.size.width - width_of(self._last.spans):
            label = self._last
        if label and label.action:
            await self.screen.run_action(label.action)
