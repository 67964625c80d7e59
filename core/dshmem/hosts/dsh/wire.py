"""JSON lines to and from the relay, on standard input and output."""

import json
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from itertools import count
from typing import Any

from dshmem.errors import Code, DshmemError, Json
from dshmem.memory import Memory

_HOST_SECONDS = 60


def error_reply(memory: Memory, error: DshmemError) -> Json:
    return {"code": error.code, "message": memory.explain(error), "details": error.details}


class Wire:
    def __init__(self) -> None:
        self._writing = threading.Lock()
        self._numbers = count(1)
        self._waiting: dict[int, Future[Json]] = {}

    def send(self, message: Json) -> None:
        line = json.dumps(message).encode() + b"\n"
        with self._writing:
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()

    def requests(self) -> Iterator[Json]:
        """What the relay asks, until it hangs up. Its answers go to whoever asked."""
        for line in sys.stdin.buffer:
            message = json.loads(line)
            if "method" in message:
                yield message
            elif future := self._waiting.pop(message.get("id"), None):
                future.set_result(message)

    def ask(self, method: str, params: object = None) -> Any:
        number = next(self._numbers)
        future = self._waiting[number] = Future()
        self.send({"id": number, "method": method, "params": params})
        reply = future.result(_HOST_SECONDS)
        if error := reply.get("error"):
            code = Code.ADAPTER_PAYLOAD if method in ("adapt", "export") else Code.HOST_ERROR
            raise DshmemError(code, "error.host", cause=str(error.get("message")))
        return reply.get("result")
