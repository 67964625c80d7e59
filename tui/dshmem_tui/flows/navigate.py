"""Moving about."""

from collections.abc import Awaitable

from dshmem.domain.audit import AuditFilter
from dshmem_tui.context import Context, Flow
from dshmem_tui.dialogs.dialog import InputDialog
from dshmem_tui.language import t
from dshmem_tui.queue import QueueFilter
from dshmem_tui.selection import PaneName, Selection


def go_to(pane: PaneName) -> Flow:
    return lambda context, _: context.view.go_to(pane)


def step_panes(step: int) -> Flow:
    def flow(context: Context, selection: Selection) -> None:
        panes = list(PaneName)
        context.view.go_to(panes[(panes.index(selection.pane) + step) % len(panes)])

    return flow


def turn_detail(pages: int) -> Flow:
    return lambda context, _: context.view.turn_detail(pages)


def search(context: Context, selection: Selection) -> Awaitable[None] | None:
    if selection.pane is PaneName.AUDIT:
        return _search_log(context)
    queued = context.state.pending or context.state.unreviewed
    in_queue = selection.pane is PaneName.REQUESTS and queued
    context.view.start_search(PaneName.REQUESTS if in_queue else PaneName.ARCHIVE)
    return None


async def _search_log(context: Context) -> None:
    wanted = context.view.log_filter
    text = await InputDialog(t("search_log"), value=wanted.text).answer(context.app)
    if text is not None:
        context.view.filter_log(wanted._replace(text=text))


def toggle_mark(context: Context, _: Selection) -> None:
    context.view.toggle_mark()


def mark_group(context: Context, _: Selection) -> None:
    context.view.toggle_group()


def toggle_format(context: Context, _: Selection) -> None:
    context.view.toggle_format()


def toggle_zoom(context: Context, _: Selection) -> None:
    context.view.toggle_zoom()


def back(context: Context, selection: Selection) -> None:
    context.app.clear_notifications()
    if context.view.return_to_list():
        return
    if selection.marked:
        context.view.clear_marks()
    elif selection.pane is PaneName.AUDIT:
        context.view.filter_log(AuditFilter())
    elif selection.pane is PaneName.REQUESTS:
        context.view.filter_queue(QueueFilter())
    elif selection.pane is PaneName.ARCHIVE:
        context.view.clear_search()


def quit_app(context: Context, _: Selection) -> None:
    context.app.exit()
