"""Audit rows in words."""

from collections.abc import Sequence

from dshmem.domain.audit import AuditKind, AuditRow, RefusedLine, Rejected, Verdict
from dshmem.domain.diff import Sign
from dshmem.domain.intent import Action
from dshmem.domain.text import one_line
from dshmem_tui.language import clock_or_date, t
from dshmem_tui.widgets.painted import Ink, StyledLine, StyledText

_GLYPHS: dict[AuditKind, StyledText] = {
    AuditKind.REFUSED: ("✗", Ink.BAD),
    AuditKind.EXTERNAL: ("✎", Ink.WARN),
    AuditKind.RECALL: ("↩", Ink.ACCENT),
    AuditKind.READ: ("·", Ink.MUTED),
}


def _refused_text(row: AuditRow) -> str:
    """As the queue named it. A request that was never queued, or held a secret, is not kept."""
    if row.rejected_request:
        return row.rejected_request.summary
    changed = [line.text for line in refused_lines(row) if line.sign in (Sign.ADDED, Sign.REMOVED)]
    return changed[-1] if changed else ""


def audit_line(row: AuditRow) -> StyledLine:
    glyph, style = ("↶", Ink.MUTED) if row.undone else _GLYPHS.get(row.kind, ("✓", Ink.GOOD))
    name, text = action_name(row.action), row.text
    if row.kind == AuditKind.REFUSED:
        name = t("outcome_withdrawn" if row.outcome == Verdict.WITHDRAWN else "outcome_rejected")
        text = row.reason or _refused_text(row) or text
    when = clock_or_date(row.ts)
    words = (one_line(text.lstrip("-* "), 150), Ink.MUTED if row.undone else Ink.PLAIN)
    if row.action == Action.SYNC and row.reason:
        name += f" {row.reason}"
    if row.kind is AuditKind.EXTERNAL and row.files > 1:
        name += f" ×{row.files}"
    return [(f"{when} ", Ink.MUTED), (f"{glyph} {name} ", style), words]


def action_name(action: Action) -> str:
    """Another tool's rows may have actions that have no name here."""
    attempted = action.attempted
    return t(f"did_{attempted}") if attempted.is_listed else action


def outcome_name(row: AuditRow) -> str:
    return t(f"outcome_{row.outcome}") if row.outcome.is_listed else row.outcome


def refused_lines(row: AuditRow) -> Sequence[RefusedLine]:
    return row.detail.lines if isinstance(row.detail, Rejected) else ()
