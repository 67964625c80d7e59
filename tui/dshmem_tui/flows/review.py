"""Deciding on requests, and on writes that were saved without asking."""

from dshmem.domain import moves
from dshmem.domain.intent import Intent
from dshmem.domain.request import Review
from dshmem.domain.steps import Wording, added_item
from dshmem.domain.text import one_line
from dshmem_tui.context import Context
from dshmem_tui.dialogs.dialog import InputDialog
from dshmem_tui.flows.common import (
    naming,
    pick_destination,
    say_undoable,
    seen_seal,
    write,
)
from dshmem_tui.keymap import Action
from dshmem_tui.language import cause, say, t
from dshmem_tui.selection import PendingRequest, Selection, UnreviewedWrite


def _wording(review: Review) -> Wording:
    assert review.request.wording
    return review.request.wording


async def _approve(context: Context, review: Review, instead: Intent | None = None) -> None:
    await write(
        context,
        lambda: context.person.approve(review.request.id, seen_seal(review), instead),
        naming(t("approved"), review.request.summary),
    )
    context.view.drop_request(review.request.id)


async def _decide_all(context: Context, selection: Selection, *, approve: bool) -> None:
    requests, saved = [], []
    for subject in selection.subjects:
        match subject:
            case PendingRequest(request):
                requests.append(request)
            case UnreviewedWrite(row):
                saved.append(row)
    texts = [row.text for row in saved]
    if saved and approve:
        await write(context, lambda: context.person.keep(saved), naming(t("kept"), *texts))
    elif saved:
        await write(
            context,
            lambda: context.person.undo(*(row.seq for row in saved)),
            naming(t("undone_done"), *texts),
        )
    if requests:
        left = await context.lanes.write(
            lambda: context.person.decide_all(requests, approve=approve)
        )
        count = len(requests) - len(left)
        if count:
            say_undoable(context, t("approved_many" if approve else "rejected_many", count=count))
        else:
            context.view.clear_marks()
        if left:
            names = [f"{one_line(one.request.summary, 30)}: {cause(one.error)}" for one in left[:8]]
            context.lanes.complain("\n".join([t("left_out", count=len(left)), *names]))


async def approve(context: Context, selection: Selection) -> None:
    if selection.marked or not selection.is_request():
        await _decide_all(context, selection, approve=True)
    else:
        await _approve(context, selection.review)


async def reject(context: Context, selection: Selection, reason: str = "") -> None:
    if selection.marked or not selection.is_request():
        await _decide_all(context, selection, approve=False)
    else:
        await write(
            context,
            lambda: context.person.reject(selection.review.request.id, reason),
            naming(t("rejected"), selection.review.request.summary),
        )
        context.view.drop_request(selection.review.request.id)


async def reject_with_reason(context: Context, selection: Selection) -> None:
    reason = await InputDialog(t("reason"), t("reason_hint")).answer(context.app)
    if reason is not None:
        await reject(context, selection._replace(marked=[]), reason)


async def always_allow(context: Context, selection: Selection) -> None:
    review = selection.review
    done = t(
        "always_done",
        kind=say(f"common.{review.request.target}"),
        key=context.keymap.key(Action.POLICIES),
    )
    await write(context, lambda: context.person.allow_kind(review.request, seen_seal(review)), done)


async def approve_elsewhere(context: Context, selection: Selection) -> None:
    review = selection.review
    added = added_item(review.request.text_step)
    now = moves.whereabouts(added, lambda _: True) if added else None
    if picked := await pick_destination(context, t("send_to"), but=now):
        wording, place = _wording(review), review.request.actor.place
        moved = moves.added_to(
            picked.value, place, wording.text, wording.title or "", wording.tags or ()
        )
        await _approve(context, review, Intent.of(moved))
