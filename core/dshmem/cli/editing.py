"""A person's own edits from the shell."""

import os
import sys

import click

from dshmem.cli.base import (
    choice_of,
    command,
    json_option,
    open_memory,
    option,
    preset_option,
    show,
    show_json,
    show_lines,
    workspace_option,
)
from dshmem.domain import intent, moves
from dshmem.domain.actor import Source
from dshmem.domain.drafts import DraftKind, DraftSubject, EditorText
from dshmem.domain.intent import Intent
from dshmem.domain.items import Item
from dshmem.domain.kinds import Kind, Layer, Scope, Track
from dshmem.domain.outcome import Outcome
from dshmem.domain.records import Preset, describe_persona
from dshmem.domain.steps import AddEntry, AddNote, AppendToSection, Step
from dshmem.domain.syncing import tags_after
from dshmem.domain.text import decode, trim
from dshmem.errors import DshmemError, ambiguous, invalid, not_found
from dshmem.memory import Memory
from dshmem.memory.person import Person
from dshmem.rendering import listings
from dshmem.rendering.forgetting import forget_lines
from dshmem.system.disk import MAX_FILE_BYTES
from dshmem.system.projects import default_scope, locate


def text_or_stdin(text: str) -> str:
    if text != "-":
        return text
    data = sys.stdin.buffer.read(2 * MAX_FILE_BYTES + 1)
    if len(data) > 2 * MAX_FILE_BYTES:
        raise invalid("error.too_many_bytes", name="stdin", limit=2 * MAX_FILE_BYTES)
    return decode(data, "stdin")


def _report(memory: Memory, outcome: Outcome) -> None:
    say, row = memory.speaker(), outcome.row
    items = [effect.item for effect in memory.effects(row.seq, 20)] if row else outcome.existing
    lines = [
        say("cli.done", action=row.action, item=row.item, seq=row.seq)
        if row
        else say("model.unchanged")
    ]
    if outcome.passed:
        lines.append(say("common.undo_passed", count=outcome.passed))
    lines += [f"→ {where}" for where in dict.fromkeys(item.where(say) for item in items)]
    show("\n".join(lines))


@command(
    "add",
    "add 'Prefers small commits' --scope user-global",
    "add --section Environment -- '- Debian 13, zsh'",
    "add - --title 'Deploy checklist' --tag ops < deploy.md",
)
@click.argument("text")
@option("title", metavar="TITLE")
@option("section", metavar="NAME")
@option("track", type=choice_of(Track), default=Track.USER.value)
@option("scope", type=choice_of(Scope))
@option("tag", "tags", multiple=True, metavar="TAG")
@workspace_option
@preset_option
def add(
    text: str,
    title: str | None,
    section: str | None,
    track: str,
    scope: str | None,
    tags: tuple[str, ...],
    workspace: str | None,
    preset: str,
) -> None:
    if section is not None and (title is not None or tags):
        raise click.UsageError("--section goes with neither --title nor --tag.")
    memory, place = open_memory(), locate(workspace, preset)
    text, chosen = text_or_stdin(text), Scope(scope or default_scope(place))
    step: Step = AddEntry(Layer.of(Track(track), chosen), place, text, tags)
    if title is not None:
        step = AddNote(title, text, tags, chosen.home(place))
    elif section is not None:
        step = AppendToSection(section, text)
    _report(memory, memory.as_person(Source.CLI).apply(Intent.of(step), place))


@command("edit", "edit Environment", "edit 20270102-0915 --title 'Deploy steps' --tag ops")
@click.argument("reference", metavar="ID")
@option("text", metavar="TEXT")
@option("title", metavar="TITLE")
@option("tag", "tags", multiple=True, metavar="TAG")
def edit(reference: str, text: str | None, title: str | None, tags: tuple[str, ...]) -> None:
    memory = open_memory()
    person = memory.as_person(Source.CLI)
    item = memory.item(reference)
    if title is not None and item.kind is Kind.ENTRY:
        raise click.UsageError("An entry has no title.")
    if tags and item.kind is Kind.CORE:
        raise click.UsageError("A section has no tags.")
    if text is None and title is None and not tags:
        _edit_outside(memory, person, item)
        return
    new = item.text if text is None else trim(text_or_stdin(text))
    if tags:  # `dshmem local --off` is what lets an item travel again
        tags = tags_after(item.tags, tags)
    step = intent.edit(item, title or item.title, new, tags or item.tags)
    _report(memory, person.apply(Intent.of(step)))


