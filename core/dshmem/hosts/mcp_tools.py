"""The tools as an MCP client sees them."""

from mcp import types

from dshmem.domain.settings import Policy, Settings
from dshmem.domain.tool_schemas import READ_ONLY, Tool, definitions
from dshmem.words import Say

# Claude Code hides a tool until the model searches for it, and memory is saved unasked.
_ALWAYS_SHOWN = {"anthropic/alwaysLoad": True}


def tools_for(settings: Settings, say: Say) -> list[types.Tool]:
    tools = []
    for definition in definitions(say) if settings.enabled else []:
        tool = Tool(definition["name"])
        description, schema = definition["description"], definition["parameters"]
        if tool is Tool.RECALL:  # past sessions are dsh's
            description = say("clients.memory_recall")
            del schema["properties"]["historyLimit"]
        annotations = types.ToolAnnotations(
            read_only_hint=tool in READ_ONLY,
            destructive_hint=_is_destructive(tool, settings),
            open_world_hint=False,
        )
        tools.append(
            types.Tool(
                name=tool.value,
                description=description,
                input_schema=schema,
                annotations=annotations,
                _meta=_ALWAYS_SHOWN,
            )
        )
    return tools


def _is_destructive(tool: Tool, settings: Settings) -> bool:
    """While each write waits for the person, a call to replace text only adds a request."""
    if tool in (*READ_ONLY, Tool.WRITE):
        return False
    policies = (settings.write_policy, *settings.write_policies.values())
    return tool is Tool.DELETE or Policy.AUTO in policies
