"""Applies an import as one change."""

from collections.abc import Collection
from dataclasses import replace

from dshmem.domain.text import digest
from dshmem.errors import DshmemError
from dshmem.exchange.incoming import Incoming, IncomingFile, OldAuditRow
from dshmem.exchange.payloads import bad_payload
from dshmem.exchange.placing import Placer
from dshmem.exchange.plan import ImportPlan
from dshmem.exchange.steps import steps_of
from dshmem.gate.gate import Gate, new_gesture
from dshmem.gate.intent import Actor, Intent
from dshmem.gate.limits import MAX_BATCH
from dshmem.gate.policy import policy_for
from dshmem.gate.requests import Outcome, Request, fingerprint
from dshmem.store.files.journal import Commit, Progress
from dshmem.store.formats.settings import CONFIG


class Importer:
    def __init__(self, gate: Gate) -> None:
        self._gate, self._store = gate, gate.store

    def plan(self, name: str, incoming: Incoming) -> ImportPlan:
        if len(incoming.items) > MAX_BATCH:
            raise DshmemError(
                "INVALID_INPUT",
                "error.too_many",
                name="items",
                count=len(incoming.items),
                limit=MAX_BATCH,
            )
        placer, items = Placer(self._store, incoming), []
        for number, item in enumerate(incoming.items, 1):
            try:
                items.append(placer.place(item))
            except DshmemError as error:
                cause = error.message(self._store.contents.settings().language)
                raise bad_payload("error.import_item", f"#{number}", cause=cause) from None
        return ImportPlan(
            name, incoming, items, len(self._proposals(incoming)), len(self._history(incoming))
        )

    def _history(self, incoming: Incoming) -> list[OldAuditRow]:
        return [old for old in incoming.history if not self._store.audit.marked(old.mark)]

    def _proposals(self, incoming: Incoming) -> list[Request]:
        """Each gets an id made from its old one, so that it is offered only once."""
        requests = []
        for old_id, text, actor in incoming.proposals:
            request = self._gate.proposal(text, actor)
            name = fingerprint(request.intent) + digest(old_id)[:6]
            if not (self._gate.requests.get(name) or self._store.audit.marked(f"request:{name}")):
                requests.append(request._replace(id=name))
        return requests

    def apply(
        self,
        plan: ImportPlan,
        actor: Actor,
        skipped: Collection[int] = (),
        progress: Progress | None = None,
    ) -> tuple[ImportPlan, Outcome]:
        """A person's import. It is planned again under the lock, less the items ticked off."""
        incoming = replace(
            plan.incoming,
            items=[item for at, item in enumerate(plan.incoming.items) if at not in skipped],
        )

        def work() -> Outcome:
            nonlocal plan
            self._store.refresh_notes()
            plan = self.plan(plan.format, incoming)
            planned = self._gate.plan(Intent("import", steps_of(plan), incoming.budgeted), actor)
            proposals, history = self._proposals(incoming), self._history(incoming)
            if not (planned.changes or proposals or history):
                return Outcome("unchanged")
            added = {change.path for change in planned.changes}
            row = planned.row("saved")._replace(via=actor.source, gesture=new_gesture())
            row = row._replace(
                text=plan.summary(self._store.say),
                item="",
                detail=" ".join(r.id for r in proposals),
            )
            commit = Commit(
                row, planned.changes, history=list(history), enqueue=[r.dump() for r in proposals]
            )
            commit.recalls = [
                recall for recall in incoming.recalls if f"entries/{recall.entry_id}.md" in added
            ]
            return self._gate.commit(commit, progress)

        outcome = self._gate.exclusively(work)
        return plan, outcome

    def by_command(self, plan: ImportPlan, actor: Actor) -> tuple[ImportPlan, Outcome]:
        """`/memory import` is the person's own, unless the policy says otherwise."""
        targets = {planned.item.target for planned in plan.items} or {"notes"}
        if policy_for(self._store.contents.settings(), actor, targets, ()) == "auto":
            return self.apply(plan, actor)
        return self.request(plan.format, plan.incoming, actor)

    def request(self, name: str, incoming: Incoming, actor: Actor) -> tuple[ImportPlan, Outcome]:
        """Anybody else's import is one write through the gate. It never brings settings."""
        items = [
            i for i in incoming.items if not (isinstance(i, IncomingFile) and i.path == CONFIG)
        ]
        plan = self.plan(
            name, replace(incoming, items=items, budgeted=True, proposals=[], history=[])
        )
        steps = steps_of(plan)
        if not steps:
            return plan, Outcome("unchanged")
        # An entry's source names its file too, so `source:FORMAT` in the policy needs the label.
        labelled = actor._replace(label=actor.label or name)
        return plan, self._gate.submit(Intent("import", steps), labelled)
