"""The one way into the queue."""

import os
from collections.abc import Iterable

from msgspec.structs import replace

from dshmem.domain import times
from dshmem.domain.actor import Actor
from dshmem.domain.flags import Flag
from dshmem.domain.intent import Intent
from dshmem.domain.limits import MAX_PENDING
from dshmem.domain.request import Request
from dshmem.domain.steps import Step
from dshmem.domain.text import one_line
from dshmem.errors import Code, DshmemError
from dshmem.gate.plan import Plan
from dshmem.store import marks
from dshmem.store.files.queue import Queue

_PREFIX = 4  # of an id, taken from its intent, so that a resend is found without reading them all


def id_prefix(intent: Intent) -> str:
    return intent.digest()[:_PREFIX]


def request_for(plan: Plan, flags: list[Flag]) -> Request:
    last = plan.effects[-1]
    return Request(
        id_prefix(plan.intent) + os.urandom(3).hex(),
        times.precise(),
        plan.intent,
        plan.actor,
        plan.seal,
        last.item.kind,
        last.item.layer,
        one_line(last.summary, 200),
        flags,
        tuple(marks.of_sender(plan.actor)),
    )


def pending_twin(queue: Queue, intent: Intent) -> Request | None:
    candidates = queue.with_intent(id_prefix(intent))
    return next((other for other in candidates if other.intent.steps == intent.steps), None)


def admit(queue: Queue, requests: Iterable[Request], leaving: int = 0) -> list[Request]:
    """What to store for each: itself if there is room, or the same request if that is pending."""
    admitted: dict[tuple[Step, ...], Request] = {}
    count = len(queue.ids()) - leaving
    for request in requests:
        steps = request.intent.steps
        if twin := admitted.get(steps) or pending_twin(queue, request.intent):
            admitted[steps] = replace(twin, marks=tuple(dict.fromkeys(twin.marks + request.marks)))
        elif (count := count + 1) > MAX_PENDING:
            raise DshmemError(Code.QUEUE_FULL, "error.queue_full", limit=MAX_PENDING)
        else:
            admitted[steps] = request
    return list(admitted.values())


def own_requests(queue: Queue, actor: Actor) -> list[Request]:
    return sent_only_by(actor, queue.read_all().requests)


def sent_only_by(actor: Actor, requests: Iterable[Request]) -> list[Request]:
    """Those that this session sent, and that no other has sent too. It may still revise them."""
    told = {marks.to_tell(name) for name in (actor.session, actor.parent)}
    return [
        request
        for request in requests
        if (request.actor.source, request.actor.session) == (actor.source, actor.session)
        and request.actor.place == actor.place
        and all(mark in told for mark in request.marks if marks.is_to_tell(mark))
    ]
