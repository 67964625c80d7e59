"""Tells a model what its write repeats or corrects, so that it can replace that instead."""

from collections.abc import Sequence

from msgspec.structs import replace

from dshmem.domain.actor import Actor
from dshmem.domain.audit import AuditRow
from dshmem.domain.intent import Action
from dshmem.domain.items import Effect
from dshmem.domain.kinds import Kind
from dshmem.domain.relation import Relation
from dshmem.domain.request import Request, Similar
from dshmem.domain.screening import masked_under
from dshmem.domain.text import one_line
from dshmem.exchange.fragments import texts_for_model
from dshmem.gate.admission import sent_only_by
from dshmem.gate.gate import Gate
from dshmem.search.facts.statements import Statement, of_item

_QUOTED_CHARS = 200
_EFFECTS_READ = 3
_REQUESTS_READ = 30


class Overlaps:
    """Only what the session may see anyway: its project's items, and its own requests."""

    def __init__(self, gate: Gate) -> None:
        self._gate, self._store, self._say = gate, gate.store, gate.store.say

    def of_request(self, request: Request, actor: Actor) -> list[Similar]:
        if request.intent.action is Action.IMPORT:
            return []
        # The request may first have come from another project.
        request = replace(request, actor=actor)
        own = sent_only_by(actor, self._store.queue.latest(_REQUESTS_READ))
        (found,) = self._gate.likeness.of_requests([request], own, wait=False)
        return _telling(found.similar)

    def of_saved(
        self, row: AuditRow, effects: list[Effect], actor: Actor, known: Sequence[Similar] | None
    ) -> list[Similar]:
        if row.action is Action.IMPORT:
            return []
        if known is not None:
            return _telling(known)
        said = [statement for effect in effects[-_EFFECTS_READ:] for statement in _added(effect)]
        notes = [effect.item.id for effect in effects if effect.item.kind is Kind.NOTES]
        return _telling(self._gate.likeness.of_statements(said, actor.place, notes))

    def lines(self, similar: list[Similar], actor: Actor) -> list[str]:
        if not similar:
            return []
        entries = texts_for_model(self._store.contents.entries(actor.place))
        lines = [self._say("likeness.told_alike")]
        for other in similar:
            item, text = other.item, other.text
            where = self._say("likeness.own_request", id=other.request_id)
            if item:
                where = item.where(self._say) + (f" [{item.id}]" if item.kind is Kind.NOTES else "")
                text = entries.get(item.id, text)
            quoted = one_line(masked_under(item.title if item else "", text), _QUOTED_CHARS)
            lines.append(f"- {self._say(f'likeness.{other.relation}')}: {where}: {quoted}")
        return lines


def _telling(similar: Sequence[Similar]) -> list[Similar]:
    return [other for other in similar if other.relation is not Relation.NEAR]


def _added(effect: Effect) -> list[Statement]:
    before = {statement.whole for statement in of_item(effect.before)} if effect.before else set()
    after = of_item(effect.after) if effect.after else []
    return [statement for statement in after if statement.whole not in before]
