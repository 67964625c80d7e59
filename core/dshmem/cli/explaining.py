"""Commands that say why memory does what it does."""

import click

from dshmem.cli.base import (
    command,
    json_option,
    limit_option,
    open_memory,
    show,
    show_json,
    show_lines,
    workspace_option,
)
from dshmem.cli.editing import text_or_stdin
from dshmem.rendering import stories
from dshmem.system.projects import locate
from dshmem.system.shell import refuse_in_agent_shell

_LISTED = 20


@command("recall", "recall 'get 3.1 out to production'", "recall - --json < message.txt")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@workspace_option
@json_option
def recall(words: tuple[str, ...], workspace: str | None, as_json: bool) -> None:
    memory = open_memory()
    say, reminder = (
        memory.speaker(),
        memory.recall(text_or_stdin(" ".join(words)), locate(workspace)),
    )
    if as_json:
        return show_json(reminder.to_json())
    settings = memory.settings()
    lines = [] if settings.enabled and settings.auto_recall else [say("recall.turned_off")]
    for one in reminder.notes:
        why = f"{say(f'recall.{one.certainty}')} · {say(f'meaning.by_{one.ground}')}"
        lines.append(f"[{one.note.id}] {one.note.title} · {why}")
    for note, flags in reminder.withheld:
        why = ", ".join(say(f"common.flag_{flag}") for flag in flags)
        lines.append(f"[{note.id}] {note.title} · {say('recall.withheld', why=why)}")
    return show(
        "\n".join([*lines, *(["", reminder.text] if reminder.notes else [say("recall.nothing")])])
    )


@command("why", "why 20270102-0915", "why Environment --json")
@click.argument("reference", metavar="ID")
@json_option
def why(reference: str, as_json: bool) -> None:
    refuse_in_agent_shell()  # what the person said stays out of prompts
    memory = open_memory()
    say, story = memory.speaker(), memory.why(memory.item(reference))
    show_json(story.to_json(say)) if as_json else show_lines(
        stories.item_story_lines(story, say), memory
    )


@command("sessions", "sessions", "sessions 5f2c")
@click.argument("reference", metavar="[ID]", required=False)
@limit_option
@json_option
def sessions(reference: str | None, limit: int | None, as_json: bool) -> None:
    refuse_in_agent_shell()
    memory = open_memory()
    say = memory.speaker()
    if reference is not None:
        story = memory.session_story(reference)
        show_json(story.to_json(say)) if as_json else show_lines(
            stories.session_story_lines(story, say), memory
        )
        return
    summaries = memory.session_summaries(limit if limit is not None else -1 if as_json else _LISTED)
    lines = (stories.session_line(summary, say) for summary in summaries)
    show_json([summary.to_json() for summary in summaries]) if as_json else show_lines(
        lines, memory
    )
