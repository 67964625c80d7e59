"""Narrowing the queue."""

from collections import Counter
from collections.abc import Awaitable

from dshmem.domain.place import project_name
from dshmem_tui.context import Context
from dshmem_tui.flows import history
from dshmem_tui.flows.common import option, pick
from dshmem_tui.language import say, t
from dshmem_tui.queue import Only, QueueFilter, grouped
from dshmem_tui.selection import PaneName, Selection
from dshmem_tui.sessions import asker


def choose_filter(context: Context, selection: Selection) -> Awaitable[None]:
    if selection.pane is PaneName.AUDIT:
        return history.filter_log(context, selection)
    return _filter_queue(context)


async def _filter_queue(context: Context) -> None:
    pending, writes = context.state.pending, context.state.unreviewed
    names = {QueueFilter(only): t(f"only_{only}") for only in Only}
    groups = grouped(pending)
    sessions_in = Counter(group.workspace for group in groups)
    for group, own in groups.items():
        names[QueueFilter(workspace=group.workspace)] = project_name(group.workspace) or t(
            "no_project"
        )
        if sessions_in[group.workspace] > 1:
            name = asker(own[0].actor, context.state.sessions[group.session])
            names[QueueFilter(Only.ALL, group.workspace, group.session)] = f"  {name}"
    for target in sorted({request.target for request in pending}):
        names[QueueFilter(target=target)] = say(f"common.{target}")
    rows = []
    for wanted, name in names.items():
        count = sum(map(wanted.admits_request, pending)) + sum(map(wanted.admits_write, writes))
        if count or wanted == QueueFilter():
            rows.append(option(wanted, name, str(count)))
    now = context.view.queue_filter
    if picked := await pick(context, t("filter_queue"), rows, at=now._replace(text="")):
        context.view.filter_queue(picked.value._replace(text=now.text))
