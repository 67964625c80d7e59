"""Requests that wait, writes that nobody has reviewed, and the audit log in the room they leave."""

from collections.abc import Hashable, Sequence

from dshmem.domain.request import Request
from dshmem_tui.language import t
from dshmem_tui.panes.log import LogPane
from dshmem_tui.panes.queue_rows import QueueRows, Shape, unreviewed_rows
from dshmem_tui.queue import Group, QueueFilter, group_of, grouped
from dshmem_tui.selection import NoRequest, PaneName, PendingRequest, Subject, UnreviewedWrite
from dshmem_tui.state import State
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.pane import Pane
from dshmem_tui.widgets.rows import ListRow, RowList
from dshmem_tui.widgets.search_box import SearchBox

_NARROW_BELOW = 64
_HEADED_FROM_HEIGHT = 30
_HEIGHT_STEP = 4
_LOG_LINES = 4  # with fewer left, the log is not worth showing


class RequestsPane(Pane):
    def __init__(self, log: LogPane) -> None:
        self.list = RowList[Subject](PaneName.REQUESTS)
        self.box = SearchBox("queue-search", self.list, self._typed)
        super().__init__(self.box, self.list, log, id="requests-pane")
        self.filter = QueueFilter()
        self._state: State | None = None
        self._shape = Shape()
        self._order: list[Group] = []

    def show(self, state: State) -> None:
        self._state = state
        self._shape = self._fitting_shape()
        groups, writes = grouped(state.pending, self._order), state.unreviewed
        self._order = list(groups)
        if narrowed := self.filter != QueueFilter():
            groups, writes = (
                self.filter.narrowed(groups),
                list(filter(self.filter.admits_write, writes)),
            )
        requests = sum(map(len, groups.values()))
        self.list.empty_text = t("no_request_match")
        queue_rows = QueueRows(groups, state.sessions, self._shape)
        rows, self.list.dress = list(queue_rows.of_requests()), queue_rows.dressed
        if not requests and (writes or not narrowed):
            rows.append(ListRow("rest", NoRequest(), [(t("no_request_left"), Ink.MUTED)]))
        rows += unreviewed_rows(writes)
        count = f" ({len(state.pending)})" if state.pending else ""
        total = len(state.pending) + len(state.unreviewed)
        shown = t("filtered", count=requests + len(writes), total=total) if narrowed else ""
        self.entitle(f"3 {t('pane_requests')}{count}", shown)
        self.box.placeholder = t("queue_search_hint")
        self.list.set_rows(rows, at=self._resting_place(rows))
        self._share_height()

    def _resting_place(self, rows: Sequence[ListRow[Subject]]) -> Hashable:
        """The row under the cursor or its nearest neighbour of the same kind, else the first.

        From a request it never slides to a saved write, which the key that rejects would undo.
        """
        kinds = {row.key: type(row.value) for row in rows if not row.heading}
        old, cursor = self.list.rows, self.list.cursor
        if current := self.list.current:
            for at in (*range(cursor, len(old)), *reversed(range(cursor))):
                if kinds.get(old[at].key) is type(current.value):
                    return old[at].key
        return next(iter(kinds), None)

    @property
    def following(self) -> Request | None:
        """The next below the cursor."""
        for at in range(self.list.cursor + 1, self.list.total):
            match self.list.rows[at]:
                case ListRow(value=PendingRequest(request), heading=False):
                    return request
        return None

    def _fitting_shape(self) -> Shape:
        width = self.size.width or self.app.size.width
        return Shape(width < _NARROW_BELOW, self.app.size.height >= _HEADED_FROM_HEIGHT)

    def _share_height(self) -> None:
        needed, room = self.list.total or 2, self.size.height - _LOG_LINES
        self.set_class(needed > room, "-crowded")
        # In steps, as each change of height has the whole screen laid out and painted again.
        wanted = (needed // _HEIGHT_STEP + 1) * _HEIGHT_STEP - 1
        height = "1fr" if needed > room else str(min(wanted, room))
        if str(self.list.styles.height) != height:
            self.list.styles.height = height

    def on_resize(self) -> None:
        if self._state and self._shape != self._fitting_shape():
            self.show(self._state)
        else:
            self._share_height()

    def set_filter(self, wanted: QueueFilter) -> None:
        self.filter, self.box.value = wanted, wanted.text
        self.show_box(typing=self.box.has_focus)
        if self._state:
            self.show(self._state)

    def show_box(self, *, typing: bool) -> None:
        self.set_class(typing or bool(self.filter.text), "-filtering")

    def _typed(self) -> None:
        if self.is_mounted and self.box.value != self.filter.text:
            self.set_filter(self.filter._replace(text=self.box.value))

    def toggle_group(self) -> None:
        """Marks the listed rows of the session under the cursor."""
        if current := self.list.current:
            rows = [row for row in self.list.rows.values() if not row.heading]
            self.list.toggle_marks([row for row in rows if _together(row.value, current.value)])


def _together(one: Subject, other: Subject) -> bool:
    match one, other:
        case PendingRequest(first), PendingRequest(second):
            return group_of(first) == group_of(second)
        case UnreviewedWrite(row), UnreviewedWrite(other_row):
            return group_of(row) == group_of(other_row)
    return False
