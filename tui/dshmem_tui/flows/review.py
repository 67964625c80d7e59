"""Deciding on requests, and on writes that were saved without asking."""

from dshmem.domain.text import one_line
from dshmem.gate import moves
from dshmem.gate.decisions import Review
from dshmem.gate.intent import Intent, Step
from dshmem_tui.context import Context
from dshmem_tui.dialogs.dialog import InputDialog
from dshmem_tui.flows.common import option, pick, pick_destination, write
from dshmem_tui.keymap import Action
from dshmem_tui.language import cause, say, t
from dshmem_tui.selection import PendingRequest, Selection, UnreviewedWrite


def _step_with_text(review: Review) -> Step:
    assert review.request.worded
    return review.request.worded


async def _approve(context: Context, review: Review, instead: Intent | None = None) -> None:
    await write(
        context,
        lambda: context.memory.approve(review.request.id, review.seal, instead),
        t("approved"),
    )


async def _decide_all(context: Context, selection: Selection, *, approve: bool) -> None:
    memory = context.memory
    requests, saved = [], []
    for subject in selection.subjects:
        match subject:
            case PendingRequest(request):
                requests.append(request)
            case UnreviewedWrite(row):
                saved.append(row)
    if saved and approve:
        await write(context, lambda: memory.keep(saved), t("kept"))
    elif saved:
        await write(context, lambda: memory.undo(*(row.seq for row in saved)), t("undone_done"))
    if requests:
        left = await context.lanes.write(lambda: memory.decide_all(requests, approve=approve))
        context.view.clear_marks()
        context.view.flash(
            t("approved_many" if approve else "rejected_many", count=len(requests) - len(left))
        )
        if left:
            names = [
                f"{one_line(request.summary, 30)}: {cause(error)}" for request, error in left[:8]
            ]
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
            lambda: context.memory.reject(selection.review.request.id, reason),
            t("rejected"),
        )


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
    await write(context, lambda: context.memory.allow_kind(review.request, review.seal), done)


async def replace_similar(context: Context, selection: Selection) -> None:
    review = selection.review
    stored = {other: other.item for other in selection.detail.similar if other.item}
    other = next(iter(stored))
    if len(stored) > 1:
        rows = [
            option(other, one_line(other.text, 150), item.where(say))
            for other, item in stored.items()
        ]
        if not (picked := await pick(context, t("swap_which"), rows)):
            return
        other = picked.value
    await _approve(
        context,
        review,
        Intent.of(moves.in_place_of(stored[other], other.text, _step_with_text(review))),
    )


async def approve_elsewhere(context: Context, selection: Selection) -> None:
    review = selection.review
    if picked := await pick_destination(context, t("send_to"), but=review.request.target):
        step, place = _step_with_text(review), review.request.actor.place
        moved = moves.added_to(
            picked.value, place, step.text or "", step.title or "", step.tags or ()
        )
        await _approve(context, review, Intent.of(moved))
