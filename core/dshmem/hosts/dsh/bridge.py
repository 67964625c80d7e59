"""The child process that the relay starts: `python -m dshmem.hosts.dsh.bridge HOME [--once]`."""

import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from dshmem.domain import times
from dshmem.domain.actor import Source
from dshmem.domain.text import visible
from dshmem.domain.tool_schemas import definitions
from dshmem.errors import Code, DshmemError, Json
from dshmem.hosts.dsh import services
from dshmem.hosts.dsh.calls import Calls
from dshmem.hosts.dsh.command import run_command
from dshmem.hosts.dsh.guard import trespasses
from dshmem.hosts.dsh.history import remember_move
from dshmem.hosts.dsh.relay import record_run, refresh_relay
from dshmem.hosts.dsh.session import actor_of
from dshmem.hosts.dsh.wire import Wire, error_reply
from dshmem.memory import Memory

AGENT_NAME = "dsh"


class Bridge:
    """Answers the relay's messages."""

    def __init__(self, memory: Memory, wire: Wire) -> None:
        self._memory, self._wire = memory, wire
        self._manifest: Json | None = None
        calls = Calls(memory, wire)
        self._handlers: dict[str, Callable[[Json], Any]] = {
            "hello": self.on_hello,
            "step": self.on_step,
            "message": self.on_message,
            "guard": self.on_guard,
            "compacted": self.on_compacted,
            "command": self.on_command,
            "call": calls.start,
            "service": calls.start,
            "settle": calls.settle,
            "answer": calls.answer,
            "query": self.on_query,
            "budgets": self.on_budgets,
            "adapt": self.on_adapt,
            "export": self.on_export,
        }

    def reply(self, message: Json) -> Json:
        try:
            handle = self._handlers[message["method"]]
            return {"result": handle(message.get("params") or {})}
        except DshmemError as error:
            return {"error": error_reply(self._memory, error)}
        except Exception as error:
            traceback.print_exc()
            return {"error": {"code": "INTERNAL", "message": f"INTERNAL: {error!r}"}}

    def manifest(self) -> Json:
        settings, say = self._memory.settings(), self._memory.say
        command = {"description": say("command.about"), "input": {"hint": say("command.hint")}}
        return {
            "tools": definitions(say) if settings.enabled else [],
            "order": settings.snapshot_order,
            "command": {"name": "memory", **command},
            "writes": services.WRITES,
            "adapters": services.adapters(say),
            "badAdapter": error_reply(
                self._memory, DshmemError(Code.INVALID_INPUT, "error.bad_adapter")
            ),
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
        session = params["session"]
        if session.get("moved"):
            remember_move(self._memory.home, session["id"])
        fork = bool(session.get("fork"))
        agent = self._memory.as_agent(actor_of(Source.TOOL, params))
        agent.introduce(AGENT_NAME, session.get("title") or "")
        return agent.step(fork=fork)._asdict()

    def on_message(self, params: Json) -> str:
        """`until` is when the relay stops waiting, by the clock that both share."""
        seconds = (params["until"] - times.now()) / 1000
        agent = self._memory.as_agent(actor_of(Source.TOOL, params))
        fork = bool(params["session"].get("fork"))
        return agent.hear(params["text"], fork=fork, seconds=max(seconds, 0)).text

    def on_guard(self, params: Json) -> str | None:
        cwd = (params.get("session") or {}).get("cwd") or ""
        if trespasses(self._memory, params["tool"], params["args"], cwd):
            return self._memory.say("model.guarded")
        return None

    def on_compacted(self, params: Json) -> None:
        if not params.get("error"):
            text = "\n".join(block.get("text", "") for block in params.get("summary") or [])
            self._memory.as_agent(actor_of(Source.TOOL, params)).compacted(text)

    def on_command(self, params: Json) -> Json:
        actor = actor_of(Source.COMMAND, params)
        reply = run_command(self._memory, params.get("line") or "", actor, self._wire)
        return {"text": visible(reply.text), "task": visible(reply.task)}

    # The synchronous services, each run by a process of its own.

    def on_query(self, params: Json) -> Json:
        return services.query(self._memory, params, actor_of(Source.PLUGIN, params))

    def on_budgets(self, _: Json) -> list[Json]:
        return [usage.to_json() for usage in self._memory.budgets(None)[1:]]

    def on_adapt(self, params: Json) -> Json:
        return services.adapt(params["id"], params.get("payload"))

    def on_export(self, params: Json) -> Json:
        return services.export(params["id"], params.get("entries"))


def main(home: str, *options: str) -> None:
    wire = Wire()
    try:
        memory = Memory(home)
    except DshmemError as error:
        sys.exit(str(error))
    with memory:
        bridge = Bridge(memory, wire)

        def answer(message: Json) -> None:
            wire.send({"id": message.get("id"), **bridge.reply(message)})

        def answer_and_stay_warm(message: Json) -> None:
            answer(message)
            if message["method"] == "step":  # the person's next message follows a turn's last step
                warm()

        def warm() -> None:
            with suppress(DshmemError):  # the step has reported it
                memory.prepare_recall()

        if "--once" in options:
            return answer(next(wire.requests()))
        for number, message in enumerate(wire.requests()):
            # These two must be done before whatever comes next.
            if message["method"] in ("hello", "compacted"):
                answer(message)
            else:
                threading.Thread(target=answer_and_stay_warm, args=(message,), daemon=True).start()
            if number == 0:
                memory.watch(bridge.announce_settings)
                threading.Thread(target=warm, daemon=True).start()
    return None


if __name__ == "__main__":
    main(*sys.argv[1:])