def _edit_outside(memory: Memory, person: Person, item: Item) -> None:
    """Goes on from an unsaved draft, unless the item has changed since that was begun."""
    subject, heading = DraftSubject(DraftKind.EDIT, item.id), item.where(memory.say)
    with memory.scratch.open_draft(subject, heading, lambda kept: kept.base == item.text) as draft:
        if draft.kept:
            show(memory.say("cli.draft_resumed"))
        values = draft.kept or EditorText(item.text, item.title, item.tags, item.text)
        typed = draft.edit_outside(values)
        if typed is None:
            show(memory.say("model.unchanged"))
            return
        tags = item.tags if values.tags is None else values.tags
        try:
            step = intent.edit(item, values.title or item.title, typed, tags)
            outcome = person.apply(Intent.of(step))
        except DshmemError:
            click.echo(f"{memory.say('cli.your_draft')}\n{typed}")
            raise
        draft.discard()
    _report(memory, outcome)


@command("remove", "remove 20270102-0915", "remove 9c1e44f0 Projects")
@click.argument("references", metavar="ID...", nargs=-1, required=True)
def remove(references: tuple[str, ...]) -> None:
    memory = open_memory()
    person = memory.as_person(Source.CLI)
    _report(
        memory, person.apply(Intent.of(*intent.remove(dict.fromkeys(map(memory.item, references)))))
    )


@command(
    "persona",
    "persona",
    "persona concise",
    "persona custom --text 'Answer first, reasons after.'",
    "persona off",
)
@click.argument(
    "preset",
    type=click.Choice([*map(str, Preset), "on", "off"]),
    metavar="[PRESET]",
    required=False,
)
@option("text", metavar="TEXT")
@json_option
def persona(preset: str | None, text: str | None, as_json: bool) -> None:
    memory = open_memory()
    if preset or text is not None:
        chosen = None if preset in ("on", "off") else Preset(preset or Preset.CUSTOM)
        custom = None if text is None else text_or_stdin(text)
        memory.as_person(Source.CLI).apply(
            intent.set_persona(enabled=preset != "off", preset=chosen, custom=custom)
        )
    now = memory.persona()
    show_json(now._asdict()) if as_json else show(describe_persona(now, memory.settings().language))


@command("undo", "undo 42", "undo", "undo --session session-5f2c")
@click.argument("seqs", metavar="[SEQ]...", type=int, nargs=-1)
@option("session", metavar="ID")
def undo(seqs: tuple[int, ...], session: str | None) -> None:
    memory = open_memory()
    person = memory.as_person(Source.CLI)
    _report(memory, person.undo_session(session) if session is not None else person.undo(*seqs))


@command("forget", "forget 20270102-0915", "forget 9c1e44f0 --yes")
@click.argument("reference", metavar="ID")
@option("yes", "-y", is_flag=True)
def forget(reference: str, yes: bool) -> None:
    memory = open_memory()
    person = memory.as_person(Source.CLI)
    plan = memory.plan_forget(reference)
    show("\n".join(forget_lines(plan, memory.speaker())))
    if not yes:
        click.confirm(memory.say("common.forget_sure"), abort=True)
    person.forget(plan)
    show(memory.say("common.forgotten"))


@command("adopt", "adopt", "adopt ~/code/old-name")
@click.argument("folder", required=False)
@workspace_option
def adopt(folder: str | None, workspace: str | None) -> None:
    memory, here = open_memory(), locate(workspace)
    others = memory.other_projects(here)
    if folder is None:
        show_lines((listings.project_line(other, memory.say) for other in others), memory)
        return
    names = (folder, os.path.normcase(os.path.realpath(os.path.expanduser(folder))))
    chosen = [other for other in others if other.workspace in names or other.origin == folder]
    if not chosen:
        raise not_found("error.no_project", name=folder)
    if len(chosen) > 1 and len({other.origin for other in chosen} - {""}) > 1:
        raise ambiguous(folder, [other.origin for other in chosen])
    _report(memory, memory.as_person(Source.CLI).apply(moves.adopt(chosen, here), here))
