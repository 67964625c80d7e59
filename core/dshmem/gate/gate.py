"""Takes an intent through plan, budget, screening and policy, to the files or to the queue."""

import json
import os
from collections.abc import Callable, Sequence

from dshmem.errors import DshmemError, conflict
from dshmem.gate import diff, screening
from dshmem.gate.intent import Actor, Intent, Step
from dshmem.gate.plan import Plan, make_plan, pinned
from dshmem.gate.policy import COMMAND, PROPOSAL, policy_for
from dshmem.gate.requests import Outcome, Request, Requests, call_marks, marks_of
from dshmem.store.files.journal import Commit, OutsideEditError, Progress
from dshmem.store.formats.entries import WORKSPACE, Layer
from dshmem.store.formats.settings import CONFIG
from dshmem.store.items import Effect
from dshmem.store.ledger.audit import REFUSED, Row
from dshmem.store.store import Store
from dshmem.words import Say

_ATTEMPTS = 5
_REFUSED_CHARS = 20_000


def new_gesture() -> str:
    return os.urandom(6).hex()


def screen(plan: Plan) -> list[str]:
    return screening.flags_in("\n".join(effect.new_text for effect in plan.effects))


def masked_diff(effects: Sequence[Effect], say: Say) -> str:
    """Masked first, since a diff can split a key that spans lines."""
    mask = screening.masked
    hidden = (
        Effect(
            *(
                i
                and i._replace(
                    text=mask(i.text), title=mask(i.title), tags=tuple(map(mask, i.tags))
                )
                for i in effect
            )
        )
        for effect in effects
    )
    return diff.as_text(hidden, say)


def denied(outcome: str, reason: str = "") -> DshmemError:
    key = f"error.denied_{outcome}" + ("_why" if reason else "")
    return DshmemError("WRITE_DENIED", key, outcome=outcome, reason=reason)


class Gate:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.requests = Requests(store.queue)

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

    def check_settings(self) -> None:
        """While the policy cannot be read, no write is applied."""
        if fault := self.store.copies.problem(CONFIG):
            raise fault

    def plan(self, intent: Intent, actor: Actor) -> Plan:
        self.check_settings()
        plan = make_plan(self.store, pinned(self.store, intent), actor)
        if error := plan.budget_error():
            raise error
        return plan

    def commit(self, commit: Commit, progress: Progress | None = None) -> Outcome:
        seq = self.store.commit(commit, progress)
        self.store.audit.prune(self.store.contents.settings()["auditRetentionDays"])
        return decided(self.store.audit.get(seq))

    def by_person(self, intent: Intent, actor: Actor, gesture: str = "") -> Outcome:
        """No approval and no screening, but budgeted, audited and undoable like the rest."""

        def work() -> Outcome:
            plan = self.plan(intent, actor)
            if not plan.changes:
                return Outcome("unchanged")
            row = plan.row("saved")._replace(via=actor.source, gesture=gesture or new_gesture())
            return self.commit(Commit(row, plan.changes))

        return self.exclusively(work)

    def earlier(self, actor: Actor) -> Outcome | None:
        """How this very call ended, if it is being sent again after a crash."""
        rows = [row for mark in call_marks(actor) for row in self.store.audit.marked(mark)]
        return decided(rows[-1]) if rows else None

    def submit(self, intent: Intent, actor: Actor) -> Outcome:
        return self.exclusively(lambda: self._submit(intent, actor))

    def _submit(self, intent: Intent, actor: Actor) -> Outcome:
        if earlier := self.earlier(actor):
            return earlier
        plan = self.plan(intent, actor)
        if not plan.changes:
            return Outcome("unchanged")
        targets = {item.target for effect in plan.effects for item in effect if item}
        labels = {actor.label, *(step.get("source", "") for step in intent.steps)}
        settings = self.store.contents.settings()
        policy = (
            policy_for(settings, actor, targets, labels) if "settings" not in targets else "off"
        )
        if policy == "off":
            self.commit(Commit(self.refusal(plan.effects, intent.action, actor, "off")))
            raise denied("off")
        typed = actor.source == COMMAND
        flags = [] if typed else screen(plan)
        if policy == "ask" or flags or self.requests.twin(plan.intent):
            return self._enqueue(plan, flags)
        row = plan.row("auto")._replace(unreviewed=1)
        if typed:
            row = plan.row("saved")._replace(via=COMMAND, gesture=new_gesture())
        return self.commit(Commit(row, plan.changes, call_marks(actor)))

    def _enqueue(self, plan: Plan, flags: list[str]) -> Outcome:
        if request := self.requests.twin(plan.intent):
            marks = list(dict.fromkeys([*request.marks, *marks_of(plan.actor)]))
            request = request._replace(marks=marks)
        else:
            self.requests.check_room()
            request = Request.of(plan, flags)
        self.requests.put(request)
        return Outcome("queued", request=request)

    def refusal(self, effects: Sequence[Effect], action: str, actor: Actor, outcome: str) -> Row:
        track, scope = (effects[-1].item.layer if effects else None) or ("", "")
        text = masked_diff(effects[:50], self.store.say)
        return Row(
            action=f"{action}-denied",
            kind=REFUSED,
            outcome=outcome,
            source=actor.source,
            session=actor.session,
            workspace=actor.place.workspace,
            track=track,
            scope=scope,
            item=next((effect.before.id for effect in effects if effect.before), ""),
            text=text[:_REFUSED_CHARS],
        )

    def proposal(self, text: str, actor: Actor) -> Request:
        """A request even when it does not fit: the person can trim it or send it to the archive."""
        actor = actor._replace(source=PROPOSAL)
        step = Step("entry", "add", text=text, layer=Layer("agent", WORKSPACE), place=actor.place)
        plan = make_plan(self.store, Intent.of(step), actor)
        return Request.of(plan, screen(plan))

    def propose(self, summary: str, actor: Actor) -> Outcome:
        """A compaction's summary waits for a person under any policy, once for each session."""

        def work() -> Outcome:
            settings, mark = self.store.contents.settings(), f"proposal:{actor.session}"
            waiting = [r for r in self.requests.read_all()[0] if r.actor.source == PROPOSAL]
            wanted = settings.enabled and settings["proposals.enabled"] and summary.strip()
            full = len(waiting) >= settings["proposals.maxPending"]
            if not wanted or full or self.store.audit.marked(mark):
                return Outcome("unchanged")
            self.requests.check_room()
            limit, text = settings["proposals.maxChars"], summary.strip()
            request = self.proposal(text if len(text) <= limit else text[: limit - 1] + "…", actor)
            row = Row(action=PROPOSAL, kind="entry", outcome="pending", source=PROPOSAL)
            row = row._replace(
                session=actor.session, workspace=actor.place.workspace, request=request.id
            )
            self.commit(Commit(row, marks=[mark], enqueue=[request.dump()]))
            return Outcome("queued", request=request)

        return self.exclusively(work)


def decided(row: Row) -> Outcome:
    return Outcome("rejected" if row.kind == REFUSED else "saved", row)


def restorable(request: Request) -> str:
    """What undo needs to put a rejected request back. A secret is not kept for that."""
    if screening.CREDENTIAL in request.flags:
        return ""
    return json.dumps(request._replace(waiting_until=0).dump(), ensure_ascii=False)
