"""How each thing that holds text is listed before a forget."""

from dshmem.domain.audit import AuditKind, AuditRow
from dshmem.domain.drafts import KeptDraft
from dshmem.domain.forgetting import Trace, TraceKind
from dshmem.domain.request import Request
from dshmem.store.past.lineage import Life, Lineage


def trace_of_life(lineage: Lineage, life: Life) -> Trace:
    stored, versions = lineage.now(life), lineage.versions(life)
    item = stored or (versions[-1] if versions else None)
    if item is None or item.id == item.path:
        return Trace(TraceKind.FILE, life.path, "")
    return Trace(TraceKind.STORED if stored else TraceKind.DELETED, item.id, item.shown, item)


def trace_of_request(request: Request) -> Trace:
    return Trace(TraceKind.PENDING, request.id, request.summary)


def trace_of_row(row: AuditRow) -> Trace:
    kind = TraceKind.REFUSED if row.kind is AuditKind.REFUSED else TraceKind.LOGGED
    text = row.rejected_request.summary if row.rejected_request else row.text
    return Trace(kind, row.request or f"#{row.seq}", text)


def trace_of_draft(draft: KeptDraft) -> Trace:
    return Trace(TraceKind.DRAFT, draft.id, draft.values.text)
