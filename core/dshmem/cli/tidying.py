"""The command that lists what has gone stale."""

import click

from dshmem.cli.base import command, json_option, open_memory, show, show_json, workspace_option
from dshmem.system.projects import locate

_EMBEDDING_SECONDS = 3.0  # on notes that are new; `dshmem index` does a larger backlog


@command("tidy", "tidy", "tidy --json")
@workspace_option
@json_option
def tidy(workspace: str | None, as_json: bool) -> None:
    from dshmem.rendering.findings import report_lines

    memory = open_memory()
    report, say = memory.tidy(locate(workspace), patience=_EMBEDDING_SECONDS), memory.speaker()
    if not as_json:
        return show("\n".join(report_lines(report, say)))
    if not report.by_meaning:
        click.echo(say("likeness.by_words"), err=True)
    return show_json([finding.to_json(say) for finding in report.findings])
