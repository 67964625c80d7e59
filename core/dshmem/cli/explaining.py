"""Commands that say why memory does what it does."""

import click

from dshmem.cli.base import (
    command,
    json_option,
    open_memory,
    show,
    show_json,
    workspace_option,
)
from dshmem.cli.editing import text_or_stdin
from dshmem.system.projects import locate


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
    return show(
        "\n".join([*lines, *(["", reminder.text] if reminder.notes else [say("recall.nothing")])])
    )
