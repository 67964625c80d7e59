"""A person's side of the queue: the card of a request, and approving or rejecting it."""

from collections.abc import Sequence
from typing import NamedTuple

from dshmem.domain.text import one_line
from dshmem.errors import DshmemError, Json, conflict
from dshmem.gate import diff, screening
from dshmem.gate.budgets import Usage
from dshmem.gate.gate import Gate, new_gesture, restorable
from dshmem.gate.intent import Actor, Intent, set_settings
from dshmem.gate.limits import MAX_REASON_CHARS, checked_string
from dshmem.gate.plan import make_plan
from dshmem.gate.requests import Outcome, Request
from dshmem.store.contents import ambiguous
from dshmem.store.files.journal import Commit
from dshmem.store.items import Effect
from dshmem.store.ledger.audit import Row
from dshmem.words import Say


class Review(NamedTuple):
    """A request as it would apply now. `error` says why it cannot."""

    request: Request
    seal: str = ""
    effects: Sequence[Effect] = ()
    usages: Sequence[Usage] = ()
    error: DshmemError | None = None

    @property
    def stale(self) -> bool:
        return bool(self.seal) and self.seal != self.request.seal

    def to_json(self, say: Say) -> Json:
        request, actor = self.request, self.request.actor
        return {
            "id": request.id,
            "action": request.intent.action,
            "target": request.target,
            "summary": request.summary,
            "diff": diff.as_text(self.effects, say),
            "seal": self.seal,
            "stale": self.stale,
            "flags": list(request.flags),
            "budgets": [usage.to_json() | {"needed": usage.needed} for usage in self.usages],
            "error": self.error and self.error.code,
            "source": actor.source,
            "client": actor.client or None,
            "sessionId": actor.session or None,
            "workspace": actor.place.workspace,
            "createdAt": int(request.created),
            "waiting": request.waiting,
        }


class Decisions:
    def __init__(self, gate: Gate) -> None:
        self._gate, self._store = gate, gate.store

    def find(self, reference: str) -> Request:
        """By id, or by a prefix that only one id has."""
        reference = checked_string(reference, "id").strip()
        found = [
            name for name in self._store.queue.ids() if reference and name.startswith(reference)
        ]
        if len(found) > 1:
            raise ambiguous(reference, sorted(found))
        if found and (request := self._gate.requests.get(found[0])):
            return request
        rows = self._store.audit.marked(f"request:{reference}")
        key = "error.already_decided" if rows else "error.no_request"
        raise DshmemError(
            "PROPOSAL_NOT_FOUND", key, id=reference, outcome=rows and rows[-1].outcome
        )

    def review(self, request: Request) -> Review:
        try:
            plan = make_plan(self._store, request.intent, request.actor)
        except DshmemError as error:
            return Review(request, error=error)
        return Review(request, plan.seal, plan.effects, plan.usages, plan.budget_error())

    def approve(
        self,
        reference: str,
        via: str,
        seal: str | None = None,
        instead: Intent | None = None,
        gesture: str = "",
    ) -> Outcome:
        """`seal` names the diff that was shown. `instead` is the approver's edit of the request."""

        def work() -> Outcome:
            request = self.find(reference)
            self._check_unchanged(self.review(request), seal)
            plan = self._gate.plan(instead or request.intent, request.actor)
            row = plan.row("approved" if instead in (None, request.intent) else "edited")
            return self._decide(request, Commit(row, plan.changes), via, gesture)

        return self._gate.exclusively(work)

    def _check_unchanged(self, review: Review, seal: str | None) -> None:
        if review.stale or (review.seal and seal not in (None, review.seal)):
            # The error carries the new diff, so the next approval is of something seen.
            self._gate.requests.put(review.request._replace(seal=review.seal))
            shown = diff.as_text(review.effects, self._store.say)
            raise DshmemError("STALE_REQUEST", "error.stale", id=review.request.id, diff=shown)

    def reject(self, reference: str, via: str, reason: str = "", gesture: str = "") -> Outcome:
        reason = one_line(checked_string(reason, "reason"))
        if len(reason) > MAX_REASON_CHARS:
            raise DshmemError(
                "INVALID_INPUT",
                "error.too_long",
                name="reason",
                size=len(reason),
                limit=MAX_REASON_CHARS,
            )

        def work() -> Outcome:
            request = self.find(reference)
            effects = self.review(request).effects
            row = self._gate.refusal(effects, request.intent.action, request.actor, "rejected")
            row = row._replace(reason=screening.masked(reason), detail=restorable(request))
            return self._decide(request, Commit(row), via, gesture)

        return self._gate.exclusively(work)

    def _decide(self, request: Request, commit: Commit, via: str, gesture: str) -> Outcome:
        commit.row = commit.row._replace(
            request=request.id, via=via, gesture=gesture or new_gesture()
        )
        commit.marks = [f"request:{request.id}", *request.marks]
        commit.resolve = [request.id]
        return self._gate.commit(commit)

    def decide_all(
        self, requests: Sequence[Request], via: str, *, approve: bool
    ) -> list[tuple[Request, DshmemError]]:
        """Decide several as one action. Returns those left out, each with the reason."""
        gesture, left = new_gesture(), []
        for request in requests:
            try:
                if not approve:
                    self.reject(request.id, via, gesture=gesture)
                elif request.flags:
                    raise conflict("error.left_flagged")
                elif self.review(request).stale:
                    raise conflict("error.left_stale")
                else:
                    self.approve(request.id, via, request.seal, gesture=gesture)
            except DshmemError as error:
                left.append((request, error))
        return left

    def allow_kind(self, request: Request, via: str, seal: str) -> Outcome:
        """Approve a request, and from now on save writes to its target without asking."""
        gesture = new_gesture()
        self.approve(request.id, via, seal, gesture=gesture)
        policy = set_settings({("writePolicies", request.target): "auto"})
        return self._gate.by_person(policy, Actor(via), gesture)

    def keep(self, rows: Sequence[Row], via: str) -> Outcome:
        """Mark writes made under `auto` as reviewed."""
        last = rows[-1]
        row = Row(action="keep", kind=last.kind, source=via, via=via, gesture=new_gesture())
        row = row._replace(
            item=last.item, text=last.text, detail=" ".join(str(r.seq) for r in rows)
        )
        commit = Commit(row, flags=[("unreviewed", kept.seq, 0) for kept in rows])
        return self._gate.exclusively(lambda: self._gate.commit(commit))
