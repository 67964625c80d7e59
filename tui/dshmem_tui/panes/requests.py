"""Requests that wait, writes that nobody has reviewed, and the audit log below them."""

from typing import NamedTuple

from dshmem import Memory
from dshmem.domain.audit import AuditFilter, AuditRow, AuditView
from dshmem.domain.request import Request
from dshmem.domain.text import one_line
from dshmem_tui.lanes import Lane, Lanes
from dshmem_tui.language import age, t
from dshmem_tui.log_lines import action_name, audit_line
from dshmem_tui.selection import LoggedEvent, PaneName, PendingRequest, Subject, UnreviewedWrite
from dshmem_tui.state import State
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.pane import Pane
from dshmem_tui.widgets.rows import ListRow, RowList

_PAGE = 100


def _request_row(request: Request) -> ListRow[Subject]:
    flag = [("! ", Ink.WARN)] if request.flags else []
    spans = [
        *flag,
        (f"{action_name(request.intent.action)} ", Ink.ACCENT),
        (request.summary.lstrip("-* "), Ink.PLAIN),
    ]
    when = (
        (f" {t('waiting')}", Ink.GOOD)
        if request.waiting
        else (f" {age(request.created)}", Ink.MUTED)
    )
    return ListRow(request.id, PendingRequest(request), spans, [when])


def _unreviewed_row(row: AuditRow) -> ListRow[Subject]:
    spans = [
        (f"{action_name(row.action)} ", Ink.MUTED),
        (one_line(row.text.lstrip("-* "), 150), Ink.PLAIN),
    ]
    return ListRow(row.seq, UnreviewedWrite(row), spans, [(f" {t('unreviewed')}", Ink.WARN)])


class _LogPage(NamedTuple):
    rows: list[ListRow[Subject]]
    more: bool


class RequestsPane(Pane):
    def __init__(self, memory: Memory, lanes: Lanes) -> None:
        self.list, self.audit = (
            RowList[Subject](PaneName.REQUESTS),
            RowList[Subject](PaneName.AUDIT),
        )
        self._log = Pane(self.audit, id="audit-box")
        super().__init__(self.list, self._log, id="requests-pane")
        self.audit.fetch = lambda _top: self._read_on()
        self.filter = AuditFilter()
        self._memory, self._lanes = memory, lanes

    def show(self, state: State) -> None:
        count = f" ({len(state.pending)})" if state.pending else ""
        self.entitle(f"3 {t('pane_requests')}{count}")
        rows = [*map(_request_row, state.pending), *map(_unreviewed_row, state.unreviewed)]
        self.list.empty_text = t("no_requests")
        self.list.styles.height = max(2, len(rows))
        self.list.set_rows(rows)

    def set_filter(self, wanted: AuditFilter) -> None:
        self.filter = wanted
        self.audit.start_over({}, 0)
        self.read_log()

    def read_log(self) -> None:
        """The newest rows, down to a page below the one that is selected."""
        down_to = None
        if self.audit.cursor or self.audit.lit:
            match self.audit.current:
                case ListRow(value=LoggedEvent(row)):
                    down_to = row.seq
        self._load(self.audit.cursor + _PAGE, down_to)

    def _read_on(self) -> None:
        self._load(len(self.audit.rows) * 2, None)

    def _load(self, limit: int, down_to: int | None) -> None:
        wanted = self.filter

        def read() -> _LogPage:
            rows = self._memory.audit(wanted, limit, wait=False)
            if down_to and len(rows) == limit and 0 < (gap := rows[-1].seq - down_to) < 10 * _PAGE:
                rows = self._memory.audit(wanted, limit + gap + _PAGE, wait=False)
            listed: list[ListRow[Subject]] = [
                ListRow(row.seq, LoggedEvent(row), audit_line(row)) for row in rows
            ]
            return _LogPage(listed, more=len(rows) >= limit)

        def show(found: _LogPage) -> None:
            if wanted != self.filter:
                return
            narrowed = [
                t(f"kind_{wanted.kind}") if wanted.kind is not AuditView.WRITES else "",
                wanted.session[-8:],
                wanted.text,
            ]
            title = " · ".join(filter(None, [f"4 {t('pane_audit')}", *narrowed]))
            self._log.entitle(f" {title} ")
            self.audit.empty_text = t("no_audit_match" if wanted != AuditFilter() else "no_audit")
            # While nobody is looking at the log, it follows the newest row.
            if not (self.audit.cursor or self.audit.lit):
                self.audit.rows = {}
            self.audit.set_rows(found.rows, more=found.more)

        self._lanes.load(Lane.AUDIT, read, show)
