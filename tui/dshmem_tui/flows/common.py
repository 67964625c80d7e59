"""Steps that many flows take."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TypeVar

from dshmem.domain.actor import Source
from dshmem.domain.intent import Intent
from dshmem.domain.kinds import Layer, Scope
from dshmem.domain.moves import Destination
from dshmem.domain.request import Review
from dshmem.domain.text import one_line
from dshmem_tui.context import Context
from dshmem_tui.dialogs.picker import Picked, Picker
from dshmem_tui.keymap import Action
from dshmem_tui.language import say, t
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.reader import Paragraph
from dshmem_tui.widgets.rows import ListRow

T = TypeVar("T")
Choice = TypeVar("Choice", bound=Hashable)


def naming(done: str, *texts: str) -> str:
    """A confirmation that says what it was done to."""
    names = [one_line(text.lstrip("-*# "), 120) for text in texts[:3]]
    return t("done_to", done=done, what=" · ".join(names))


def say_undoable(context: Context, done: str) -> None:
    context.view.clear_marks()
    context.view.flash(done, then=Action.UNDO)


async def write(context: Context, work: Callable[[], object], done: str) -> None:
    await context.lanes.write(work)
    say_undoable(context, done)


async def apply(context: Context, intent: Intent, done: str) -> None:
    await write(context, lambda: context.person.apply(intent, context.view.place), done)


def option(value: Choice, text: str, note: str = "") -> ListRow[Choice]:
    return ListRow(value, value, [(text, Ink.PLAIN)], [(f" {note}", Ink.MUTED)])


async def pick(
    context: Context,
    heading: str,
    rows: Sequence[ListRow[T]],
    keys: Mapping[str, str] | None = None,
    preview: Callable[[T], Sequence[Paragraph]] | None = None,
    at: Hashable = None,
) -> Picked[T] | None:
    keys = {"enter": t("key_choose")} if keys is None else keys
    return await Picker(context.lanes, heading, rows, keys, preview, at).answer(context.app)


async def pick_destination(
    context: Context, heading: str, *, but: Destination | None
) -> Picked[Destination] | None:
    rows: list[ListRow[Destination]] = [option(layer, say(f"common.{layer}")) for layer in Layer]
    rows += [option(scope, say(f"common.archive_{scope}")) for scope in reversed(Scope)]
    return await pick(context, heading, [row for row in rows if row.value is not but])


def seen_seal(review: Review) -> str:
    """A card follows its target live, so a new diff counts as seen only after one refused key."""
    return review.request.seal_seen_by(Source.TUI)
