"""A compaction's summary, which waits for a person under any policy."""

from collections.abc import Iterable

from msgspec.structs import replace

from dshmem.domain.actor import Actor, Source
from dshmem.domain.audit import AuditKind, AuditRow, Verdict
from dshmem.domain.delivery import ForeignProposal
from dshmem.domain.intent import Action, Intent
from dshmem.domain.kinds import Layer
from dshmem.domain.outcome import Outcome, Status
from dshmem.domain.request import Request
from dshmem.domain.screening import flags_of
from dshmem.domain.steps import AddEntry
from dshmem.domain.text import digest
from dshmem.gate.admission import id_prefix, request_for
from dshmem.gate.gate import Gate
from dshmem.gate.plan import make_plan
from dshmem.store import marks
from dshmem.store.store import Store


def propose(gate: Gate, summary: str, actor: Actor) -> Outcome:
    """Once for each session."""
    store, mark, text = gate.store, marks.of_proposal(actor.session), summary.strip()

    def work() -> Outcome:
        settings = store.contents.settings()
        waiting = [r for r in store.queue.read_all().requests if r.actor.source == Source.PROPOSAL]
        wanted = settings.enabled and settings.proposals_enabled and text
        if not wanted or len(waiting) >= settings.pending_proposals or store.audit.marked(mark):
            return Outcome(Status.UNCHANGED)
        limit = settings.proposal_chars
        request = _proposal(store, text if len(text) <= limit else text[: limit - 1] + "…", actor)
        if request is None:
            return Outcome(Status.UNCHANGED)
        row = AuditRow.by(request.actor, Action.PROPOSAL, AuditKind.ENTRY, Verdict.PENDING)
        gate.commit(replace(row, request=request.id), found_by=[mark], enqueue=[request])
        return Outcome(Status.QUEUED, request=request)

    return gate.exclusively(work)


def new_proposals(store: Store, proposals: Iterable[ForeignProposal]) -> list[Request]:
    """Those of another tool that have not been offered yet, each with an id made from its own."""
    offered = set(store.queue.ids())
    requests = []
    for proposal in proposals:
        if request := _proposal(store, proposal.text, proposal.actor):
            name = digest(proposal.id)[:6]
            if not (
                any(other.endswith(name) for other in offered)
                or store.audit.marked(marks.of_proposal(name))
            ):
                requests.append(
                    replace(
                        request,
                        id=id_prefix(request.intent) + name,
                        marks=(*request.marks, marks.of_proposal(name)),
                    )
                )
    return requests


def _proposal(store: Store, text: str, actor: Actor) -> Request | None:
    """A request even when it does not fit: the person can trim it or send it to the archive."""
    step = AddEntry(Layer.AGENT_PROJECT, actor.place, text)
    plan = make_plan(store, Intent.of(step), replace(actor, source=Source.PROPOSAL))
    return request_for(plan, flags_of(plan.effects)) if plan.changes else None
