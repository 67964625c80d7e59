"""`dshmem mcp`: the same tools behind the same gate, for any MCP client, over stdio."""

import os
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlparse
from urllib.request import url2pathname

import anyio
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPDeprecationWarning, MCPError

from dshmem import __version__
from dshmem.domain.actor import Actor, Source
from dshmem.domain.clients import BLOCK_URI, Client
from dshmem.domain.place import Place
from dshmem.domain.room import Room, utf8_bytes
from dshmem.domain.screening import masked
from dshmem.domain.text import one_line
from dshmem.domain.tool_schemas import Tool
from dshmem.errors import DshmemError
from dshmem.hosts.clients.events import Event
from dshmem.hosts.clients.link import listen
from dshmem.hosts.clients.turns import context_for, start_over
from dshmem.hosts.mcp_tools import tools_for
from dshmem.memory import Agent
from dshmem.system.projects import locate

_INSTRUCTIONS = Room(2000, utf8_bytes)  # Claude Code cuts them at 2 KB
_ROOTS_SECONDS = 5

Context = ServerRequestContext[Any]


class Hooked(NamedTuple):
    """The client has dshmem's hooks too, which give the block and pass their events on to here."""

    client: Client
    home: Path
    prepare_recall: Callable[[], None]


class _Handlers:
    def __init__(self, agent: Agent, workspace: str | None, hooked: Hooked | None) -> None:
        self._agent, self._workspace, self._hooked = agent, workspace, hooked
        self._last_session = ""
        self._folders: dict[str, str | None] = {}  # by session, as its hooks gave them

    def on_hook(self, event: Event) -> str:
        assert self._hooked
        self._last_session, self._folders[event.session_id] = event.session_id, event.cwd
        context = context_for(self._agent, self._hooked.client, event)
        self._stay_warm()
        return context

    def on_answer_lost(self, event: Event) -> None:
        assert self._hooked
        start_over(self._agent, self._hooked.client, event)

    def _stay_warm(self) -> None:
        def warm(hooked: Hooked) -> None:
            with suppress(DshmemError):  # the next call reports it
                hooked.prepare_recall()

        if self._hooked:
            threading.Thread(target=warm, args=(self._hooked,), daemon=True).start()

    def _session(self, params: types.RequestParams) -> str:
        """The one that the hooks know, if any. Only Codex says which, and it may run several."""
        thread = (params.meta or {}).get("threadId")
        return thread if self._hooked and isinstance(thread, str) else self._last_session

    def _client_name(self, context: Context) -> str:
        if self._hooked:
            return self._hooked.client.value
        client = context.session.client_params
        return masked(one_line(client.client_info.name, 60)) if client else ""

    async def _place(
        self, context: Context, params: types.InputResponseRequestParams
    ) -> Place | None:
        """None when the client has roots and must be asked for them in the reply."""
        capabilities = context.session.client_capabilities
        folder = self._workspace or self._folders.get(self._session(params))
        if folder or not (capabilities and capabilities.roots):
            return locate(folder)
        answer: object = (params.input_responses or {}).get("roots")
        if context.session.can_send_request:
            with anyio.move_on_after(_ROOTS_SECONDS), suppress(MCPError):
                answer = await context.session.list_roots()
        elif answer is None:
            return None
        roots = answer.roots if isinstance(answer, types.ListRootsResult) else []
        return locate(url2pathname(urlparse(str(roots[0].uri)).path) if roots else None)

    async def list_tools(self, _context: Context, _params: object) -> types.ListToolsResult:
        self._stay_warm()  # not sooner, as the client is waiting for the server to start
        return types.ListToolsResult(tools=tools_for(self._agent.settings(), self._agent.say))

    async def call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        place = await self._place(context, params)
        if place is None:
            return _ask_for_roots()
        agent = self._agent.at(place, self._client_name(context), self._session(params))
        arguments, gone = params.arguments or {}, threading.Event()

        def call() -> str:
            agent.introduce(agent.actor.client)
            if params.name == Tool.READ and arguments.get("id") == BLOCK_URI:
                return agent.prompt().text
            return agent.settle(agent.call(params.name, arguments), gone.is_set).text

        try:
            text, failed = await anyio.to_thread.run_sync(call, abandon_on_cancel=True), False
        except DshmemError as error:
            text, failed = agent.explain(error), True
        finally:
            gone.set()
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=text)], is_error=failed
        )

    async def list_resources(self, _context: Context, _params: object) -> types.ListResourcesResult:
        about = self._agent.say("model.resource")
        block = types.Resource(
            uri=BLOCK_URI, name="memory", description=about, mime_type="text/markdown"
        )
        return types.ListResourcesResult(resources=[block])

    async def read_resource(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult | types.InputRequiredResult:
        if str(params.uri) != BLOCK_URI:
            raise MCPError(types.INVALID_PARAMS, f"Unknown resource. There is one: {BLOCK_URI}")
        place = await self._place(context, params)
        if place is None:
            return _ask_for_roots()
        try:
            block = await anyio.to_thread.run_sync(self._agent.at(place).prompt)
        except DshmemError as error:
            raise MCPError(types.INTERNAL_ERROR, self._unavailable(error)) from None
        text = types.TextResourceContents(uri=BLOCK_URI, mime_type="text/markdown", text=block.text)
        return types.ReadResourceResult(contents=[text])

    def instructions(self) -> str:
        try:
            if self._hooked and self._agent.settings().enabled:
                return self._agent.say("clients.instructions", id=BLOCK_URI)
            return self._agent.summary(_INSTRUCTIONS)
        except DshmemError as error:
            return self._unavailable(error)

    def _unavailable(self, error: DshmemError) -> str:
        return self._agent.say("model.unavailable").replace("CAUSE", self._agent.explain(error))


def _ask_for_roots() -> types.InputRequiredResult:
    return types.InputRequiredResult(input_requests={"roots": types.ListRootsRequest()})


def new_session(workspace: str | None) -> Actor:
    return Actor(Source.MCP, locate(workspace), f"mcp-{os.urandom(6).hex()}")


def serve(agent: Agent, workspace: str | None, hooked: Hooked | None) -> None:
    # Roots are on their way out of the protocol, but today's clients still name their project so.
    warnings.simplefilter("ignore", MCPDeprecationWarning)
    handlers = _Handlers(agent, workspace, hooked)
    if hooked:
        with suppress(OSError):  # the hooks then do their own work
            listen(hooked.home, hooked.client, handlers.on_hook, handlers.on_answer_lost)
    server = Server(
        "dshmem",
        version=__version__,
        instructions=handlers.instructions(),
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_list_resources=handlers.list_resources,
        on_read_resource=handlers.read_resource,
    )

    async def run() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    anyio.run(run)
