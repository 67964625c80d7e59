"""Requests that wait, writes that nobody has reviewed, and the audit log below them."""

from dshmem import Memory
from dshmem.domain import times
from dshmem.domain.text import one_line
from dshmem.gate.diff import Line, Sign
from dshmem.gate.requests import Request
from dshmem.store.ledger import audit
from dshmem_tui.details import action_name, refused_diff
from dshmem_tui.lanes import Lanes
from dshmem_tui.language import age, t
from dshmem_tui.panes.pane import Pane
from dshmem_tui.state import State
from dshmem_tui.widgets.painted import Ink, StyledText
from dshmem_tui.widgets.rows import ListRow, RowList

_PAGE = 100
_REFUSED_LINES_READ = 50
_GLYPHS: dict[str, StyledText] = {
    audit.REFUSED: ("✗", Ink.BAD),
    audit.EXTERNAL: ("✎", Ink.WARN),
    audit.READ: ("·", Ink.MUTED),
}


def _last_changed_line(row: audit.Row) -> str:
    last = ""
    for line in refused_diff(row, _REFUSED_LINES_READ):
        if isinstance(line, Line) and line.sign in (Sign.ADDED, Sign.REMOVED):
            last = line.text
    return last


def audit_row(row: audit.Row) -> ListRow:
    today = times.local(row.ts) == times.local(times.now())
    glyph, style = ("↶", Ink.MUTED) if row.undone else _GLYPHS.get(row.kind, ("✓", Ink.GOOD))
    name, text = action_name(row.action), row.text
    if row.kind == audit.REFUSED:
        name, text = t("outcome_rejected"), row.reason or _last_changed_line(row) or text
    when = times.local(row.ts, "%H:%M" if today else "%m-%d")
    words = (one_line(text.lstrip("-* "), 150), Ink.MUTED if row.undone else Ink.PLAIN)
    return ListRow(row.seq, row, [(f"{when} ", Ink.MUTED), (f"{glyph} {name} ", style), words])


def _request_row(request: Request) -> ListRow:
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
    return ListRow(request.id, request, spans, [when])


def _unreviewed_row(row: audit.Row) -> ListRow:
    spans = [
        (f"{action_name(row.action)} ", Ink.MUTED),
        (one_line(row.text.lstrip("-* "), 150), Ink.PLAIN),
    ]
    return ListRow(row.seq, row, spans, [(f" {t('unreviewed')}", Ink.WARN)])


class ApprovalsPane(Pane):
    def __init__(self, memory: Memory, lanes: Lanes) -> None:
        self.list, self.audit = RowList("requests"), RowList("audit")
        self._log = Pane(self.audit, id="audit-box")
        super().__init__(self.list, self._log, id="approvals-pane")
        self.audit.fetch = lambda _top: self._read_on()
        self.filter = audit.Filter()
        self._memory, self._lanes = memory, lanes

    def show(self, state: State) -> None:
        count = f" ({len(state.pending)})" if state.pending else ""
        self.entitle(f"3 {t('pane_approvals')}{count}")
        rows = [*map(_request_row, state.pending), *map(_unreviewed_row, state.unreviewed)]
        self.list.empty_text = t("no_requests")
        self.list.styles.height = max(2, len(rows))
        self.list.set_rows(rows)

    def set_filter(self, wanted: audit.Filter) -> None:
        self.filter = wanted
        self.audit.start_over({}, 0)
        self.read_log()

    def read_log(self) -> None:
        """The newest rows, down to a page below the one that is selected."""
        selected = self.audit.current if self.audit.cursor or self.audit.lit else None
        self._load(self.audit.cursor + _PAGE, selected.value.seq if selected else None)

    def _read_on(self) -> None:
        self._load(len(self.audit.rows) * 2, None)

    def _load(self, limit: int, down_to: int | None) -> None:
        wanted = self.filter

        def read() -> tuple[list[ListRow], bool]:
            rows = self._memory.audit(wanted, limit, wait=False)
            if down_to and len(rows) == limit and 0 < (gap := rows[-1].seq - down_to) < 10 * _PAGE:
                rows = self._memory.audit(wanted, limit + gap + _PAGE, wait=False)
            return list(map(audit_row, rows)), len(rows) >= limit

        def show(found: tuple[list[ListRow], bool]) -> None:
            if wanted != self.filter:
                return
            narrowed = [
                t(f"kind_{wanted.kind}") if wanted.kind else "",
                wanted.session[-8:],
                wanted.text,
            ]
            title = " · ".join(filter(None, [f"4 {t('pane_audit')}", *narrowed]))
            self._log.entitle(f" {title} ")
            self.audit.empty_text = t("no_audit_match" if any(wanted) else "no_audit")
            # While nobody is looking at the log, it follows the newest row.
            if not (self.audit.cursor or self.audit.lit):
                self.audit.rows = {}
            self.audit.set_rows(found[0], more=found[1])

        self._lanes.load("audit", read, show)
