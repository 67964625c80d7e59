"""Forget: erase an item from the files, the ledger and the snapshots. It cannot be undone."""

from collections.abc import Collection

from msgspec.structs import replace

from dshmem.domain.actor import Actor, Source
from dshmem.domain.audit import AuditRow, Verdict
from dshmem.domain.forgetting import ForgetPlan
from dshmem.domain.intent import Action
from dshmem.domain.outcome import Outcome
from dshmem.errors import conflict
from dshmem.gate.draft import Draft
from dshmem.gate.forgetting.marking import marker_of
from dshmem.gate.forgetting.quoting import quoting
from dshmem.gate.forgetting.subject import find_subject
from dshmem.gate.forgetting.sweep import Sweep
from dshmem.gate.gate import Gate
from dshmem.store.past.lineage import Lineage
from dshmem.store.store import Store


def plan_forget(store: Store, reference: str) -> ForgetPlan:
    sweep = _sweep(store, reference)
    return ForgetPlan(reference, sweep.going, quoting(sweep))


def forget(gate: Gate, shown: ForgetPlan, via: Source) -> Outcome:
    """Erases no more than the plan that was shown."""

    def work() -> Outcome:
        sweep = _sweep(gate.store, shown.reference)
        if {t.reference for t in sweep.going} - {t.reference for t in shown.going}:
            raise conflict("error.forget_grew")
        return erase(gate, sweep, via)

    return gate.exclusively(work)


def erase(gate: Gate, sweep: Sweep, via: Source, told: Collection[str] = ()) -> Outcome:
    """Needs the lock. `told` are the names that other machines have a marker for already."""
    draft = Draft(gate.store, Actor(via))
    erasure = replace(sweep.erase(draft), marker=marker_of(sweep, told))
    row = AuditRow(Action.FORGET, sweep.kind, via, Verdict.SAVED, via=via)
    dequeue = [request.id for request in sweep.requests]
    return gate.commit(row, draft.changes, dequeue=dequeue, erasure=erasure)


def _sweep(store: Store, reference: str) -> Sweep:
    store.refresh_notes()
    lineage = Lineage(store)
    return Sweep(store, lineage, find_subject(store, lineage, reference))
