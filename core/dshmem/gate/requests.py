"""A request that waits for a person, and how a write ends."""

import json
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from dshmem.domain import times
from dshmem.domain.text import digest, one_line
from dshmem.errors import DshmemError, Json, invalid, unreadable
from dshmem.gate.intent import Actor, Intent, Step
from dshmem.gate.limits import MAX_PENDING
from dshmem.gate.plan import Plan, summary
from dshmem.store.files.queue import Queue
from dshmem.store.ledger.audit import Row
from dshmem.store.ledger.copies import Problem

_PREFIX = 4  # of an id, taken from its intent, so that a resend is found without reading them all


class Request(NamedTuple):
    id: str
    created: float
    intent: Intent
    actor: Actor
    seal: str  # of the diff last put before a person
    target: str
    summary: str
    flags: Sequence[str] = ()
    marks: Sequence[str] = ()  # the calls that sent it and the sessions to tell
    waiting_until: int = 0

    @property
    def waiting(self) -> bool:
        return self.waiting_until > times.now()

    @property
    def worded(self) -> Step | None:
        """The step that holds the request's text, if there is just one."""
        steps = [step for step in self.intent.steps if step.text is not None]
        return steps[0] if len(steps) == 1 else None

    def with_step(self, step: Step) -> Intent:
        worded = self.worded
        steps = [step if old is worded else old for old in self.intent.steps]
        return Intent.of(step) if len(steps) == 1 else self.intent._replace(steps=steps)

    def reworded(self, **fields: Any) -> Intent:
        """The request with the approver's own text, title or tags."""
        if self.worded is None:
            raise invalid("error.no_single_text")
        return self.with_step(self.worded._replace(**fields))

    def dump(self) -> Json:
        return {**self._asdict(), "intent": self.intent.dump(), "actor": self.actor._asdict()}

    @classmethod
    def load(cls, record: Json) -> "Request":
        fields: Json = {name: record[name] for name in cls._fields}
        fields.update(intent=Intent.load(record["intent"]), actor=Actor.load(record["actor"]))
        return cls(**fields)

    @classmethod
    def of(cls, plan: Plan, flags: Sequence[str]) -> "Request":
        last = plan.effects[-1]
        return cls(
            fingerprint(plan.intent) + os.urandom(3).hex(),
            times.precise(),
            plan.intent,
            plan.actor,
            plan.seal,
            last.item.target,
            one_line(summary(last), 200),
            flags,
            marks_of(plan.actor),
        )


class Outcome(NamedTuple):
    status: str  # saved, unchanged, queued or rejected
    row: Row | None = None
    request: Request | None = None


def _spelling(intent: Intent) -> str:
    return json.dumps(intent.steps)


def fingerprint(intent: Intent) -> str:
    return digest(_spelling(intent))[:_PREFIX]


def call_marks(actor: Actor) -> list[str]:
    return [f"call:{actor.session}:{actor.call}"] if actor.call else []


def marks_of(actor: Actor) -> list[str]:
    """A subagent may be gone by the time of the decision, so its parent is told too."""
    return call_marks(actor) + [f"tell:{name}" for name in (actor.session, actor.parent) if name]


class Requests:
    def __init__(self, queue: Queue) -> None:
        self._queue = queue

    def get(self, request_id: str) -> Request | None:
        record = self._queue.get(request_id)
        try:
            return None if record is None else Request.load(record)
        except (KeyError, TypeError):
            path = str(self._queue.file(request_id))
            raise unreadable("error.request_damaged", path=path) from None

    def read_all(self, prefix: str = "") -> tuple[list[Request], list[Problem]]:
        """Oldest first. One damaged file does not hide the others."""
        requests, problems = [], []
        for request_id in self._queue.ids():
            try:
                if request_id.startswith(prefix) and (request := self.get(request_id)):
                    requests.append(request)
            except DshmemError as error:
                problems.append(Problem(f".dshmem/queue/{request_id}.json", error))
        return sorted(requests, key=lambda request: request.created), problems

    def twin(self, intent: Intent) -> Request | None:
        candidates, _ = self.read_all(fingerprint(intent))
        return next((r for r in candidates if _spelling(r.intent) == _spelling(intent)), None)

    def check_room(self) -> None:
        if len(self._queue.ids()) >= MAX_PENDING:
            raise DshmemError("QUEUE_FULL", "error.queue_full", limit=MAX_PENDING)

    def put(self, request: Request) -> None:
        self._queue.put(request.dump())
