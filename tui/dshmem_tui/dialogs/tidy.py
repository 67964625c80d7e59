"""A list of findings that stays up while they are settled, one key each."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import ClassVar, Generic, NamedTuple, TypeVar

from textual.binding import BindingType
from textual.events import Key

from dshmem_tui.dialogs.dialog import READING_KEYS, Dialog
from dshmem_tui.lanes import Lane, Lanes
from dshmem_tui.language import say, t
from dshmem_tui.widgets.bar import Bar, Label, key_label
from dshmem_tui.widgets.painted import width_of
from dshmem_tui.widgets.reader import Paragraph, Reader
from dshmem_tui.widgets.rows import ListRow, RowList

T = TypeVar("T")


class Listed(NamedTuple, Generic[T]):
    rows: Sequence[ListRow[T]]
    heading: str


class Choice(NamedTuple):
    meaning: str
    run: Callable[[], Awaitable[str]]  # gives what to say once it is done


class TidyDialog(Dialog[None], Generic[T]):
    BINDINGS: ClassVar[list[BindingType]] = READING_KEYS

    def __init__(
        self,
        lanes: Lanes,
        look: Callable[[], Awaitable[Listed[T]]],
        evidence: Callable[[T], Sequence[Paragraph] | None],
        choices: Callable[[T], Mapping[str, Choice]],
        undo: Mapping[str, Choice],
    ) -> None:
        self.list, self.reader, self._keys = RowList[T](), Reader(), [Bar(), Bar()]
        self._lanes, self._look, self._evidence = lanes, look, evidence
        self._choices, self._undo = choices, undo
        self._shown: ListRow[T] | None = None
        self._outdated: ListRow[T] | None = None
        self._busy = True
        undo_key, undoing = next(iter(undo.items()))
        keys = [
            key_label(undo_key, undoing.meaning, f"choose('{undo_key}')"),
            key_label("J/K", t("key_scroll"), "turn(1)"),
        ]
        super().__init__(say("tidy.heading"), [self.list, self.reader, *self._keys], keys)
        self.list.lit, self.list.empty_text = True, say("tidy.looking")
        for bar in self._keys:
            bar.add_class("choices")

    def on_mount(self) -> None:
        self.list.moved = self._moved
        self._lanes.start(self._look_again(""))

    async def _look_again(self, remark: str) -> None:
        try:
            listed = await self._look()
        finally:
            self._busy = False
        if self.is_attached:
            self.box.entitle(listed.heading, remark)
            self.list.empty_text = say("tidy.nothing")
            self.list.styles.height = max(1, len(listed.rows))
            self.list.set_rows(listed.rows)
            self.list.go(self.list.cursor, by_person=False)

    def _moved(self, rows: RowList[T], _by_person: bool) -> None:
        row = rows.current
        self._show_keys()
        if row is None:
            self._shown = None
            self.reader.show(())
        elif row != self._shown:
            self._lanes.load(
                Lane.PREVIEW, partial(self._evidence, row.value), partial(self._show, row)
            )

    def _show(self, row: ListRow[T], evidence: Sequence[Paragraph] | None) -> None:
        """Without evidence, the row is about something that has changed since it was listed."""
        self._shown = None if evidence is None else row
        self.reader.show(evidence or ())
        if evidence is None and row != self._outdated and not self._busy:
            self._outdated, self._busy = row, True
            self._lanes.start(self._look_again(""))

    def _show_keys(self) -> None:
        """On two lines where one is too short, as no key may be left out."""
        row, room = self.list.current, self.list.size.width
        lines: tuple[list[Label], list[Label]] = ([], [])
        for key, choice in self._choices(row.value).items() if row else ():
            label = key_label(key, choice.meaning, f"choose('{key}')")
            room -= width_of(label.spans)
            lines[room < 0].append(label)
        for bar, labels in zip(self._keys, lines, strict=True):
            bar.display = bool(labels)
            bar.show(labels)

    def on_key(self, event: Key) -> None:
        self.action_choose(event.key)

    def action_choose(self, key: str) -> None:
        """Only about the finding whose evidence is showing."""
        row, choice = self.list.current, self._undo.get(key)
        if row and row == self._shown:
            choice = choice or self._choices(row.value).get(key)
        if choice and not self._busy:
            self._busy = True
            self._lanes.start(self._run(choice))

    async def _run(self, choice: Choice) -> None:
        remark = ""
        try:
            remark = await choice.run()
        finally:
            await self._look_again(remark)

    def action_turn(self, pages: int) -> None:
        self.reader.action_turn(pages)
