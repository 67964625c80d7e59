"""The child process that the relay starts: `python -m dshmem.hosts.dsh.bridge HOME [--once]`."""

import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from dshmem.domain.text import visible
from dshmem.errors import DshmemError, Json
from dshmem.gate.intent import Actor
from dshmem.gate.policy import COMMAND, PLUGIN, TOOL
from dshmem.hosts.dsh import services
from dshmem.hosts.dsh.command import run_command
from dshmem.hosts.dsh.guard import trespasses
from dshmem.hosts.dsh.history import past_sessions
from dshmem.hosts.dsh.question import question
from dshmem.hosts.dsh.relay import record_run, refresh_relay
from dshmem.hosts.dsh.wire import Wire
from dshmem.memory import Memory
from dshmem.prompting.schemas import definitions
from dshmem.prompting.tools import Result
from dshmem.system.projects import locate

HARNESS = "harness"


def _actor(source: str, params: Json) -> Actor:
    session = params.get("session") or {}
    place = locate(session.get("cwd"), session.get("preset"))
    names = session.get("id") or "", session.get("parent") or ""
    return Actor(source, place, *names, call=params.get("call", ""))


class Bridge:
    """Each `on_` method answers one message of the relay."""

    def __init__(self, memory: Memory, wire: Wire) -> None:
        self._memory, self._wire = memory, wire
        self._manifest: Json | None = None
        self._answers: dict[str, str] = {}  # by call: how the harness's own prompt ended

    def reply(self, message: Json) -> Json:
        try:
            handle: Callable[[Json], Any] = getattr(self, f"on_{message['method']}")
            return {"result": handle(message.get("params") or {})}
        except DshmemError as error:
            return {"error": self._error(error)}
        except Exception as error:
            traceback.print_exc()
            return {"error": {"code": "INTERNAL", "message": f"INTERNAL: {error!r}"}}

    def _error(self, error: DshmemError) -> Json:
        return {
            "code": error.code,
            "message": self._memory.explain(error),
            "details": error.details,
        }

    def manifest(self) -> Json:
        settings, say = self._memory.settings(), self._memory.say
        command = {"description": say("command.about"), "input": {"hint": say("command.hint")}}
        return {
            "tools": definitions(say) if settings.enabled else [],
            "order": settings["snapshotOrder"],
            "command": {"name": "memory", **command},
            "writes": services.WRITES,
            "adapters": services.adapters(say),
            "badAdapter": self._error(DshmemError("INVALID_INPUT", "error.bad_adapter")),
        }

    def announce_settings(self) -> None:
        manifest = self.manifest()
        if manifest != self._manifest:
            self._manifest = manifest
            self._wire.send({"method": "manifest", "params": manifest})

    def on_hello(self, _: Json) -> Json:
        record_run(self._memory.home)
        self._manifest = self.manifest()
        return {"newer": refresh_relay(self._memory.home), "manifest": self._manifest}

    def on_step(self, params: Json) -> Json:
        fork = bool(params["session"].get("fork"))
        return self._memory.step(_actor(TOOL, params), fork=fork)._asdict()

    def on_guard(self, params: Json) -> str | None:
        cwd = (params.get("session") or {}).get("cwd") or ""
        if trespasses(self._memory, params["tool"], params["args"], cwd):
            return self._memory.say("model.guarded")
        return None

    def on_compacted(self, params: Json) -> None:
        if not params.get("error"):
            text = "\n".join(block.get("text", "") for block in params.get("summary") or [])
            self._memory.compacted(text, _actor(TOOL, params))

    def on_command(self, params: Json) -> str:
        return visible(
            run_command(self._memory, params.get("line") or "", _actor(COMMAND, params), self._wire)
        )

    # A write: `call` or `service` and then, if it was queued, `settle` racing `answer`.

    def _start(self, params: Json) -> Result:
        if "tool" not in params:
            return services.write(
                self._memory, params["action"], params.get("input"), _actor(PLUGIN, params)
            )
        actor = _actor(TOOL, params)
        history = past_sessions(self._wire, self._memory, actor)
        return self._memory.start_call(params["tool"], params.get("args"), actor, history)

    def _worded(self, result: Result, params: Json) -> Json:
        if "tool" in params:
            return {"text": result.text}
        if result.request:
            queued = DshmemError(
                "WRITE_DENIED", "model.queued", outcome="queued", id=result.request.id
            )
            return {"refusal": self._error(queued)}
        return {"value": services.value_of(params["action"], result)}

    def on_call(self, params: Json) -> Json:
        result = self._start(params)
        reply = self._worded(result, params)
        if result.request and params.get("policy") != "never":
            with suppress(DshmemError):  # decided already, which `settle` will find
                reply["ask"] = {"request": result.request.id, "seal": "", "reason": params["call"]}
                reply["ask"] |= self._question(result.request.id)
        return reply

    on_service = on_call

    def _question(self, request_id: str) -> Json:
        (review,) = self._memory.review(request_id)
        return {"seal": review.seal, "reason": question(review, self._memory.say)}

    def on_settle(self, params: Json) -> Json:
        call = params["call"]
        try:
            result = self._memory.decision(
                params["request"],
                _actor(TOOL, params),
                prompt_open=lambda: not (params.get("alone") or call in self._answers),
                cancelled=lambda: self._answers.get(call) == "aborted",
            )
        except DshmemError as error:
            outcome = "rejected" if error.code == "WRITE_DENIED" else "unavailable"
            return {"outcome": outcome, "error": self._error(error)}
        finally:
            self._answers.pop(call, None)
        outcome = "unavailable" if result.request else "allowed-once"
        return {"outcome": outcome, **self._worded(result, params)}

    def on_answer(self, params: Json) -> None:
        """An answer that comes second, or is to a diff that has changed, decides nothing."""
        with suppress(DshmemError):
            if params["outcome"] == "allowed-once":
                self._memory.approve(params["request"], params["seal"], via=HARNESS)
            elif params["outcome"] == "rejected":
                self._memory.reject(params["request"], via=HARNESS)
        self._answers[params["call"]] = params["outcome"]

    # The synchronous services, each run by a process of its own.

    def on_query(self, params: Json) -> Json:
        return services.query(self._memory, params, _actor(PLUGIN, params))

    def on_budgets(self, _: Json) -> list[Json]:
        return [usage.to_json() for usage in self._memory.budgets(None)[1:]]

    def on_adapt(self, params: Json) -> Json:
        return services.adapt(params["id"], params.get("payload"))

    def on_export(self, params: Json) -> Json:
        return services.export(params["id"], params.get("entries"))


def main(home: str, *options: str) -> None:
    wire = Wire()
    try:
        memory = Memory(home, via=COMMAND)
    except DshmemError as error:
        sys.exit(str(error))
    with memory:
        bridge = Bridge(memory, wire)

        def answer(message: Json) -> None:
            wire.send({"id": message.get("id"), **bridge.reply(message)})

        if "--once" in options:
            return answer(next(wire.requests()))
        for number, message in enumerate(wire.requests()):
            # These two must be done before whatever comes next.
            if message["method"] in ("hello", "compacted"):
                answer(message)
            else:
                threading.Thread(target=answer, args=(message,), daemon=True).start()
            if number == 0:
                memory.watch(bridge.announce_settings)
    return None


if __name__ == "__main__":
    main(*sys.argv[1:])
