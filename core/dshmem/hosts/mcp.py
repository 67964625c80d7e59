"""`dshmem mcp`: the same tools behind the same gate, for any MCP client, over stdio."""

import os
import threading
import warnings
from contextlib import suppress
from typing import Any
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
from dshmem.domain.place import Place
from dshmem.domain.screening import masked
from dshmem.domain.text import one_line
from dshmem.domain.tool_schemas import READ_ONLY, definitions
from dshmem.errors import DshmemError
from dshmem.memory import Agent
from dshmem.system.projects import locate

BLOCK_URI = "dshmem://memory"
_ROOTS_SECONDS = 5

Context = ServerRequestContext[Any]


class _Handlers:
    def __init__(self, agent: Agent, workspace: str | None) -> None:
        self._agent, self._workspace = agent, workspace

    async def _place(
        self, context: Context, params: types.InputResponseRequestParams
    ) -> Place | None:
        """None when the client has roots and must be asked for them in the reply."""
        capabilities = context.session.client_capabilities
        if self._workspace or not (capabilities and capabilities.roots):
            return locate(self._workspace)
        answer: object = (params.input_responses or {}).get("roots")
        if context.session.can_send_request:
            with anyio.move_on_after(_ROOTS_SECONDS), suppress(MCPError):
                answer = await context.session.list_roots()
        elif answer is None:
            return None
        roots = answer.roots if isinstance(answer, types.ListRootsResult) else []
        return locate(url2pathname(urlparse(str(roots[0].uri)).path) if roots else None)

    async def list_tools(self, _context: Context, _params: object) -> types.ListToolsResult:
        enabled = self._agent.settings().enabled
        tools = [
            types.Tool(
                name=tool["name"],
                description=tool["description"],
                input_schema=tool["parameters"],
                annotations=types.ToolAnnotations(
                    read_only_hint=tool["name"] in READ_ONLY, open_world_hint=False
                ),
            )
            for tool in (definitions(self._agent.say) if enabled else [])
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        place = await self._place(context, params)
        if place is None:
            return _ask_for_roots()
        client = context.session.client_params
        name = masked(one_line(client.client_info.name, 60)) if client else ""
        agent, gone = self._agent.at(place, name), threading.Event()

        def call() -> str:
            return agent.settle(agent.call(params.name, params.arguments or {}), gone.is_set).text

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
            return self._agent.step().block
        except DshmemError as error:
            return self._unavailable(error)

    def _unavailable(self, error: DshmemError) -> str:
        return self._agent.say("model.unavailable").replace("CAUSE", self._agent.explain(error))


def _ask_for_roots() -> types.InputRequiredResult:
    return types.InputRequiredResult(input_requests={"roots": types.ListRootsRequest()})


def new_session(workspace: str | None) -> Actor:
    return Actor(Source.MCP, locate(workspace), f"mcp-{os.urandom(6).hex()}")


def serve(agent: Agent, workspace: str | None) -> None:
    # Roots are on their way out of the protocol, but today's clients still name their project so.
    warnings.simplefilter("ignore", MCPDeprecationWarning)
    handlers = _Handlers(agent, workspace)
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
