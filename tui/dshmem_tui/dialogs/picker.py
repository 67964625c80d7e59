"""Choose a row, with a preview of it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from textual.binding import Binding, BindingType
from textual.events import Key

from dshmem_tui.dialogs.dialog import READING_KEYS, Dialog, Passage
from dshmem_tui.lanes import Lane, Lanes
from dshmem_tui.language import t
from dshmem_tui.widgets.bar import key_label
from dshmem_tui.widgets.reader import Paragraph, Reader
from dshmem_tui.widgets.rows import ListRow, RowList

T = TypeVar("T")


class Picked(NamedTuple, Generic[T]):
    key: str
    value: T
    unticked: set[Hashable]


class Picker(Dialog[Picked[T]]):
    """`keys` maps each key that answers, enter among them, to its meaning."""

    BINDINGS: ClassVar[list[BindingType]] = READING_KEYS

    def __init__(
        self,
        lanes: Lanes,
        heading: str,
        rows: Sequence[ListRow[T]],
        keys: Mapping[str, str],
        preview: Callable[[T], Sequence[Paragraph]] | None = None,
        at: Hashable = None,
        ticks: bool = False,
    ) -> None:
        self.list, self.reader = RowList[T](), Reader()
        self._lanes, self._preview, self._keys, self._ticks = lanes, preview, keys, ticks
        shown = [key_label(key, meaning, f"pick('{key}')") for key, meaning in keys.items()]
        if ticks:
            shown.append(key_label("space", t("key_tick"), "tick"))
        if preview:
            shown.append(key_label("J/K", t("key_scroll"), "turn(1)"))
        super().__init__(heading, [self.list, self.reader] if preview else [self.list], shown)
        self.set_class(preview is not None, "-previewed")
        self.list.lit, self.list.empty_text = True, t("nothing_here")
        self.list.styles.height = max(1, len(rows))
        if ticks:
            self.list.mark_glyphs = "✓ ", "  "
        self._rows, self._at = rows, at
        self._previewed: ListRow[T] | None = None

    def on_mount(self) -> None:
        self.list.set_rows(self._rows)
        self.list.moved = self._moved
        if self._at is None:
            self.list.go(0)
        else:
            self.list.select(self._at)

    def _moved(self, rows: RowList[T], _by_person: bool) -> None:
        row, preview = rows.current, self._preview
        if row and preview and row is not self._previewed:
            self._previewed = row
            self._lanes.load(Lane.PREVIEW, lambda: preview(row.value), self.reader.show)

    def on_key(self, event: Key) -> None:
        if event.key in self._keys:
            event.stop()
            self.action_pick(event.key)
        elif event.key == "space":
            self.action_tick()

    def on_row_list_chosen(self) -> None:
        if "enter" in self._keys and not self._ticks:
            self.action_pick("enter")

    def action_pick(self, key: str) -> None:
        if row := self.list.current:
            self.finish(Picked(key, row.value, set(self.list.marks)))

    def action_tick(self) -> None:
        if self._ticks:
            self.list.toggle_mark()

    def action_turn(self, pages: int) -> None:
        self.reader.action_turn(pages)


class Question(Dialog[bool]):
    """Something to read, and two answers. The cursor starts on the first."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "answer"), *READING_KEYS]
    AUTO_FOCUS = "RowList"

    def __init__(
        self, heading: str, about: Sequence[Paragraph], answers: Sequence[ListRow[bool]]
    ) -> None:
        self.list, self._answers = RowList[bool](), answers
        self._about = Passage([*about, Paragraph()], lines_below=len(answers))
        keys = [key_label("enter", t("key_choose"), "answer")]
        super().__init__(heading, [self._about, self.list], keys)
        self.list.lit, self.list.styles.height = True, len(answers)

    def on_mount(self) -> None:
        self.list.set_rows(self._answers)

    def action_answer(self) -> None:
        self.finish(self._answers[self.list.cursor].value)

    def on_row_list_chosen(self) -> None:
        self.action_answer()

    def action_turn(self, pages: int) -> None:
        self._about.action_turn(pages)
