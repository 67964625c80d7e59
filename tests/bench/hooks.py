"""`dshmem hook`, as a client runs it: a new process for each event."""

import asyncio
import json
import os
import subprocess
import sys
import time

from tests.bench.model import _embedded
from tests.bench.timing import median, report, timed
from tests.support.helpers import BIN

_RUNS = 21
_TARGET = 4  # times the baseline
_WARMING_SECONDS = 5


def _run(command, event=None):
    ran = subprocess.run(command, input=json.dumps(event).encode(), capture_output=True, check=True)
    assert not ran.stderr, ran.stderr


def _measure(what, events):
    pairs = []
    for event in events:
        whole = {"session_id": what, "cwd": os.getcwd(), **event}
        ours = timed(_run, [BIN / "dshmem", "hook", "codex"], whole)
        pairs.append((ours, timed(_run, [sys.executable, "-c", "import click"])))
    ours, base = map(median, zip(*pairs, strict=True))
    report(what, ours, ("python -c 'import click'", base), _TARGET * base)


async def _with_server(what, events):
    from mcp import Client
    from mcp.client.stdio import StdioServerParameters

    server = StdioServerParameters(
        command=str(BIN / "dshmem"), args=["mcp", "--agent", "codex"], env=dict(os.environ)
    )
    async with Client(server) as client:
        await client.list_tools()
        time.sleep(_WARMING_SECONDS)  # as a person types the first message
        _measure(what, events)


def hook(bench):
    bench.policy("auto")
    messages = [{"hook_event_name": "UserPromptSubmit", "prompt": q} for q in bench.queries(_RUNS)]
    _measure("hook at a session's start", [{"hook_event_name": "SessionStart"}] * _RUNS)
    _measure("hook on a message, by words, no server", messages)
    asyncio.run(_with_server("hook on a message, by words, with the server", messages))
    with _embedded(bench):
        asyncio.run(_with_server("hook on a message, by meaning, with the server", messages))
