"""Audit rows in words."""

from collections.abc import Iterator

from dshmem.domain import times
from dshmem.domain.audit import AuditKind, AuditRow
from dshmem.domain.diff import Line, Sign
from dshmem.domain.text import one_line
from dshmem.words import knows
from dshmem_tui.language import say, t
from dshmem_tui.widgets.painted import Ink, StyledLine, StyledText

_REFUSED_LINES_READ = 50
_GLYPHS: dict[AuditKind, StyledText] = {
    AuditKind.REFUSED: ("✗", Ink.BAD),
    AuditKind.EXTERNAL: ("✎", Ink.WARN),
    AuditKind.READ: ("·", Ink.MUTED),
}


def _last_changed_line(row: AuditRow) -> str:
    last = ""
    for line in refused_diff(row, _REFUSED_LINES_READ):
        if isinstance(line, Line) and line.sign in (Sign.ADDED, Sign.REMOVED):
            last = line.text
    return last


def audit_line(row: AuditRow) -> StyledLine:
    today = times.local(row.ts) == times.local(times.now())
    glyph, style = ("↶", Ink.MUTED) if row.undone else _GLYPHS.get(row.kind, ("✓", Ink.GOOD))
    name, text = action_name(row.action), row.text
    if row.kind == AuditKind.REFUSED:
        name, text = t("outcome_rejected"), row.reason or _last_changed_line(row) or text
    when = times.local(row.ts, "%H:%M" if today else "%m-%d")
    words = (one_line(text.lstrip("-* "), 150), Ink.MUTED if row.undone else Ink.PLAIN)
    return [(f"{when} ", Ink.MUTED), (f"{glyph} {name} ", style), words]


def action_name(action: str) -> str:
    key = f"tui.did_{action.removesuffix('-denied')}"
    return say(key) if knows(key) else action


def outcome_name(row: AuditRow) -> str:
    key = f"tui.outcome_{row.outcome}"
    return say(key) if knows(key) else row.outcome


def refused_diff(row: AuditRow, limit: int | None = None) -> Iterator[Line | str]:
    """The lines of a refused change, among its headings. The log stores them only as text."""
    for text in row.text.split("\n")[:limit]:
        sign = next((sign for sign in Sign if text.startswith(f"{sign} ")), None)
        yield Line(sign, text[2:]) if sign else text
