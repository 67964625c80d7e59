"""Syncing with other machines, and keeping an item to this one."""

import sys

import click

from dshmem.cli.base import command, json_option, open_memory, option, show, show_json, words
from dshmem.domain.actor import Source
from dshmem.domain.syncing import KeptBack
from dshmem.errors import invalid
from dshmem.rendering.syncing import kept_back_line, report_lines
from dshmem.words import Say


def _asked(kept: KeptBack, say: Say) -> bool:
    show(kept_back_line(kept, say))
    return click.confirm(say(f"sync.ask_{kept.why}"))


@command("sync", "sync git@example.com:me/memory.git", "sync")
@click.argument("url", required=False)
@option("rejoin", is_flag=True)
@click.option("--yes", is_flag=True, help=words("cli.--yes-sync"))
@json_option
def sync(url: str | None, rejoin: bool, yes: bool, as_json: bool) -> None:
    memory = open_memory()
    at_terminal = sys.stdin.isatty() and sys.stderr.isatty()
    syncing, say = memory.as_person(Source.CLI).syncing(may_prompt=at_terminal), memory.speaker()
    if url is not None:
        syncing.connect(url, afresh=rejoin)
    elif rejoin:
        raise invalid("sync.rejoin_needs_url")
    report, asks = syncing.run(), at_terminal and not (yes or as_json)
    if allowed := [kept.seal for kept in report.kept_back if yes or (asks and _asked(kept, say))]:
        report = report.followed_by(syncing.run(allowed))
    if as_json:
        return show_json(report.to_json())
    lines = report_lines(report, say)
    if report.kept_back and not asks:
        lines += [*(kept_back_line(kept, say) for kept in report.kept_back), say("sync.needs_yes")]
    return show("\n".join(lines))


@command("local", "local 3fa9c1", "local 3fa9c1 --off")
@click.argument("reference", metavar="ID")
@click.option("--off", is_flag=True, help=words("cli.--off-local"))
def local(reference: str, off: bool) -> None:
    from dshmem.domain.siding import staying

    memory = open_memory()
    memory.as_person(Source.CLI).apply(staying([memory.item(reference)], here=not off))
    show(memory.say("sync.travels" if off else "sync.stays"))
