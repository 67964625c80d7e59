"""A tool call or a plugin's write: `start` and then, if it was queued, `settle` racing `answer`."""

from contextlib import suppress
from enum import StrEnum

from dshmem.domain.actor import Source
from dshmem.domain.outcome import Result, Status
from dshmem.errors import Code, DshmemError, Json
from dshmem.hosts.dsh import services
from dshmem.hosts.dsh.history import past_sessions
from dshmem.hosts.dsh.question import question
from dshmem.hosts.dsh.session import actor_of
from dshmem.hosts.dsh.wire import Wire, error_reply
from dshmem.memory import Memory


class Answer(StrEnum):
    """How dsh's approval prompt ends."""

    ALLOWED = "allowed-once"
    REJECTED = "rejected"
    CANCELLED = "cancelled"
    UNAVAILABLE = "unavailable"
    ABORTED = "aborted"  # the relay's own word, for a call that was stopped

    @classmethod
    def _missing_(cls, value: object) -> "Answer":
        return cls.UNAVAILABLE  # a word from a later dsh decides nothing


class Calls:
    def __init__(self, memory: Memory, wire: Wire) -> None:
        self._memory, self._wire = memory, wire
        self._answers: dict[str, Answer] = {}  # by call

    def start(self, params: Json) -> Json:
        result = self._run(params)
        reply = self._reply(result, params)
        if result.request and params.get("policy") != "never":
            reply["ask"] = {"request": result.request.id, "seal": "", "reason": params["call"]}
            with suppress(DshmemError):  # decided already, which `settle` will find
                (review,) = self._memory.review(result.request.id)
                reply["ask"] |= {"seal": review.seal, "reason": question(review, self._memory.say)}
        return reply

    def settle(self, params: Json) -> Json:
        call = params["call"]
        try:
            result = self._memory.as_agent(actor_of(Source.TOOL, params)).decision(
                params["request"],
                prompt_open=lambda: not (params.get("alone") or call in self._answers),
                cancelled=lambda: self._answers.get(call) is Answer.ABORTED,
            )
        except DshmemError as error:
            outcome = Answer.REJECTED if error.code == Code.WRITE_DENIED else Answer.UNAVAILABLE
            return {"outcome": outcome, "error": error_reply(self._memory, error)}
        finally:
            self._answers.pop(call, None)
        outcome = Answer.UNAVAILABLE if result.request else Answer.ALLOWED
        return {"outcome": outcome, **self._reply(result, params)}

    def answer(self, params: Json) -> None:
        """An answer that comes second, or is to a diff that has changed, decides nothing."""
        answer, person = Answer(params["outcome"]), self._memory.as_person(Source.HARNESS)
        with suppress(DshmemError):
            if answer is Answer.ALLOWED:
                person.approve(params["request"], params["seal"])
            elif answer is Answer.REJECTED:
                person.reject(params["request"])
        self._answers[params["call"]] = answer

    def _run(self, params: Json) -> Result:
        if "tool" not in params:
            actor = actor_of(Source.PLUGIN, params)
            return services.write(self._memory, params["action"], params.get("input"), actor)
        actor = actor_of(Source.TOOL, params)
        history = past_sessions(self._wire, self._memory, actor)
        return self._memory.as_agent(actor).call(params["tool"], params.get("args"), history)

    def _reply(self, result: Result, params: Json) -> Json:
        if "tool" in params:
            return {"text": result.text}
        if result.request:
            queued = DshmemError(
                Code.WRITE_DENIED, "model.queued", outcome=Status.QUEUED, id=result.request.id
            )
            return {"refusal": error_reply(self._memory, queued)}
        return {"value": services.value_of(params["action"], result)}
