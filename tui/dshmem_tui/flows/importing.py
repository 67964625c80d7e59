"""Import, with a preview in which items can be ticked off."""

import os
from typing import TYPE_CHECKING

from dshmem.domain.screening import flags_in
from dshmem.domain.text import one_line
from dshmem.errors import AmbiguousFormatError
from dshmem_tui.context import Context
from dshmem_tui.dialogs.dialog import InputDialog
from dshmem_tui.dialogs.picker import Picker
from dshmem_tui.flows.common import option, pick, write
from dshmem_tui.lanes import Lane
from dshmem_tui.language import say, t
from dshmem_tui.paragraphs import facts, warning
from dshmem_tui.selection import Selection
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.reader import Paragraph, plain
from dshmem_tui.widgets.rows import ListRow

if TYPE_CHECKING:
    from dshmem.memory.exchanging import ImportPlan


async def _read_plan(context: Context, path: str) -> "ImportPlan | None":
    memory, place = context.memory, context.view.place
    try:
        return await context.lanes.read(lambda: memory.read_import(path, place), Lane.IMPORT)
    except AmbiguousFormatError as error:
        formats = error.formats
    picked = await pick(context, t("which_format"), [option(name, name) for name in formats])
    if not picked:
        return None
    return await context.lanes.read(
        lambda: memory.read_import(path, place, picked.value), Lane.IMPORT
    )


async def import_file(context: Context, _: Selection) -> None:
    from dshmem.memory.exchanging import Fate, PlannedItem

    person = context.person
    typed = await InputDialog(t("import_from"), t("import_hint")).answer(context.app)
    path = (typed or "").strip("\"'")
    plan = await _read_plan(context, path) if path else None
    if plan is None:
        return

    def row(at: int, planned: PlannedItem) -> ListRow[PlannedItem]:
        item, fate = planned.item, planned.fate.label(say)
        return ListRow(
            at,
            planned,
            [(one_line(item.shown, 150), Ink.MUTED if planned.fate is Fate.KNOWN else Ink.PLAIN)],
            [(f" {fate}", Ink.MUTED)],
        )

    def preview(planned: PlannedItem) -> list[Paragraph]:
        item = planned.item
        flags = [warning(say(f"common.flag_{flag}")) for flag in flags_in(item.shown)]
        return [
            facts(plan.summary(say)),
            *map(warning, plan.remarks(say)),
            *flags,
            Paragraph([(item.where(say), Ink.STRONG)]),
            *plain(item.shown),
            *(facts(say("exchange.in_place_of", text=old.text[:2000])) for old in planned.replaces),
        ]

    rows = await context.lanes.read(
        lambda: [row(*numbered) for numbered in enumerate(plan.items)], Lane.IMPORT
    )
    picker = Picker(
        context.lanes, os.path.basename(path), rows, {"enter": t("key_import")}, preview, ticks=True
    )
    if picked := await picker.answer(context.app):
        skipped = {at for at in picked.unticked if isinstance(at, int)}
        await write(
            context,
            lambda: person.apply_import(plan, skipped, context.view.report_progress),
            t("imported"),
        )
