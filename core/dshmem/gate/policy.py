"""Whether a write is applied, waits for a person, or is refused."""

from collections.abc import Iterable

from dshmem.gate.intent import Actor
from dshmem.store.formats.settings import POLICIES, Settings

TOOL, COMMAND, PROPOSAL, MCP, PLUGIN = "memory-tool", "command", "proposal", "mcp", "plugin"
SHELL = "agent-shell"


def policy_for(
    settings: Settings, actor: Actor, targets: Iterable[str], labels: Iterable[str]
) -> str:
    """The strictest policy among a write's targets. A caller's own label can only tighten it."""
    table = settings.write_policies
    by_source = table.get(f"source:{actor.source}")
    policies = [by_source or table.get(target) or settings.write_policy for target in targets]
    if actor.source == COMMAND and not by_source:
        # The person typed it, so there is nobody else to ask.
        policies = ["auto" if policy == "ask" else policy for policy in policies]
    if actor.source == SHELL:
        policies.append("ask")
    policies += [table.get(f"source:{label}", "auto") for label in labels]
    return max(policies, key=POLICIES.index) if settings.enabled else "off"
