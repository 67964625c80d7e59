"""The audit log."""

from typing import NamedTuple

from dshmem import Memory
from dshmem.domain.audit import AuditFilter, AuditKind, AuditRow, AuditView
from dshmem_tui.lanes import Lane, Lanes
from dshmem_tui.language import t
from dshmem_tui.log_lines import audit_line
from dshmem_tui.selection import LoggedEvent, PaneName, Subject
from dshmem_tui.sessions import said_in, session_name
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.pane import Pane
from dshmem_tui.widgets.rows import ListRow, RowList

_PAGE = 100


class _LogPage(NamedTuple):
    rows: list[ListRow[Subject]]
    more: bool
    session: str  # the name of the one that is filtered for


class LogPane(Pane):
    def __init__(self, memory: Memory, lanes: Lanes) -> None:
        self.list = RowList[Subject](PaneName.AUDIT)
        super().__init__(self.list, id="audit-box")
        self.list.fetch = lambda _top: self._read_on()
        self.filter = AuditFilter()
        self._revealed: int | None = None
        self._memory, self._lanes = memory, lanes

    def _row(self, row: AuditRow) -> ListRow[Subject]:
        spans = list(audit_line(row))
        if row.kind is AuditKind.RECALL and (said := said_in(self._memory.occasion(row))):
            spans.append((f" ← {said}", Ink.MUTED))
        return ListRow(row.seq, LoggedEvent(row), spans)

    def reveal(self, seq: int) -> None:
        """Selects this row as soon as it has been read."""
        self._revealed = seq

    def set_filter(self, wanted: AuditFilter) -> None:
        self.filter = wanted
        self.list.start_over({}, 0)
        self.read_newest()

    def read_newest(self) -> None:
        """The newest rows, down to a page below the one that is selected."""
        down_to = None
        if self.list.cursor or self.list.lit:
            match self.list.current:
                case ListRow(value=LoggedEvent(row)):
                    down_to = row.seq
        self._load(self.list.cursor + _PAGE, down_to)

    def _read_on(self) -> None:
        self._load(len(self.list.rows) * 2, None)

    def _load(self, limit: int, down_to: int | None) -> None:
        wanted = self.filter

        def read() -> _LogPage:
            rows = self._memory.audit(wanted, limit, wait=False)
            if down_to and len(rows) == limit and 0 < (gap := rows[-1].seq - down_to) < 10 * _PAGE:
                rows = self._memory.audit(wanted, limit + gap + _PAGE, wait=False)
            session = (
                session_name(self._memory.occasion(rows[0]), rows[0].source)
                if wanted.session and rows
                else ""
            )
            return _LogPage(list(map(self._row, rows)), len(rows) >= limit, session)

        def show(found: _LogPage) -> None:
            if wanted != self.filter:
                return
            narrowed = [
                t(f"kind_{wanted.kind}") if wanted.kind is not AuditView.WRITES else "",
                found.session,
                wanted.text,
            ]
            title = " · ".join(filter(None, [f"4 {t('pane_audit')}", *narrowed]))
            self.entitle(f" {title} ")
            self.list.empty_text = t("no_audit_match" if wanted != AuditFilter() else "no_audit")
            # While nobody is looking at the log, it follows the newest row.
            if not (self.list.cursor or self.list.lit):
                self.list.rows = {}
            self.list.set_rows(found.rows, more=found.more)
            if self._revealed is not None and any(row.key == self._revealed for row in found.rows):
                self.list.select(self._revealed, by_person=False)
                self._revealed = None

        self._lanes.load(Lane.AUDIT, read, show)
