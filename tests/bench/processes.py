"""Through the CLI, the dsh bridge and MCP."""

import asyncio
import json
import os
import subprocess
import sys
import time

from dshmem import Memory
from tests.bench.timing import median, report, timed
from tests.support.helpers import BIN


def _run(*command):
    subprocess.run(command, check=True, capture_output=True)


def cli(bench):
    bench.policy("auto")
    note = json.dumps({"title": "From the shell", "content": "Some words."})
    commands = {
        "pending": ([], 3),
        "prompt": ([], 3),
        "search": (["deploy database"], 8),
        "call": (["memory_write", note], None),
    }
    for name, (arguments, factor) in commands.items():
        pairs = [
            (
                timed(_run, BIN / "dshmem", name, *arguments),
                timed(_run, sys.executable, "-c", "import click"),
            )
            for _ in range(21)
        ]
        ours, base = map(median, zip(*pairs, strict=True))
        judged = factor and (name != "search" or bench.size <= 10_000)
        report(
            f"dshmem {name}",
            ours,
            ("python -c 'import click'", base),
            factor * base if judged else None,
        )
    with Memory(bench.home) as memory:
        memory.as_person().undo(*(row.seq for row in memory.unreviewed()))


def bridge(bench):
    """Round trips over the pipe that the relay uses."""
    bench.policy("auto")
    command = [sys.executable, "-P", "-m", "dshmem.hosts.dsh.bridge", bench.home]
    session = {"id": "bench", "cwd": os.getcwd()}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:

        def ask(method, **params):
            child.stdin.write(
                json.dumps(
                    {"id": 1, "method": method, "params": {"session": session, **params}}
                ).encode()
                + b"\n"
            )
            child.stdin.flush()
            while "method" in (reply := json.loads(child.stdout.readline())):
                pass
            assert "error" not in reply, reply

        def call(tool, **args):
            ask("call", tool=tool, args=args, call=os.urandom(4).hex())

        report("bridge start", timed(ask, "hello"))
        call("memory_search", query="load")
        report(
            "added to each model step", median([timed(ask, "step") for _ in range(200)]), at_most=5
        )
        report(
            "added to each tool call (path guard)",
            median(
                [
                    timed(lambda: ask("guard", tool="read", args={"file_path": "a/b.py"}))
                    for _ in range(200)
                ]
            ),
        )
        report(
            "memory_search through the bridge",
            median([timed(lambda q: call("memory_search", query=q), q) for q in bench.queries(50)]),
        )
        child.stdin.close()


def mcp(bench):
    from mcp import Client
    from mcp.client.stdio import StdioServerParameters

    async def run():
        started = time.perf_counter()
        async with Client(
            StdioServerParameters(command=str(BIN / "dshmem"), args=["mcp"], env=dict(os.environ))
        ) as client:
            ready, times = (time.perf_counter() - started) * 1000, []
            for query in bench.queries(50):
                started = time.perf_counter()
                await client.call_tool("memory_search", {"query": query})
                times.append((time.perf_counter() - started) * 1000)
        report(
            "MCP server start",
            ready,
            (
                "python -c 'import mcp'",
                timed(_run, sys.executable, "-c", "import mcp.server.stdio"),
            ),
        )
        report("memory_search through MCP", median(times))

    asyncio.run(run())
