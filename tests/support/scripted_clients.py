"""Runs the real Codex, Gemini CLI or Claude Code against a scripted model.

They call out by default, so each runs with an empty environment, in a network namespace that has
loopback alone. The model has to be in there too: this file is also the program that the namespace
starts, which serves the model, runs the client, and writes down the requests.
"""

import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ISOLATED = [
    "unshare",
    "--map-root-user",
    "--net",
    "--pid",
    "--fork",
    "--kill-child",
    "--mount-proc",
]
PORT = 8471  # nothing else listens in the namespace
URL = f"http://127.0.0.1:{PORT}"

CODEX_CONFIG = f"""model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
mcp_optional_startup_grace_ms = 0  # wait for the server, however busy the machine is

[analytics]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "{URL}/v1"
wire_api = "responses"
"""
GEMINI_SETTINGS = """{
  // Nothing may call out.
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "model": {"name": "gemini-2.5-pro"}
}
"""
ENVIRONMENTS = {
    "codex": {},
    "gemini": {
        "GEMINI_API_KEY": "scripted",
        "GOOGLE_GEMINI_BASE_URL": URL,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
        "GEMINI_CLI_NO_RELAUNCH": "true",
    },
    "claude-code": {
        "ANTHROPIC_API_KEY": "scripted",
        "ANTHROPIC_BASE_URL": URL,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_TELEMETRY": "1",
        "DISABLE_AUTOUPDATER": "1",
    },
}


def why_not_isolated():
    if not (shutil.which("unshare") and shutil.which("ip")):
        return "needs unshare and ip, to keep the client off the network"
    ran = subprocess.run(
        [*ISOLATED, "ip", "link", "set", "lo", "up"], capture_output=True, check=False
    )
    return f"cannot make a network namespace: {ran.stderr.decode()}" if ran.returncode else None


def run_client(name, command, *, user, project, call=None, tokens=10):
    """Returns the requests that the model got. It makes `call`, a tool and its arguments, once.

    `tokens` is the size that it reports for each request, by which a client decides to compact.
    """
    record = user / "requests.json"
    script = {
        "command": list(map(str, command)),
        "call": call,
        "record": str(record),
        "tokens": tokens,
    }
    folders = [Path(shutil.which(program)).parent for program in ("node", "ip", "unshare", "sh")]
    environment = {"HOME": str(user), "LANG": "C.UTF-8", "PATH": os.pathsep.join(map(str, folders))}
    ran = subprocess.run(
        [*ISOLATED, sys.executable, "-I", __file__, json.dumps(script)],
        env=environment | ENVIRONMENTS[name],
        cwd=project,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=200,
        check=False,
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return json.loads(record.read_text("utf-8"))


def _openai(call, tokens):
    item = {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": "Done."}],
    }
    if call:
        item = {"type": "function_call", "call_id": os.urandom(4).hex(), "namespace": "mcp__dshmem"}
        item |= {"name": call[0], "arguments": json.dumps(call[1])}
    usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
    return [
        {"type": "response.created", "response": {"id": "r"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r", "usage": usage}},
    ]


def _google(call, tokens, text="Done."):
    part = (
        {"functionCall": {"name": f"mcp_dshmem_{call[0]}", "args": call[1]}}
        if call
        else {"text": text}
    )
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"candidates": [candidate], "usageMetadata": {"promptTokenCount": tokens}}]


def _anthropic(call, tokens):
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    if call:
        block = {
            "type": "tool_use",
            "id": "toolu_1",
            "name": f"mcp__dshmem__{call[0]}",
            "input": {},
        }
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    usage = {"input_tokens": tokens, "output_tokens": 1}
    message = {
        "id": os.urandom(4).hex(),
        "role": "assistant",
        "model": "scripted",
        "content": [],
        "usage": usage,
    }
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


_STREAMS = {"/responses": _openai, ":streamGenerateContent": _google, "/messages": _anthropic}


def _serve_and_run(script):
    requests = []

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            path = self.path.partition("?")[0]
            stream = next((stream for end, stream in _STREAMS.items() if path.endswith(end)), None)
            if stream is None:  # Gemini CLI asks for a summary, or for a count of tokens
                (reply,) = _google(None, 10, "<state_snapshot>Earlier work.</state_snapshot>")
                return self.send("application/json", json.dumps(reply | {"totalTokens": 10}))
            requests.append(body)
            call = script.pop("call", None) if body.get("tools") else None
            text = ""
            for event in stream(call, script["tokens"]):
                text += f"event: {event['type']}\n" if "type" in event else ""
                text += f"data: {json.dumps(event)}\n\n"
            return self.send("text/event-stream", text)

        def send(self, kind, text):
            self.send_response(200)
            self.send_header("content-type", kind)
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    server = ThreadingHTTPServer(("127.0.0.1", PORT), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    status = subprocess.run(script["command"], check=False).returncode
    Path(script["record"]).write_text(json.dumps(requests), "utf-8")
    return status


if __name__ == "__main__":
    sys.exit(_serve_and_run(json.loads(sys.argv[1])))
