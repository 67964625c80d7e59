"""Commands that only read."""

from collections.abc import Callable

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
    workspace_option,
)
from dshmem.domain.audit import AuditFilter, AuditKind, AuditView
from dshmem.domain.diff import as_text
from dshmem.domain.note_line import note_line
from dshmem.domain.place import Place
from dshmem.domain.records import NoteInfo
from dshmem.domain.text import fold
from dshmem.memory.door import Memory
from dshmem.rendering import listings
from dshmem.system.projects import locate


def _note_lines(memory: Memory, here: Place) -> Callable[[NoteInfo], str]:
    say, sees = memory.speaker(), memory.note_filter(here)
    return lambda note: note_line(note, say, foreign=not sees(note.place), dated=True)


@command("list", "list --tag deploy", "list --entries --json")
@option("tag", "tag", default="", metavar="TAG")
@option("entries", is_flag=True)
@limit_option
@json_option
def list_(tag: str, entries: bool, limit: int | None, as_json: bool) -> None:
    memory, here = open_memory(), locate()
    wanted = {fold(tag.strip()), fold(tag.strip()).removeprefix("#")}
    if entries:
        found = [e for e in memory.entries() if not tag or wanted & set(map(fold, e.tags))][:limit]
        rows, lines = (e.to_json() for e in found), map(listings.entry_line, found)
    else:
        notes = [n for n in memory.notes(here) if not tag or wanted & set(map(fold, n.tags))][
            :limit
        ]
        rows = (note.to_json() for note in notes)
        lines = map(_note_lines(memory, here), notes)
    show_json(list(rows)) if as_json else show_lines(lines, memory)


@command("search", "search deploy blog", "search '#ops 部署' --limit 20 --json")
@click.argument("query", nargs=-1, required=True)
@limit_option
@json_option
def search(query: tuple[str, ...], limit: int | None, as_json: bool) -> None:
    memory = open_memory()
    results = memory.search(" ".join(query), 8 if limit is None else limit, here=locate())
    if as_json:
        return show_json(results.to_json())
    line_of, say = _note_lines(memory, locate()), memory.speaker()
    heading = say(
        "model.hits" if results.total else "cli.no_hits",
        shown=len(results.hits),
        total=results.total,
    )
    hits = (f"{line_of(hit.info)}\n  {hit.snippet}" for hit in results.hits)
    return show_lines([heading, *hits], memory)


@command("read", "read 20270102-0915", "read Environment")
@click.argument("reference", metavar="ID")
@json_option
def read(reference: str, as_json: bool) -> None:
    item = open_memory().item(reference)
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
