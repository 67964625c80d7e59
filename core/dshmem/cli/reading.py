"""Commands that only read."""

from collections.abc import Iterable
from typing import TypeVar

import click

from dshmem.cli.base import (
    choice_of,
    command,
    json_option,
    limit_option,
    open_memory,
    option,
    preset_option,
    show,
    show_json,
    show_lines,
    words,
    workspace_option,
)
from dshmem.domain.audit import AuditFilter, AuditKind, AuditView
from dshmem.domain.diff import as_text
from dshmem.domain.kinds import HitKind
from dshmem.domain.note_line import note_line
from dshmem.domain.records import Entry, NoteInfo
from dshmem.memory import Memory
from dshmem.rendering import listings
from dshmem.system.projects import locate

Tagged = TypeVar("Tagged", Entry, NoteInfo)


def _tagged(memory: Memory, items: list[Tagged], tag: str, kind: HitKind) -> list[Tagged]:
    if not tag:
        return items
    keys = {hit.key for hit in memory.search("", len(items), tag, kinds=[kind]).hits}
    return [item for item in items if item.path in keys]


@command("list", "list --tag deploy", "list --entries --json")
@option("tag", "tag", default="", metavar="TAG")
@option("entries", is_flag=True)
@limit_option
@json_option
def list_(tag: str, entries: bool, limit: int | None, as_json: bool) -> None:
    memory, here = open_memory(), locate()
    lines: Iterable[str]
    if entries:
        found = _tagged(memory, memory.entries(), tag, HitKind.ENTRY)[:limit]
        rows, lines = (e.to_json() for e in found), map(listings.entry_line, found)
    else:
        notes = _tagged(memory, memory.notes(here), tag, HitKind.NOTE)[:limit]
        say, sees = memory.speaker(), memory.note_filter(here)
        rows = (note.to_json() for note in notes)
        lines = (note_line(n, say, foreign=not sees(n.place), dated=True) for n in notes)
    show_json(list(rows)) if as_json else show_lines(lines, memory)


@command("search", "search deploy the blog", "search '#ops 部署' --kind note --limit 20 --json")
@click.argument("query", nargs=-1, required=True)
@click.option("--kind", type=choice_of(HitKind), help=words("cli.search.--kind"))
@option("words", "words_only", is_flag=True)
@limit_option
@json_option
def search(
    query: tuple[str, ...], kind: str | None, words_only: bool, limit: int | None, as_json: bool
) -> None:
    from dshmem.memory import hit_line

    memory, here = open_memory(), locate()
    results = memory.search(
        " ".join(query),
        8 if limit is None else limit,
        here=here,
        kinds=[HitKind(kind)] if kind else (),
        meaning=not words_only,
    )
    if as_json:
        return show_json(results.to_json())
    say, sees = memory.speaker(), memory.note_filter(here)
    heading = say(
        "model.hits" if results.total else "cli.no_hits",
        shown=len(results.hits),
        total=results.total,
    )
    hits = (
        f"{hit_line(hit, say, foreign=not sees(hit.place))}\n  {hit.snippet}"
        for hit in results.hits
    )
    return show_lines([heading, *hits], memory)


@command("read", "read 20270102-0915", "read Environment")
@click.argument("reference", metavar="ID")
@json_option
def read(reference: str, as_json: bool) -> None:
    memory = open_memory()
    item = memory.item(reference)
    memory.count_read(item)
    fields = {"id": item.id, "target": item.target, "title": item.title, "tags": item.tags}
    show_json(fields | {"content": item.text}) if as_json else show(item.shown)


@command("prompt", "prompt --workspace ~/code/blog")
@workspace_option
@preset_option
def prompt(workspace: str | None, preset: str) -> None:
    show(open_memory().prompt(locate(workspace, preset)).text)


@command("budgets", "budgets --json")
@workspace_option
@preset_option
@json_option
def budgets(workspace: str | None, preset: str, as_json: bool) -> None:
    memory = open_memory()
    usages = memory.budgets(locate(workspace, preset))
    lines = (listings.usage_line(usage, memory.say) for usage in usages)
    show_json([usage.to_json() for usage in usages]) if as_json else show_lines(lines, memory)


@command("audit", "audit --limit 20", "audit --kind external", "audit 42")
@click.argument("seq", type=int, required=False)
@option("kind", type=choice_of(AuditKind, AuditView))
@option("session", default="", metavar="ID")
@option("match", default="", metavar="TEXT")
@limit_option
@json_option
def audit(
    seq: int | None, kind: str | None, session: str, match: str, limit: int | None, as_json: bool
) -> None:
    memory = open_memory()
    if seq is not None:
        row = memory.audit_row(seq)
        changed = as_text(memory.effects(seq), memory.speaker())
        return (
            show_json(row.to_json() | {"diff": changed})
            if as_json
            else show(f"{listings.audit_line(row)}\n{changed or row.text}")
        )
    chosen: AuditKind | AuditView = AuditView.ALL if as_json else AuditView.WRITES
    if kind:
        chosen = AuditKind(kind) if kind in tuple(AuditKind) else AuditView(kind)
    wanted = AuditFilter(chosen, session, match)
    rows = memory.audit(wanted, 50 if limit is None and not as_json else limit)
    return (
        show_json([row.to_json() for row in rows])
        if as_json
        else show_lines(map(listings.audit_line, rows), memory)
    )
