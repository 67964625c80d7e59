"""A person's word that what tidy found is fine as it is."""

from dshmem.domain.actor import Source
from dshmem.domain.audit import AuditKind, AuditRow, Kept, Verdict
from dshmem.domain.findings import Finding
from dshmem.domain.intent import Action
from dshmem.domain.outcome import Outcome
from dshmem.gate.gate import Gate, new_gesture
from dshmem.store import marks
from dshmem.store.store import Store


def accept(gate: Gate, finding: Finding, via: Source) -> Outcome:
    """It holds until that is undone, or any part changes. The row quotes no text."""
    last = finding.parts[-1]
    row = AuditRow(
        Action.KEEP,
        AuditKind(last.kind),
        via,
        Verdict.SAVED,
        via=via,
        gesture=new_gesture(),
        layer=last.layer,
        item=last.id,
        reason=gate.store.say(f"tidy.{finding.kind}"),
        detail=Kept(()),
    )
    names = [marks.ACCEPTED + finding.key, *(marks.about(part.id) for part in finding.parts)]
    return gate.exclusively(lambda: gate.commit(row, found_by=names))


def accepted_keys(store: Store) -> set[str]:
    return {name.removeprefix(marks.ACCEPTED) for name in store.audit.standing(marks.ACCEPTED)}
