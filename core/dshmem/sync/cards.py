"""A part that waits for a person is an ordinary request. While it waits, it is not sent."""

from dshmem.domain.actor import Actor
from dshmem.domain.flags import Flag
from dshmem.domain.intent import Action, Intent
from dshmem.domain.parts import Part, text_of
from dshmem.domain.request import Request
from dshmem.domain.steps import Reconcile
from dshmem.gate.admission import request_for
from dshmem.gate.plan import make_plan
from dshmem.store.formats.parsing import items_in
from dshmem.store.store import Store


def waiting_cards(store: Store) -> dict[str, Reconcile]:
    """By the id of the request."""
    return {
        request.id: step
        for request in store.queue.read_all().requests
        if isinstance(step := request.text_step, Reconcile)
    }


def reconciling(part: Part, base: bytes | None, theirs: bytes | None) -> Reconcile:
    item_id = next((item.id for item in items_in(part.path, theirs or base)), "")
    return Reconcile(part, item_id, base, theirs, text_of(part, theirs))


def card_for(store: Store, step: Reconcile, flags: list[Flag], actor: Actor) -> Request:
    return request_for(make_plan(store, Intent(Action.SYNC, (step,), budgeted=False), actor), flags)
