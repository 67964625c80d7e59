"""Making, changing, moving and deleting what is stored."""

from dshmem.domain import intent, moves
from dshmem.domain.files import is_memory_path
from dshmem.domain.intent import Action, Intent
from dshmem.domain.kinds import Kind, Target
from dshmem.domain.page import PAGE
from dshmem.rendering.forgetting import forget_lines
from dshmem.system.shell import refuse_in_agent_shell
from dshmem_tui.context import Context
from dshmem_tui.dialogs.picker import Question
from dshmem_tui.flows import forms, review
from dshmem_tui.flows.common import apply, naming, option, pick_destination
from dshmem_tui.language import say, t
from dshmem_tui.outside import run_editor
from dshmem_tui.selection import (
    CorePage,
    DamagedFile,
    LayerHeading,
    PaneName,
    PendingRequest,
    ReplyStyle,
    Selection,
    StoredEntry,
    stored_item,
)
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.reader import plain


async def edit(context: Context, selection: Selection, *, outside: bool = False) -> None:
    match selection.subject:
        case CorePage():
            return _edit_file(context, PAGE)
        case DamagedFile(problem):
            return _edit_file(context, problem.path)
        case PendingRequest():
            form = forms.approving(context, selection.review)
        case ReplyStyle():
            form = forms.custom_persona(context)
        case _:
            form = forms.editing(context, selection.item)
    return await forms.fill_in(context, form, outside=outside)


async def edit_outside(context: Context, selection: Selection) -> None:
    await edit(context, selection, outside=True)


def _edit_file(context: Context, path: str) -> None:
    """The file itself, in $EDITOR. It is logged like any other outside edit."""
    import click

    refuse_in_agent_shell()
    failure = t("needs_edit")
    if is_memory_path(path):
        file = str(context.memory.root / path)
        failure = run_editor(context.app, lambda: click.edit(filename=file)).failure
    if failure:
        context.lanes.complain(failure)


async def create(context: Context, selection: Selection) -> None:
    match selection.subject:
        case LayerHeading(layer):
            target: Target = layer
        case StoredEntry(entry):
            target = entry.layer
        case _:
            target = Kind.NOTES if selection.pane is PaneName.ARCHIVE else Kind.CORE
    await forms.fill_in(context, forms.creating(context, target))


async def delete(context: Context, selection: Selection) -> None:
    items = selection.items
    done = (
        t("deleted_many", count=len(items))
        if len(items) > 1
        else naming(t("deleted"), items[0].shown)
    )
    await apply(context, Intent.of(*intent.remove(items)), done)


async def merge(context: Context, selection: Selection) -> None:
    if len({item.target for item in selection.items}) > 1:
        context.view.flash(t("needs_merge"), Ink.WARN)
    else:
        await forms.fill_in(context, forms.merging(context, selection.items))


async def move(context: Context, selection: Selection) -> None:
    if selection.is_request():
        return await review.approve_elsewhere(context, selection)
    items, here = selection.items, context.view.place
    now = await context.lanes.read(
        lambda: moves.whereabouts(items[0], context.memory.note_filter(here))
    )
    heading = t("pin_to" if items[0].kind is Kind.NOTES else "move_to")
    if picked := await pick_destination(context, heading, but=now):
        moving = moves.move(items, picked.value, here)
        done = t("pinned" if moving.action == Action.PIN else "moved")
        await apply(context, moving, naming(done, *(item.shown for item in items)))
    return None


def copy(context: Context, selection: Selection) -> None:
    item = stored_item(selection.subject)
    lines = (paragraph.text for paragraph in selection.detail.paragraphs)
    context.app.copy_to_clipboard(item.text if item else "\n".join(lines))
    context.view.flash(t("copied"))


async def forget(context: Context, selection: Selection) -> None:
    person, reference = context.person, selection.forgettable()
    assert reference
    plan = await context.lanes.read(lambda: context.memory.plan_forget(reference))
    rows = [option(False, t("forget_no")), option(True, t("forget_yes"))]
    about = plain(say("common.forget_sure"), Ink.WARN) + plain("\n".join(forget_lines(plan, say)))
    if await Question(t("key_forget"), about, rows).answer(context.app):
        await context.lanes.write(lambda: person.forget(plan))
        context.app.notify(say("common.forgotten"), markup=False)
