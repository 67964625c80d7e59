"""Import, export and the MCP server."""

import os
import sys
from pathlib import Path

import click

from dshmem.cli.base import (
    choice_of,
    command,
    json_option,
    open_memory,
    option,
    show,
    show_json,
    words,
    workspace_option,
)
from dshmem.domain.actor import Actor, Source
from dshmem.domain.clients import Client
from dshmem.domain.import_formats import Format
from dshmem.errors import Code, DshmemError
from dshmem.memory import Memory
from dshmem.rendering import listings
from dshmem.system import disk
from dshmem.system.projects import locate, locate_beside
from dshmem.system.shell import agent_shell_marker, refuse_in_agent_shell

_PROGRESS_OVER = 500


def _progress(done: int, total: int) -> None:
    if total > _PROGRESS_OVER:
        click.echo(f"\r{done}/{total}", err=True, nl=done == total)


def _list_imports(memory: Memory, workspace: str | None, as_json: bool) -> None:
    from dshmem.memory.exchanging import find_imports

    found, say = find_imports(locate(workspace), memory.home), memory.speaker()
    if as_json:
        return show_json([one.to_json() for one in found])
    lines = [
        f"  {one.path}  ({say('exchange.found_one', format=one.format, count=one.items)})"
        for one in found
    ]
    return show("\n".join([say("exchange.found" if found else "exchange.found_none"), *lines]))


@command(
    "import",
    "import",
    "import ~/.dsh/dsh-memento/memory.db --dry-run",
    "import CLAUDE.md",
    "import facts.json --format mem0",
)
@click.argument("path", type=click.Path(), required=False)
@option("format", "name", metavar="F")
@option("dry-run", is_flag=True)
@workspace_option
@json_option
def import_(
    path: str | None, name: str | None, dry_run: bool, workspace: str | None, as_json: bool
) -> None:
    memory = open_memory()
    if path is None:
        return _list_imports(memory, workspace, as_json)
    say = memory.speaker()
    plan = memory.read_import(path, locate(workspace) if workspace else locate_beside(path), name)
    if dry_run:
        return (
            show_json(plan.to_json())
            if as_json
            else show(f"{plan.report(say, whole=True)}\n{say('cli.dry_run')}")
        )
    if agent_shell_marker():
        actor = Actor(Source.AGENT_SHELL, locate(), os.environ.get("DSH_SESSION_ID", ""))
        imported = memory.as_agent(actor).submit_import(plan)
    else:
        imported = memory.as_person(Source.CLI).apply_import(plan, progress=_progress)
    if not as_json:
        return show(listings.import_text(imported, say))
    outcome = imported.outcome
    ending = {"status": outcome.status, "seq": outcome.row and outcome.row.seq}
    return show_json(imported.plan.to_json() | ending)


@command(
    "export",
    "export > backup.json",
    "export --project > project-memory.md",
    "export --format memory-export-v1",
    "export --format hermes-memory-md --output ./memories",
)
@option("format", "name", metavar="F", default=Format.BACKUP.value)
@click.option("--project", is_flag=True, help=words("cli.--project-export"))
@option("output", "-o", type=click.Path(), metavar="PATH")
@workspace_option
def export(name: str, project: bool, output: str | None, workspace: str | None) -> None:
    from dshmem.memory.exchanging import as_one_text

    memory, name = open_memory(), Format.PROJECT if project else name
    files = memory.export(name, locate(workspace))
    if name not in (Format.BACKUP, Format.PROJECT):
        click.echo(memory.say("cli.partial_export"), err=True)
    if output is None:
        sys.stdout.buffer.write(as_one_text(files).encode(errors="replace"))
        return
    refuse_in_agent_shell()
    target = Path(output)
    targets = {
        target / file if len(files) > 1 or target.is_dir() else target: text
        for file, text in files.items()
    }
    for file in filter(Path.exists, targets):
        raise DshmemError(Code.INVALID_INPUT, "error.exists", path=str(file))
    for file, text in targets.items():
        disk.replace(file, text.encode(errors="replace"))
        show(str(file))


@command("mcp", "mcp", "mcp --workspace ~/code/blog")
@workspace_option
@click.option("--agent", type=choice_of(Client), help=words("cli.mcp--agent"))
def mcp(workspace: str | None, agent: str | None) -> None:
    from dshmem.hosts.mcp import Hooked, new_session, serve

    memory = open_memory()
    memory.watch()
    hooked = Hooked(Client(agent), memory.home, memory.prepare_recall) if agent else None
    serve(memory.as_agent(new_session(workspace)), workspace, hooked)
