"""Syncing with other machines, and what a person decides about it."""

from collections.abc import Collection

from dshmem.domain.siding import can_stay, has_two_sides, staying, with_both_sides
from dshmem.domain.syncing import KeptBack, SyncReport, stays_here
from dshmem.errors import DshmemError
from dshmem.rendering.syncing import kept_back_line
from dshmem_tui.context import Context
from dshmem_tui.dialogs.dialog import InputDialog
from dshmem_tui.dialogs.picker import Question
from dshmem_tui.flows.common import apply, option, seen_seal, write
from dshmem_tui.lanes import Lane
from dshmem_tui.language import cause, say, t
from dshmem_tui.selection import PendingRequest, Selection
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.reader import plain


async def sync(context: Context, _: Selection) -> None:
    url = None
    if context.view.demo:
        context.view.flash(say("sync.not_in_demo"), Ink.WARN)
        return
    if context.state.sync is None:
        url = await InputDialog(say("sync.url"), say("sync.url_hint")).answer(context.app)
        if not url:
            return
    report = await _run(context, url=url)
    if allowed := [kept.seal for kept in report.kept_back if await _asked(context, kept)]:
        report = report.followed_by(await _run(context, allowed))
    context.view.flash(_summary(report), Ink.WARN if report.kept_back else Ink.GOOD)
    if report.unusable:
        context.lanes.complain(say("sync.unusable", path=", ".join(report.unusable)))


async def sync_unasked(context: Context) -> None:
    """It opens no dialog: what needs a yes stays unsent, which the header shows."""
    try:
        report = await _run(context, by_hand=False)
    except DshmemError as error:
        context.view.flash(cause(error).partition("\n")[0], Ink.WARN)
    else:
        if report.received or report.forgotten:
            context.view.flash(_summary(report))


async def _run(
    context: Context, allowed: Collection[str] = (), *, url: str | None = None, by_hand: bool = True
) -> SyncReport:
    person, lanes = context.person, context.lanes

    def work() -> SyncReport:
        syncing = person.syncing(should_stop=lambda: lanes.closed)
        if url:
            syncing.connect(url)
        return syncing.run(allowed, by_hand=by_hand)

    context.view.show_syncing(True)
    try:
        return await lanes.read(work, Lane.SYNC)
    finally:
        context.view.show_syncing(False)


async def _asked(context: Context, kept: KeptBack) -> bool:
    answers = [option(False, say("sync.no")), option(True, say("sync.yes"))]
    about = plain(kept_back_line(kept, say), Ink.WARN)
    return bool(await Question(say(f"sync.ask_{kept.why}"), about, answers).answer(context.app))


def _summary(report: SyncReport) -> str:
    return say("sync.summary", received=report.received + report.forgotten, sent=report.sent)


def is_two_sided(selection: Selection) -> bool:
    subject = selection.subject
    return isinstance(subject, PendingRequest) and has_two_sides(subject.request)


async def keep_both(context: Context, selection: Selection) -> None:
    review = selection.review

    def approve() -> object:
        return context.person.approve(review.request.id, seen_seal(review), with_both_sides(review))

    await write(context, approve, t("approved"))


def can_be_local(selection: Selection) -> bool:
    return bool(selection.items) and all(map(can_stay, selection.items))


async def toggle_local(context: Context, selection: Selection) -> None:
    here = not all(stays_here(item.tags) for item in selection.items)
    done = say("sync.now_local" if here else "sync.now_synced")
    await apply(context, staying(selection.items, here=here), done)
