"""An import, which is one change however much it brings."""

from collections.abc import Callable

from msgspec.structs import replace

from dshmem.domain.actor import Actor, Source
from dshmem.domain.audit import Proposed
from dshmem.domain.delivery import Delivery
from dshmem.domain.files import CONFIG, entry_path
from dshmem.domain.intent import Action, Intent
from dshmem.domain.outcome import Outcome, Progress, Status
from dshmem.domain.settings import Policy
from dshmem.domain.steps import RestoreFile, Step
from dshmem.gate.gate import Gate, persons_row
from dshmem.gate.plan import Plan
from dshmem.gate.policy import policy_for

# Called under the lock, so that it sorts what is new from what is here against the current store.
Prepare = Callable[[], Delivery]


def apply_import(gate: Gate, prepare: Prepare, actor: Actor, progress: Progress | None) -> Outcome:
    """A person's own."""

    def work() -> Outcome:
        delivery = prepare()
        return _save(gate, delivery, gate.plan(delivery.intent, actor), progress)

    return gate.exclusively(work)


def submit_import(gate: Gate, prepare: Prepare, actor: Actor) -> Outcome:
    """`/memory import` is the person's own where the policy allows. Any other is one request."""

    def work() -> Outcome:
        delivery = prepare()
        if actor.source == Source.COMMAND:
            plan = gate.plan(delivery.intent, actor)
            if policy_for(gate.store.contents.settings(), plan) is Policy.AUTO:
                return _save(gate, delivery, plan, None)
        steps = tuple(step for step in delivery.intent.steps if not _brings_settings(step))
        return gate.judge(gate.plan(Intent(Action.IMPORT, steps), actor))

    return gate.exclusively(work)


def _brings_settings(step: Step) -> bool:
    return isinstance(step, RestoreFile) and step.path == CONFIG


def _save(gate: Gate, delivery: Delivery, plan: Plan, progress: Progress | None) -> Outcome:
    if not (plan.changes or delivery.proposals or delivery.history):
        return Outcome(Status.UNCHANGED)
    added = {change.path for change in plan.changes}
    recalls = [recall for recall in delivery.recalls if entry_path(recall.item_id) in added]
    proposed = tuple(request.id for request in delivery.proposals)
    row = replace(
        persons_row(plan),
        text=delivery.summary,
        item="",
        detail=Proposed(proposed) if proposed else None,
    )
    return gate.commit(
        row,
        plan.changes,
        enqueue=delivery.proposals,
        delivery=delivery._replace(recalls=recalls),
        progress=progress,
    )
