"""Plans an import, and says what it delivers to the gate."""

from collections.abc import Collection
from dataclasses import replace

from dshmem.domain.delivery import Delivery
from dshmem.domain.intent import Action, Intent
from dshmem.domain.limits import MAX_BATCH
from dshmem.errors import DshmemError, invalid
from dshmem.exchange.incoming import Incoming
from dshmem.exchange.payloads import bad_payload
from dshmem.exchange.placing import Placer
from dshmem.exchange.plan import ImportPlan
from dshmem.exchange.steps import steps_of
from dshmem.gate.proposals import new_proposals
from dshmem.store.store import Store


def plan_import(store: Store, name: str, incoming: Incoming) -> ImportPlan:
    if len(incoming.items) > MAX_BATCH:
        raise invalid("error.too_many", name="items", count=len(incoming.items), limit=MAX_BATCH)
    store.refresh_notes()
    placer, items = Placer(store, incoming), []
    for number, item in enumerate(incoming.items, 1):
        try:
            items.append(placer.place(item))
        except DshmemError as error:
            cause = error.message(store.contents.settings().language)
            raise bad_payload("error.import_item", f"#{number}", cause=cause) from None
    history = [foreign for foreign in incoming.history if not store.audit.marked(foreign.mark)]
    return ImportPlan(name, incoming, items, new_proposals(store, incoming.proposals), history)


class Replanning:
    """A plan is made again under the lock, less the items that were ticked off."""

    def __init__(self, store: Store, plan: ImportPlan, skipped: Collection[int] = ()) -> None:
        items = [item for at, item in enumerate(plan.incoming.items) if at not in skipped]
        self._store, self._incoming = store, replace(plan.incoming, items=items)
        self.plan = plan

    def delivery(self) -> Delivery:
        self.plan = plan = plan_import(self._store, self.plan.format, self._incoming)
        intent = Intent(Action.IMPORT, tuple(steps_of(plan)), self._incoming.budgeted)
        summary = plan.summary(self._store.say)
        return Delivery(intent, summary, self._incoming.recalls, plan.proposals, plan.history)
