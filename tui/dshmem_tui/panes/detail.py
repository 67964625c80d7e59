"""The selection in full. For a request, this is the card that `a` and `r` act on."""

import time
from collections.abc import Callable
from typing import NamedTuple

from textual.timer import Timer

from dshmem import Memory
from dshmem.domain.items import Item
from dshmem.errors import Code, DshmemError
from dshmem_tui.details import describe, with_story
from dshmem_tui.lanes import Lane, Lanes
from dshmem_tui.likeness import sure_match
from dshmem_tui.panes.next_card import Foreseen
from dshmem_tui.selection import Detail, Subject, stored_item
from dshmem_tui.state import State
from dshmem_tui.widgets.pane import Pane
from dshmem_tui.widgets.reader import Paragraph, Reader, lines_needed
from dshmem_tui.widgets.rows import ListRow

# A key that lands this soon after a card came by itself was meant for something else.
SETTLE_SECONDS = 0.35
_BORDER_LINES, _BORDER_AND_PADDING_CELLS = 2, 3
_STORY_DELAY = 0.12
_SLACK_LINES = 2  # left empty rather than have the pane jump with every row

Hint = Callable[[Detail], str]


class _Asked(NamedTuple):
    row: ListRow[Subject] | None
    state: State
    outdated: bool = False


class DetailPane(Pane):
    def __init__(self, memory: Memory, lanes: Lanes, shown: Callable[[], object]) -> None:
        self.reader = Reader("detail")
        super().__init__(self.reader, id="detail-pane")
        self.detail = Detail()
        self.row: ListRow[Subject] | None = (
            None  # the row that is on screen, which may lag the selection
        )
        self.hint = ""
        self.markdown = self.zoomed = False
        self._height = 0
        self._story_due: Timer | None = None
        self._memory, self._lanes, self._shown = memory, lanes, shown
        self._asked: _Asked | None = None
        self._by_person = False
        self._settled_at = 0.0
        self._is_foreseen = False  # read before the last decision, so no key may act on it yet

    @property
    def settled(self) -> bool:
        return time.monotonic() >= self._settled_at and not self._is_foreseen

    def unsettle(self) -> None:
        self._settled_at = time.monotonic() + SETTLE_SECONDS
        self.set_timer(SETTLE_SECONDS + 0.01, self.retitle)
        self.retitle()

    def retitle(self) -> None:
        self.entitle(self.detail.title, self.hint if self.settled else "")

    def follow(
        self,
        row: ListRow[Subject] | None,
        state: State,
        hint: Hint,
        *,
        by_person: bool,
        foreseen: Foreseen | None = None,
    ) -> None:
        """A `foreseen` card stands in until the next state has it read again."""
        asked = self._asked
        if asked and asked.row is row and asked.state is state and not asked.outdated:
            if row is self.row:  # marks have changed what the keys would do
                self.hint = hint(self.detail)
                self.retitle()
            return
        if not asked or _key(asked.row) != _key(row):
            self._by_person = by_person
        markdown = self.markdown
        self._asked = _Asked(row, state)
        if row and foreseen and foreseen.request_id == row.key:
            self._lanes.drop_loads(Lane.DETAIL)
            self._show(row, foreseen.detail, hint(foreseen.detail), is_foreseen=True)
            return

        def read() -> Detail:
            if row is None:
                return Detail()
            try:
                with self._memory.at_one_glance():
                    return describe(self._memory, row.value, state, markdown=markdown)
            except DshmemError as error:
                if error.code != Code.PROPOSAL_NOT_FOUND:  # decided elsewhere just now
                    raise
                return Detail()

        self._lanes.load(Lane.DETAIL, read, lambda detail: self._show(row, detail, hint(detail)))

    def read_again(self) -> None:
        """The next `follow` reads the row anew, though nothing in the store has changed."""
        if self._asked:
            self._asked = self._asked._replace(outdated=True)

    def _show(
        self, row: ListRow[Subject] | None, detail: Detail, hint: str, *, is_foreseen: bool = False
    ) -> None:
        if not self._asked or _key(self._asked.row) != _key(row):
            return
        same = _key(row) == _key(self.row)
        unexpected = _at_stake(detail) != _at_stake(self.detail) if same else not self._by_person
        if same and self._is_foreseen and time.monotonic() >= self._settled_at:
            unexpected = True  # the reading came late, and may differ from what was looked at
        item = stored_item(row.value) if row else None
        self._await_story(item, detail)
        if same and item:  # the story that is showing stays until the new one has been read
            detail = detail._replace(
                footnote=self.detail.footnote, small_print=self.detail.small_print
            )
        self.row, self.detail, self.hint = row, detail, hint
        self._is_foreseen = is_foreseen
        if hint and unexpected:
            self.unsettle()
        elif not same:
            self._settled_at = 0.0
        self._fill(keep_place=same)
        self.retitle()
        self._shown()

    def _await_story(self, item: Item | None, bare: Detail) -> None:
        """An item's past can take a while to read, so that starts once the cursor has rested."""
        if self._story_due:
            self._story_due.stop()
        self._story_due = None
        if item is None:
            return

        def show(detail: Detail) -> None:
            if self._story_due is due:
                self._story_due, self.detail = None, detail
                self._fill(keep_place=True)
                self._shown()

        def load() -> None:
            self._lanes.load(Lane.STORY, lambda: with_story(self._memory, item, bare), show)

        self._story_due = due = self.set_timer(_STORY_DELAY, load)

    def _fill(self, *, keep_place: bool) -> None:
        paragraphs = self.detail.paragraphs
        if below := self.detail.small_print if self.zoomed else self.detail.footnote:
            paragraphs = [*paragraphs, Paragraph(), *below]
        self.reader.show(paragraphs, keep_place=keep_place)

    def zoom(self, zoomed: bool) -> None:
        if zoomed != self.zoomed:
            self.zoomed = zoomed
            self.styles.height = "1fr" if zoomed else self._height
            self._fill(keep_place=True)
            self._shown()

    def fit(self, room: int) -> None:
        """Takes the height that the content needs, within `room`."""
        if self.zoomed:
            return
        width = self.app.size.width - _BORDER_AND_PADDING_CELLS
        lines = lines_needed(self.reader.paragraphs, width, room - _BORDER_LINES)
        needed = max(1, lines) + _BORDER_LINES
        tallest = room if self._story_due else min(room, needed + _SLACK_LINES)
        if not needed <= self._height <= tallest:
            self._height = self.styles.height = needed


def _at_stake(detail: Detail) -> object:
    """The diff, and the item that one key would put it in place of."""
    return detail.seal, sure_match(detail.similar)


def _key(row: ListRow[Subject] | None) -> object:
    return row and (type(row.value), row.key)
