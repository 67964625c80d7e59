"""Fetching the model that search by meaning needs."""

import asyncio

from dshmem.memory import MODEL_MEGABYTES, ModelState
from dshmem_tui.context import Context
from dshmem_tui.dialogs.picker import Question
from dshmem_tui.flows.common import option
from dshmem_tui.lanes import Lane
from dshmem_tui.language import say, t
from dshmem_tui.selection import Selection
from dshmem_tui.widgets.reader import plain


async def fetch_model(context: Context, _: Selection) -> None:
    memory, lanes, view = context.memory, context.lanes, context.view
    state = await lanes.read(memory.model_state)
    if state in (ModelState.READY, ModelState.OFF):
        view.flash(say(f"meaning.{state}"))
        return
    about = plain(say("meaning.offer", size=MODEL_MEGABYTES))
    answers = [option(True, t("download_yes")), option(False, t("connect_no"))]
    wanted = await Question(t("help_fetch_model"), about, answers).answer(context.app)
    view.offer_model(False)
    if not wanted:
        return
    label = say("meaning.fetching", size=MODEL_MEGABYTES)

    def progress(done: int, total: int) -> None:
        if lanes.closed:
            raise asyncio.CancelledError
        view.report_progress(done, total, label)

    view.report_progress(0, MODEL_MEGABYTES * 1_000_000, label)
    try:
        await lanes.run(Lane.DOWNLOAD, lambda: memory.fetch_model(progress))
    finally:
        view.report_progress(0, 0)
    view.flash(say("meaning.ready"))
