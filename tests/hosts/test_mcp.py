"""`dshmem mcp`, driven by the SDK's own client."""

import asyncio
import itertools
import os
import re
import sqlite3
from contextlib import closing

import pytest
from mcp import Client, types
from mcp.client.stdio import StdioServerParameters

from dshmem.domain.tool_schemas import definitions
from dshmem.hosts.mcp_tools import tools_for
from tests.support.helpers import BIN, Agent, configure, until
from tests.support.hooks import ANOTHER_CLIENT, SHELL, Hooks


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
        assert [tool.name for tool in listed] == [tool["name"] for tool in definitions(memory.say)]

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


@pytest.mark.parametrize("language", ["en", "zh"])
async def test_instructions_fit_with_the_policy_first_and_lead_to_the_rest(auto, memory, language):
    configure(memory, f"writePolicy: auto\nlanguage: {language}")
    texts = [f"第 {number} 条 is a convention of this project." for number in range(40)]
    memory.seed([{"track": "user", "scope": "workspace", "text": text} for text in texts])
    async with client() as session:
        instructions = session.instructions
        assert len(instructions.encode()) < 2048
        assert instructions.startswith(memory.say("model.policy"))
        shown = [text for text in texts if text in instructions]
        assert shown
        assert f"user/workspace ({len(texts) - len(shown)})" in instructions
        (name,) = re.findall(r'id "(.+?)"', instructions)
        whole = (await session.call_tool("memory_read", {"id": name})).content[0].text
        assert all(text in whole for text in texts)


@pytest.mark.parametrize(
    ("settings", "destructive"),
    [
        ("writePolicy: ask", {"memory_delete"}),
        ("writePolicies: {core: auto}", {"memory_delete", "memory", "memory_core", "persona"}),
    ],
)
def test_tools_say_what_they_do_here(memory, settings, destructive):
    configure(memory, settings)
    tools = {tool.name: tool for tool in tools_for(memory.settings(), memory.say)}
    hints = {name: tool.annotations for name, tool in tools.items()}
    assert {
        name for name, hint in hints.items() if hint.destructive_hint is not False
    } == destructive
    assert {name for name, hint in hints.items() if hint.read_only_hint} == {
        "memory_search",
        "memory_read",
        "memory_list",
        "memory_recall",
    }
    assert all(tool.meta == {"anthropic/alwaysLoad": True} for tool in tools.values())
    assert "sessions" not in tools["memory_recall"].description
    assert "historyLimit" not in tools["memory_recall"].input_schema["properties"]


async def test_beside_hooks_the_server_sends_no_memory_and_writes_in_their_session(
    memory, person, agent
):
    person.approve(agent.add("Known already").request.id)
    hooks = Hooks("gemini", "g1")
    async with client("--agent", "gemini") as session:
        assert "Known already" not in session.instructions
        assert len(session.instructions) <= 512
        assert "Known already" in hooks.start()
        hooks.message("We use pnpm here")
        await session.call_tool("memory", {"action": "add", "text": "Uses pnpm"})
        (request,) = memory.pending()
        occasion = memory.occasion(request.actor)
        assert (occasion.session, occasion.agent, occasion.said) == (
            "g1",
            "gemini",
            "We use pnpm here",
        )
        person.reject(request.id, reason="It is yarn")
        assert "It is yarn" in hooks.message("Go on", through=SHELL)
        await session.call_tool("memory", {"action": "add", "text": "Uses yarn"})
        assert memory.occasion(memory.pending()[0].actor).said == "Go on"
    person.approve(memory.pending()[0].id)
    assert "Uses yarn" in hooks.message("The server has gone")


async def test_a_client_that_an_agent_runs_does_not_take_over_that_agents_server(
    auto, memory, tmp_path
):
    async with client("--agent", "claude-code") as session:
        Hooks("claude-code", "outer").start()
        inner = Hooks("claude-code", "inner", tmp_path / "another project")
        assert inner.send("SessionStart", through=ANOTHER_CLIENT)
        await session.call_tool("memory", {"action": "add", "text": "Uses pnpm"})
    assert auto.texts == ["Uses pnpm"]


async def test_a_block_that_came_too_late_for_its_hook_comes_with_a_later_message(auto, home):
    auto.add("Known already")
    hooks = Hooks("codex")
    async with client("--agent", "codex"):
        with closing(sqlite3.connect(home / "dshmem/ledger.db")) as ledger:
            ledger.execute("BEGIN IMMEDIATE")
            assert hooks.start() == ""
        until(auto.memory.sessions)  # the server has made the block
        until(lambda: "Known already" in hooks.message("Go on"), 20)


async def test_a_hook_recalls_by_meaning_only_while_the_server_runs(with_model, auto, memory):
    auto.note("数据库备份", "每天凌晨两点用 pg_dump 备份数据库，保留三十天。")
    auto.note("Logo colours", "The logo is teal on white.")
    memory.embed()
    question, sessions = "How often do we back up the database?", map(str, itertools.count())
    assert "pg_dump" not in Hooks("codex", "alone").message(question)
    async with client("--agent", "codex"):
        await asyncio.to_thread(
            until, lambda: "pg_dump" in Hooks("codex", next(sessions)).message(question), 120
        )
