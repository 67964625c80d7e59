"""Commands for the queue: sending a call through the gate, and deciding on requests."""

import json

import click

from dshmem.cli.base import (
    command,
    json_option,
    limit_option,
    open_memory,
    option,
    preset_option,
    show,
    show_json,
    show_lines,
    workspace_option,
)
from dshmem.cli.editing import text_or_stdin
from dshmem.domain.actor import Source
from dshmem.domain.siding import with_both_sides
from dshmem.domain.tool_schemas import Tool, only_reads
from dshmem.errors import invalid
from dshmem.rendering import listings
from dshmem.system.shell import refuse_in_agent_shell


@command(
    "call",
    """call memory '{"action": "add", "text": "Uses pnpm"}'""",
    """call memory_search '{"query": "deploy"}'""",
)
@click.argument(
    "tool", shell_complete=lambda _c, _p, typed: [t.value for t in Tool if t.startswith(typed)]
)
@click.argument("arguments", metavar="JSON", default="{}")
@workspace_option
@option("session", default="", metavar="ID")
@preset_option
@json_option
def call(
    tool: str, arguments: str, workspace: str | None, session: str, preset: str, as_json: bool
) -> None:
    memory = open_memory()
    try:
        given = json.loads(text_or_stdin(arguments))
    except (ValueError, RecursionError) as error:
        raise invalid("error.import_json", where="JSON", cause=str(error)[:100]) from None
    if not (isinstance(given, dict) and only_reads(tool, given)):
        refuse_in_agent_shell()
    result = memory.call(tool, given, workspace=workspace, session=session, preset=preset)
    show_json(result.to_json()) if as_json else show(result.text)


@command("pending", "pending", "pending --json")
@limit_option
@json_option
def pending(limit: int | None, as_json: bool) -> None:
    memory = open_memory()
    cards, say = memory.cards(memory.pending()[:limit]), memory.speaker()
    if as_json:
        return show_json([card.to_json(say) for card in cards])
    return show_lines(listings.cards_text(cards, Source.CLI, say), memory)


@command("approve", "approve 3fa9c1", "approve 3fa9c1 --text 'Uses pnpm 9'")
@click.argument("reference", metavar="ID")
@option("text", metavar="TEXT")
@option("both", is_flag=True)
@option("seal", metavar="SEAL")
def approve(reference: str, text: str | None, both: bool, seal: str | None) -> None:
    memory = open_memory()
    person = memory.as_person(Source.CLI)
    instead = None
    if text is not None:
        instead = memory.review(reference)[0].request.reworded(text=text_or_stdin(text))
    elif both:
        instead = with_both_sides(memory.review(reference)[0])
    person.approve(reference, seal, instead)
    show(memory.say("common.approved", id=reference))


@command("reject", "reject 3fa9c1 --reason 'Only true on this laptop'")
@click.argument("reference", metavar="ID")
@option("reason", default="", metavar="TEXT")
def reject(reference: str, reason: str) -> None:
    memory = open_memory()
    memory.as_person(Source.CLI).reject(reference, reason)
    show(memory.say("common.rejected", id=reference))
