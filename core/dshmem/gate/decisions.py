"""A person's side of the queue: the card of a request, and approving or rejecting it."""

from collections.abc import Sequence

from msgspec.structs import replace

from dshmem.domain import diff, screening
from dshmem.domain.actor import Actor, Source
from dshmem.domain.audit import AuditRow, FlagChange, Kept, RowFlag, Verdict
from dshmem.domain.files import Change
from dshmem.domain.flags import Flag
from dshmem.domain.intent import Action, Intent, set_settings
from dshmem.domain.limits import MAX_REASON_CHARS, checked_string
from dshmem.domain.outcome import Outcome
from dshmem.domain.request import Card, LeftOut, Request, Review, Similar
from dshmem.domain.settings import Policy
from dshmem.domain.superseding import superseding
from dshmem.domain.text import one_line
from dshmem.errors import Code, DshmemError, ambiguous, conflict, invalid
from dshmem.gate.gate import Gate, new_gesture
from dshmem.gate.plan import make_plan
from dshmem.gate.refusals import refusal
from dshmem.store import marks
from dshmem.store.store import Store


def find_request(store: Store, reference: str) -> Request:
    """By id, or by a prefix that only one id has."""
    reference = checked_string(reference, "id").strip()
    found = store.queue.ids_starting(reference) if reference else []
    if len(found) > 1:
        raise ambiguous(reference, sorted(found))
    if found and (request := store.queue.get(found[0])):
        return request
    rows = store.audit.marked(marks.of_request(reference))
    key = "error.already_decided" if rows else "error.no_request"
    raise DshmemError(Code.PROPOSAL_NOT_FOUND, key, id=reference, outcome=rows and rows[-1].outcome)


def review(store: Store, request: Request) -> Review:
    try:
        plan = make_plan(store, request.intent, request.actor)
    except DshmemError as error:
        return Review(request, error=error)
    return Review(request, plan.seal, plan.effects, plan.usages, plan.budget_error())


def cards(
    gate: Gate, requests: Sequence[Request], pending: Sequence[Request], *, wait: bool
) -> list[Card]:
    """Every front end shows these."""
    found = gate.likeness.of_requests(requests, pending, wait=wait)
    rejections = gate.rejections.of_all(requests, wait=wait)
    return [
        Card(review(gate.store, request), alike.similar, rejection, alike.by_meaning)
        for request, alike, rejection in zip(requests, found, rejections, strict=True)
    ]


class Decisions:
    """Those made through one front end."""

    def __init__(self, gate: Gate, via: Source) -> None:
        self._gate, self._store, self._via = gate, gate.store, via

    def approve(
        self,
        reference: str,
        seal: str | None = None,
        instead: Intent | None = None,
        gesture: str = "",
    ) -> Outcome:
        """`seal` names the diff that was shown. `instead` is the approver's edit of the request."""

        def work() -> Outcome:
            request = find_request(self._store, reference)
            self._check_seen(review(self._store, request), seal)
            plan = self._gate.plan(instead or request.intent, request.actor)
            verdict = Verdict.APPROVED if instead in (None, request.intent) else Verdict.EDITED
            as_asked = verdict is Verdict.APPROVED
            overruled = self._gate.rejections.overruled_by(request) if as_asked else []
            return self._decide(request, plan.row(verdict), plan.changes, gesture, overruled)

        return self._gate.exclusively(work)

    def approve_in_place_of(self, reference: str, seal: str | None, other: Similar) -> Outcome:
        """A pending request that it replaces is rejected, in the same action."""
        with self._store.locked():
            request, gesture = find_request(self._store, reference), new_gesture()
            if other.item:
                sees = self._store.contents.note_filter(request.actor.place)
                instead = superseding(request, other.item, other.text, sees)
                return self.approve(request.id, seal, instead)
            replaced = find_request(self._store, other.request_id)
            outcome = self.approve(request.id, seal, gesture=gesture)
            self.reject(replaced.id, self._store.say("likeness.replaced"), gesture)
            return outcome

    def _check_seen(self, now: Review, seal: str | None) -> None:
        request = now.request
        if now.seal in ("", seal or request.seal_seen_by(self._via)):
            return
        # The error carries the new diff, and so this front end's next approval is of something
        # seen. dsh's prompt has closed by now, and shows no error.
        if self._via != Source.HARNESS:
            self._store.queue.put(replace(request, reshown=request.reshown | {self._via: now.seal}))
        shown = diff.as_text(now.effects, self._store.say)
        raise DshmemError(Code.STALE_REQUEST, "error.stale", id=request.id, diff=shown)

    def reject(self, reference: str, reason: str = "", gesture: str = "") -> Outcome:
        reason = one_line(checked_string(reason, "reason"))
        if len(reason) > MAX_REASON_CHARS:
            raise invalid("error.too_long", name="reason", size=len(reason), limit=MAX_REASON_CHARS)

        def work() -> Outcome:
            request = find_request(self._store, reference)
            effects = review(self._store, request).effects
            # A secret is not kept for the sake of undo.
            kept = None if Flag.CREDENTIAL in request.flags else replace(request, waiting_until=0)
            if Flag.FORGOTTEN in request.flags:  # nor is its text put back in the log
                effects, kept = [], None
            action, say = request.intent.action, self._store.say
            row = refusal(effects, action, request.actor, Verdict.REJECTED, say, kept)
            row = replace(row, reason=screening.masked(reason))
            return self._decide(request, row, (), gesture)

        return self._gate.exclusively(work)

    def _decide(
        self,
        request: Request,
        row: AuditRow,
        changes: Sequence[Change],
        gesture: str,
        more_marks: Sequence[str] = (),
    ) -> Outcome:
        return self._gate.commit(
            replace(row, request=request.id, via=self._via, gesture=gesture or new_gesture()),
            changes,
            found_by=[marks.of_request(request.id), *request.marks, *more_marks],
            dequeue=[request.id],
        )

    def decide_all(self, requests: Sequence[Request], *, approve: bool) -> list[LeftOut]:
        """Decide several as one action."""
        gesture, left_out = new_gesture(), []
        for request in requests:
            try:
                if approve:
                    self._check_routine(request)
                    self.approve(request.id, request.seal_seen_by(self._via), gesture=gesture)
                else:
                    self.reject(request.id, gesture=gesture)
            except DshmemError as error:
                left_out.append(LeftOut(request, error))
        return left_out

    def _check_routine(self, request: Request) -> None:
        """Some requests must be looked at one by one."""
        if request.flags:
            raise conflict("error.left_flagged")
        now = review(self._store, request)
        if now.is_stale(self._via):
            raise conflict("error.left_stale")
        if any(effect.shrinks for effect in now.effects):
            raise conflict("error.left_removal")

    def allow_kind(self, request: Request, seal: str) -> Outcome:
        """Approve a request, and from now on save writes to its target without asking."""
        gesture = new_gesture()
        self.approve(request.id, seal, gesture=gesture)
        policy = set_settings({("writePolicies", request.target): Policy.AUTO})
        return self._gate.apply(policy, Actor(self._via), gesture)

    def keep(self, rows: Sequence[AuditRow]) -> Outcome:
        """Mark writes made under `auto` as reviewed."""
        row = AuditRow(
            Action.KEEP,
            rows[-1].kind,
            self._via,
            via=self._via,
            gesture=new_gesture(),
            item=rows[-1].item,
            text=rows[-1].text,
            detail=Kept(tuple(kept.seq for kept in rows)),
        )
        flags = [FlagChange(kept.seq, RowFlag.UNREVIEWED, False) for kept in rows]
        return self._gate.exclusively(lambda: self._gate.commit(row, flags=flags))
