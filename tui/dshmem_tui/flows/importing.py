"""Import, with a preview in which items can be ticked off."""

import os

from dshmem import DshmemError
from dshmem.domain.text import one_line
from dshmem.exchange.plan import Fate, PlannedItem
from dshmem.gate.screening import flags_in
from dshmem_tui.commands import Selection
from dshmem_tui.details import facts, warning
from dshmem_tui.flows.common import option, pick, write
from dshmem_tui.language import say, t
from dshmem_tui.screens.dialog import InputDialog
from dshmem_tui.screens.main import MainScreen
from dshmem_tui.screens.picker import Picker
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.reader import Paragraph, plain
from dshmem_tui.widgets.rows import ListRow


async def bring_in(main: MainScreen, _: Selection) -> None:
    memory, place = main.memory, main.place
    memory.require_person()
    path = await InputDialog(t("import_from"), t("import_hint")).answer(main.app)
    if not path:
        return
    path = path.strip("\"'")
    try:
        plan = await main.lanes.run(lambda: memory.read_import(path, place))
    except DshmemError as error:
        if error.key != "error.import_ambiguous":
            raise
        which = await pick(
            main,
            t("which_format"),
            [option(name, name) for name in error.details["known"].split(", ")],
        )
        if not which:
            return
        plan = await main.lanes.run(lambda: memory.read_import(path, place, which.value))

    def row(at: int, planned: Planned) -> ListRow:
        item, fate = planned.item, say(f"common.fate_{planned.fate}")
        return ListRow(
            at,
            planned,
            [(one_line(item.shown, 150), Ink.MUTED if planned.fate == KNOWN else Ink.PLAIN)],
            [(f" {fate}", Ink.MUTED)],
        )

    def preview(planned: PlannedItem) -> list[Paragraph]:
        item = planned.item
        flags = [warning(say(f"common.flag_{flag}")) for flag in flags_in(item.shown)]
        return [
            facts(plan.summary(say)),
            *flags,
            Paragraph([(item.where(say), Ink.STRONG)]),
            *plain(item.shown),
        ]

    rows = await main.lanes.run(lambda: [row(*numbered) for numbered in enumerate(plan.items)])
    picker = Picker(
        main.lanes, os.path.basename(path), rows, {"enter": t("key_import")}, preview, ticks=True
    )
    if picked := await picker.answer(main.app):
        skipped = {at for at in picked.unticked if isinstance(at, int)}
        await write(
            main,
            lambda: memory.apply_import(plan, None, skipped, main.report_progress),
            t("imported"),
        )
