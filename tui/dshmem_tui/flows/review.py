"""Deciding on requests, and on writes that were saved without asking."""

from dshmem.domain.text import one_line
from dshmem.gate import moves
from dshmem.gate.decisions import Review
from dshmem.gate.intent import Intent, Step
from dshmem.gate.requests import Request
from dshmem.store.ledger.audit import Row
from dshmem_tui.commands import Selection
from dshmem_tui.flows.common import option, pick, pick_destination, write
from dshmem_tui.language import cause, say, t
from dshmem_tui.screens.dialog import InputDialog
from dshmem_tui.screens.main import MainScreen


def shown(selection: Selection) -> Review:
    assert selection.detail.review
    return selection.detail.review


def _step(review: Review) -> Step:
    assert review.request.worded
    return review.request.worded


async def _approve(main: MainScreen, review: Review, instead: Intent | None = None) -> None:
    await write(
        main, lambda: main.memory.approve(review.request.id, review.seal, instead), t("approved")
    )


async def _decide_all(main: MainScreen, selection: Selection, *, approve: bool) -> None:
    memory = main.memory
    requests = [value for value in selection.values if isinstance(value, Request)]
    saved = [value for value in selection.values if isinstance(value, Row)]
    if saved and approve:
        await write(main, lambda: memory.keep(saved), t("kept"))
    elif saved:
        await write(main, lambda: memory.undo(*(row.seq for row in saved)), t("undone_done"))
    if requests:
        left = await main.lanes.run(lambda: memory.decide_all(requests, approve=approve))
        main.active.clear_marks()
        main.frame.flash(
            t("approved_many" if approve else "rejected_many", count=len(requests) - len(left))
        )
        if left:
            names = [
                f"{one_line(request.summary, 30)}: {cause(error)}" for request, error in left[:8]
            ]
            main.lanes.complain("\n".join([t("left_out", count=len(left)), *names]))


async def approve(main: MainScreen, selection: Selection) -> None:
    if selection.marked or not selection.holds(Request):
        await _decide_all(main, selection, approve=True)
    else:
        await _approve(main, shown(selection))


async def reject(main: MainScreen, selection: Selection, reason: str = "") -> None:
    if selection.marked or not selection.holds(Request):
        await _decide_all(main, selection, approve=False)
    else:
        await write(
            main, lambda: main.memory.reject(shown(selection).request.id, reason), t("rejected")
        )


async def reject_why(main: MainScreen, selection: Selection) -> None:
    reason = await InputDialog(t("reason"), t("reason_hint")).answer(main.app)
    if reason is not None:
        await reject(main, selection._replace(marked=[]), reason)


async def always(main: MainScreen, selection: Selection) -> None:
    review = shown(selection)
    done = t(
        "always_done", kind=say(f"common.{review.request.target}"), key=main.key_of("policies")
    )
    await write(main, lambda: main.memory.allow_kind(review.request, review.seal), done)


async def swap(main: MainScreen, selection: Selection) -> None:
    review = shown(selection)
    stored = {other: other.item for other in selection.detail.similar if other.item}
    other = next(iter(stored))
    if len(stored) > 1:
        rows = [
            option(other, one_line(other.text, 150), item.where(say))
            for other, item in stored.items()
        ]
        if not (picked := await pick(main, t("swap_which"), rows)):
            return
        other = picked.value
    await _approve(
        main, review, Intent.of(moves.in_place_of(stored[other], other.text, _step(review)))
    )


async def send(main: MainScreen, selection: Selection) -> None:
    review = shown(selection)
    if picked := await pick_destination(main, t("send_to"), but=review.request.target):
        step, place = _step(review), review.request.actor.place
        moved = moves.added_to(
            picked.value, place, step.text or "", step.title or "", step.tags or ()
        )
        await _approve(main, review, Intent.of(moved))
