"""Run the real DeepSeek Harness against a scripted model on loopback.

Needs ``deepseek-harness-sdk==0.2.1rc2``, whose wheel carries the ``dsh`` runtime (no Node needed).
Only the model is scripted; plugins, tools, approval and prompt assembly are the harness's own.

    with ScriptedDsh(home, workspace) as dsh:
        turn = dsh.turn(Call("memory_write", {"title": "Editor", "content": "Uses helix."}))
        turn.results   # what each tool call returned to the model
        turn.requests  # each request body the model was sent
"""

from __future__ import annotations

import json
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from deepseek_harness import DeepSeekHarness

Json = dict[str, Any]

# Profile rows that would reach past loopback.
OUTBOUND_ROWS = (
    "session-telemetry-otel",
    "web-search-deepseek",
    "web-deepseek-api",
    "web-fetch-http",
    "tool-web",
)


@dataclass
class Call:
    """One tool call by the model. ``before`` runs just ahead of it, to act mid-turn.

    ``only_if`` keeps it for a request that it suits, such as a subagent's.
    """

    tool: str
    arguments: Json
    before: Callable[[], object] | None = None
    only_if: Callable[[Json], bool] = bool


@dataclass
class Turn:
    session_id: str
    finish_reason: str | None
    requests: list[Json]
    events: list[Json]

    @property
    def system(self) -> str:
        request = self.requests[-1]
        messages = [m["content"] for m in request["messages"] if m["role"] == "system"]
        return str(request.get("system", "".join(messages)))

    @property
    def results(self) -> list[str]:
        """Tool results of the whole session so far, oldest first."""
        results = []
        for message in self.requests[-1]["messages"]:
            if message["role"] == "tool":
                results.append(_text(message["content"]))
            elif isinstance(message["content"], list):
                blocks = [b for b in message["content"] if b["type"] == "tool_result"]
                results += [_text(block["content"]) for block in blocks]
        return results


def _text(content: str | list[Json]) -> str:
    return content if isinstance(content, str) else "".join(b.get("text", "") for b in content)


def _messages_stream(call: Call | None, text: str, input_tokens: int) -> Iterator[Json]:
    """One Messages-API reply: a tool call, or closing text when the script has run out."""
    if call is None:
        block: Json = {"type": "text", "text": ""}
        delta: Json = {"type": "text_delta", "text": text}
    else:
        block = {
            "type": "tool_use",
            "id": f"call_{uuid.uuid4().hex}",
            "name": call.tool,
            "input": {},
        }
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    usage = {"input_tokens": input_tokens, "output_tokens": 1}
    message = {"id": uuid.uuid4().hex, "type": "message", "role": "assistant", "content": []}
    yield {"type": "message_start", "message": {**message, "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    stop = "end_turn" if call is None else "tool_use"
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}
    yield {"type": "message_stop"}


def _chat_stream(call: Call | None, text: str, input_tokens: int) -> Iterator[Json]:
    """The same reply as chat completions, which dsh 0.1.5 speaks."""
    delta: Json = {"role": "assistant", "content": text}
    if call:
        function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
        use = {"index": 0, "id": f"call_{uuid.uuid4().hex}", "type": "function"}
        delta = {"role": "assistant", "tool_calls": [{**use, "function": function}]}
    yield {"choices": [{"index": 0, "delta": delta}]}
    yield {
        "choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}],
        "usage": {"prompt_tokens": input_tokens, "completion_tokens": 1},
    }


class ScriptedDsh:
    """A running harness. Raise ``input_tokens`` to make it believe its context is full.

    The model ends a turn with ``reply``, and answers a compaction with ``summary``.
    """

    def __init__(
        self,
        home: Path,
        workspace: Path,
        patches: Sequence[Path] = (),
        env: dict[str, str] | None = None,
        dsh_bin: Path | None = None,
    ) -> None:
        self.input_tokens = 10
        self.reply = self.summary = "Done."
        self._script: list[Call] = []
        self._requests: list[Json] = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        home.mkdir(parents=True, exist_ok=True)
        workspace.mkdir(parents=True, exist_ok=True)
        offline = home / "offline.patch.yml"
        offline.write_text(json.dumps([{"id": row, "disabled": True} for row in OUTBOUND_ROWS]))
        self.harness = DeepSeekHarness(
            dsh_home=str(home),
            dsh_bin=dsh_bin and str(dsh_bin),
            cwd=str(workspace),
            base_url=f"http://127.0.0.1:{self._server.server_port}",
            api_key="scripted",
            patches=tuple(map(str, (offline, *patches))),
            env={"DSH_TELEMETRY_DISABLED": "1", **(env or {})},
            request_timeout_seconds=120,
        )

    def __enter__(self) -> ScriptedDsh:
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        self.harness.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.harness.close()
        self._server.shutdown()
        self._server.server_close()

    def turn(self, *calls: Call, prompt: str = "Go on.", session_id: str | None = None) -> Turn:
        """Run one turn in which the model makes ``calls`` in order; a new session by default."""
        self._script, self._requests = list(calls), []
        result = self.harness.run(prompt, session_id=session_id)
        return Turn(result.session_id, result.finish_reason, self._requests, result.events)

    def _handler(self) -> type[BaseHTTPRequestHandler]:
        owner = self

        class Model(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                request = json.loads(self.rfile.read(int(self.headers["content-length"])))
                owner._requests.append(request)
                due = owner._script and owner._script[0].only_if(request)
                call = owner._script.pop(0) if due else None
                if call and call.before:
                    call.before()
                self.send_response(200)
                self.send_header("content-type", "text/event-stream")
                self.end_headers()
                compacting = self.headers.get("x-deepseek-harness-compact")
                reply = (call, owner.summary if compacting else owner.reply, owner.input_tokens)
                if self.path.endswith("/chat/completions"):
                    events = [f"data: {json.dumps(event)}" for event in _chat_stream(*reply)]
                    events.append("data: [DONE]")
                else:
                    events = [
                        f"event: {event['type']}\ndata: {json.dumps(event)}"
                        for event in _messages_stream(*reply)
                    ]
                self.wfile.write("".join(f"{event}\n\n" for event in events).encode())

            def log_message(self, *_: object) -> None:
                pass

        return Model
