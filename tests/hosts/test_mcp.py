"""`dshmem mcp`, driven by the SDK's own client."""

import asyncio
import os

import pytest
from mcp import Client, types
from mcp.client.stdio import StdioServerParameters

from dshmem.domain.tool_schemas import definitions
from tests.support.helpers import BIN, Agent, until


def client(*arguments, **options):
    server = StdioServerParameters(
        command=str(BIN / "dshmem"),
        args=["mcp", *map(str, arguments)],
        env={**os.environ, "CLAUDECODE": "1"},
    )
    return Client(
        server, client_info=types.Implementation(name="test-client", version="1"), **options
    )


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_write_approve_search(memory, person, agent, mode):
    person.approve(agent.add("Known already").request.id)
    memory.presence.announce()
    async with client(mode=mode) as session:
        assert "Known already" in session.instructions
        listed = (await session.list_tools()).tools
        assert [(tool.name, tool.input_schema) for tool in listed] == [
            (tool["name"], tool["parameters"]) for tool in definitions(memory.say)
        ]

        writing = asyncio.create_task(
            session.call_tool("memory_write", {"title": "部署", "content": "Run hugo."})
        )
        (request,) = await asyncio.to_thread(
            until, lambda: [r for r in memory.pending() if r.waiting]
        )
        assert (request.actor.source, request.actor.client) == ("mcp", "test-client")
        person.approve(request.id)
        assert "Saved" in (await writing).content[0].text

        assert (
            "Run hugo."
            in (await session.call_tool("memory_search", {"query": "hugo"})).content[0].text
        )
        failed = await session.call_tool("memory", {"action": "add"})
        assert failed.is_error
        assert "INVALID_INPUT" in failed.content[0].text
        (resource,) = (await session.list_resources()).resources
        assert "部署" in (await session.read_resource(resource.uri)).contents[0].text


@pytest.mark.filterwarnings("ignore:The roots capability")
@pytest.mark.parametrize("mode", ["legacy", "auto"])
@pytest.mark.parametrize("given", [False, True])
async def test_the_workspace_is_the_option_or_else_the_clients_root(
    auto, memory, tmp_path, mode, given
):
    async def roots(_context):
        return types.ListRootsResult(roots=[types.Root(uri=(tmp_path / "根 目录").as_uri())])

    async with client(
        *["--workspace", tmp_path / "given"] * given, mode=mode, list_roots_callback=roots
    ) as session:
        await session.call_tool("memory", {"action": "add", "text": "Here"})
    assert Agent(memory, workspace=tmp_path / ("given" if given else "根 目录")).texts == ["Here"]
