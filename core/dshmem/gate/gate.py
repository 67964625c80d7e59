"""Takes an intent through plan, budget, screening and policy, to the files or to the queue."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from dshmem.domain.actor import Actor, Source
from dshmem.domain.audit import AuditKind, AuditRow, FlagChange, Verdict
from dshmem.domain.delivery import Delivery
from dshmem.domain.files import CONFIG, Change
from dshmem.domain.intent import Intent
from dshmem.domain.outcome import Outcome, Progress, Status
from dshmem.domain.relation import Rejection, Relation
from dshmem.domain.request import Request, Revision, Similar
from dshmem.domain.screening import flags_of
from dshmem.domain.settings import Policy
from dshmem.domain.steps import Addition, AppendToSection
from dshmem.errors import Code, DshmemError, conflict
from dshmem.gate.admission import admit, pending_twin, request_for
from dshmem.gate.plan import Excuse, Plan, make_plan
from dshmem.gate.policy import policy_for
from dshmem.gate.refusals import refusal
from dshmem.store import marks
from dshmem.store.commit import Commit
from dshmem.store.erasure import Erasure
from dshmem.store.files.journal import OutsideEditError
from dshmem.store.store import Store

if TYPE_CHECKING:
    from dshmem.gate.rejections import Rejections
    from dshmem.search.likeness import Likeness

_ATTEMPTS = 5

# Called under the lock, so that what it looks up still holds when the write is made.
Compose = Callable[[], Intent | Revision]


def new_gesture() -> str:
    return os.urandom(6).hex()


def persons_row(plan: Plan, gesture: str = "") -> AuditRow:
    """The row of a change that a person makes themselves."""
    return replace(plan.row(Verdict.SAVED), via=plan.actor.source, gesture=gesture or new_gesture())


def denied(verdict: Verdict, reason: str = "") -> DshmemError:
    key = f"error.denied_{verdict}" + ("_why" if reason else "")
    return DshmemError(Code.WRITE_DENIED, key, outcome=verdict, reason=reason)


class Gate:
    def __init__(self, store: Store, make_likeness: Callable[[], "Likeness"]) -> None:
        self.store, self._make_likeness = store, make_likeness

    @cached_property
    def likeness(self) -> "Likeness":
        """Made on first use: a person's edits, and sync, have no need of search."""
        return self._make_likeness()

    @cached_property
    def rejections(self) -> "Rejections":
        from dshmem.gate.rejections import Rejections

        return Rejections(self.store, self.likeness)

    def exclusively(self, work: Callable[[], Outcome]) -> Outcome:
        """Run under the lock on a fresh view, and again if an editor got in between."""
        with self.store.locked():
            for _ in range(_ATTEMPTS):
                self.store.refresh()
                try:
                    return work()
                except OutsideEditError as error:
                    path = str(error)
        raise conflict("error.keeps_changing", path=path)

    def plan(self, intent: Intent, actor: Actor) -> Plan:
        """A plan that may be applied."""
        self._check_settings()
        return self.checked(make_plan(self.store, intent, actor))

    def checked(self, plan: Plan, excused: Excuse | None = None) -> Plan:
        if any(change.path != CONFIG for change in plan.changes):
            self._check_settings()
        if error := plan.budget_error(excused):
            raise error
        return plan

    def _check_settings(self) -> None:
        """While the policy cannot be read, no write is applied."""
        if fault := self.store.copies.problem(CONFIG):
            raise fault

    def commit(
        self,
        row: AuditRow,
        changes: Sequence[Change] = (),
        *,
        found_by: Sequence[str] = (),
        enqueue: Sequence[Request] = (),
        dequeue: Sequence[str] = (),
        flags: Sequence[FlagChange] = (),
        delivery: Delivery | None = None,
        erasure: Erasure | None = None,
        progress: Progress | None = None,
    ) -> Outcome:
        """The only place where a commit is made. Needs the lock."""
        store = self.store
        commit = Commit(
            row,
            changes,
            found_by,
            admit(store.queue, enqueue, len(dequeue)) if enqueue else (),
            dequeue,
            flags,
            delivery.recalls if delivery else (),
            delivery.history if delivery else (),
            erasure,
        )
        seq = store.commit(commit, progress)
        store.audit.prune(store.contents.settings().audit_retention_days)
        return Outcome.logged(store.audit.get(seq))

    def apply(self, intent: Intent, actor: Actor, gesture: str = "") -> Outcome:
        """A person's own edit: no approval and no screening, but budgeted, audited and undoable."""

        def work() -> Outcome:
            plan = self.plan(intent, actor)
            if not plan.changes:
                return Outcome(Status.UNCHANGED, existing=plan.existing)
            return self.commit(persons_row(plan, gesture), plan.changes)

        return self.exclusively(work)

    def submit(self, compose: Compose, actor: Actor) -> Outcome:
        """Anybody else's write."""

        def work() -> Outcome:
            # A call that is sent again after a crash ends as it did the first time.
            for mark in marks.of_call(actor):
                if earlier := self.store.audit.marked(mark):
                    return Outcome.logged(earlier[-1])
            composed = compose()
            if isinstance(composed, Revision):
                return self._revise(composed, actor)
            return self.judge(self.plan(composed, actor))

        return self.exclusively(work)

    def _revise(self, revision: Revision, actor: Actor) -> Outcome:
        """The new text gets a new id, so that no decision on the old one can apply to it."""
        outcome = Outcome(Status.UNCHANGED)
        if revision.intent:
            outcome = self.judge(self.plan(revision.intent, actor))
        kept = outcome.request.id if outcome.request else None
        withdrawn = [request for request in revision.withdrawn if request.id != kept]
        for request in withdrawn:
            row = AuditRow.by(actor, request.intent.action, AuditKind.REFUSED, Verdict.WITHDRAWN)
            row = replace(row, request=request.id, layer=request.layer)
            self.commit(row, found_by=[marks.of_request(request.id)], dequeue=[request.id])
        return outcome._replace(withdrawn=withdrawn)

    def judge(self, plan: Plan) -> Outcome:
        """Apply, queue or refuse a plan, as the policy says. Needs the lock."""
        actor, queue = plan.actor, self.store.queue
        if not plan.changes:
            return Outcome(Status.UNCHANGED, existing=plan.existing)
        policy = policy_for(self.store.contents.settings(), plan)
        if policy is Policy.OFF:
            self.commit(
                refusal(plan.effects, plan.intent.action, actor, Verdict.OFF, self.store.say)
            )
            raise denied(Verdict.OFF)
        typed_by_person = actor.source == Source.COMMAND
        flags = [] if typed_by_person else flags_of(plan.effects)
        is_pending = bool(pending_twin(queue, plan.intent))
        rejection = None if typed_by_person else self.rejections.of(plan.intent, actor)
        if rejection and rejection.is_exact and not is_pending:
            self._refuse_once(rejection, plan)
        is_held = bool(policy is Policy.ASK or flags or is_pending or rejection)
        similar = None if is_held else self._like_the_addition(plan)
        if is_held or any(other.relation is Relation.SAME for other in similar or ()):
            (request,) = admit(queue, [request_for(plan, flags)])
            queue.put(request)
            return Outcome(Status.QUEUED, request=request)
        row = (
            persons_row(plan)
            if typed_by_person
            else replace(plan.row(Verdict.AUTO), unreviewed=True)
        )
        outcome = self.commit(row, plan.changes, found_by=marks.of_call(actor))
        return outcome._replace(similar=similar)

    def _refuse_once(self, rejection: Rejection, plan: Plan) -> None:
        """A session is told why the person said no. If it insists, the person decides again."""
        mark = marks.of_warning(plan.actor.session, rejection.seq)
        if self.store.audit.marked(mark):
            return
        row = self.rejections.row_of_repeat(rejection, plan.intent, plan.actor)
        self.commit(row, found_by=[mark])
        raise DshmemError(
            Code.WRITE_DENIED,
            "likeness.refused_again",
            outcome=Verdict.REJECTED,
            reason=rejection.reason,
            when=rejection.date,
            why=rejection.why(self.store.say),
        )

    def _like_the_addition(self, plan: Plan) -> list[Similar] | None:
        """None unless a model only adds something, which may pile up."""
        from dshmem.search.facts.statements import of_intent

        steps = plan.intent.steps
        if plan.actor.source == Source.COMMAND or len(steps) > 1:
            return None
        # Adding an exact twin with more tags changes the stored one, and piles nothing up.
        is_new = isinstance(steps[0], AppendToSection) or not plan.effects[-1].before
        said = of_intent(plan.intent) if isinstance(steps[0], Addition) and is_new else []
        return self.likeness.of_statements(said, plan.actor.place) if said else None
