"""A person's word that a recalled note was not relevant."""

from dshmem.domain.actor import Source
from dshmem.domain.audit import AuditKind, AuditRow, Dismissed, Recalled, Verdict
from dshmem.domain.intent import Action
from dshmem.domain.outcome import Outcome, Status
from dshmem.errors import invalid
from dshmem.gate.gate import Gate, new_gesture
from dshmem.store import marks
from dshmem.store.ledger.audit import Audit


def dismiss(gate: Gate, seq: int, via: Source) -> Outcome:
    """The note is then harder to recall for messages like that one. Undo takes it back."""
    audit = gate.store.audit

    def work() -> Outcome:
        recall = audit.get(seq)
        if not (isinstance(recall.detail, Recalled) and recall.item):
            raise invalid("recall.not_a_recall", seq=seq)
        if seq in dismissed_recalls(audit):
            return Outcome(Status.UNCHANGED)
        row = AuditRow(
            Action.NOT_RELEVANT,
            AuditKind.RECALL,
            via,
            Verdict.SAVED,
            via=via,
            gesture=new_gesture(),
            workspace=recall.workspace,
            item=recall.item,
            text=recall.text,
            message=recall.message,
            detail=Dismissed(seq),
        )
        return gate.commit(row, found_by=[marks.DISMISSAL])

    return gate.exclusively(work)


def dismissed_recalls(audit: Audit) -> set[int]:
    rows = (row for row in audit.marked(marks.DISMISSAL) if not row.undone)
    return {row.detail.seq for row in rows if isinstance(row.detail, Dismissed)}
