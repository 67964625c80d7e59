"""Import, with a preview in which items can be ticked off."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType

from dshmem.domain.screening import flags_in
from dshmem.domain.text import one_line
from dshmem.errors import AmbiguousFormatError
from dshmem_tui.context import Context
from dshmem_tui.dialogs.dialog import Dialog, line_input
from dshmem_tui.dialogs.picker import Picker
from dshmem_tui.flows.common import option, pick, write
from dshmem_tui.lanes import Lane
from dshmem_tui.language import say, t
from dshmem_tui.paragraphs import facts, warning
from dshmem_tui.selection import Selection
from dshmem_tui.widgets.bar import key_label
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.reader import Paragraph, plain
from dshmem_tui.widgets.rows import ListRow, RowList

if TYPE_CHECKING:
    from dshmem.memory.exchanging import ImportPlan


class PathDialog(Dialog[str]):
    """Takes a typed path at once, and lists what there is to import as soon as that is known."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("up", "move(-1)"), Binding("down", "move(1)")]

    def __init__(self, context: Context) -> None:
        self._memory, self._lanes, self._place = context.memory, context.lanes, context.view.place
        self._input, self._found = line_input("", t("import_hint")), RowList[str]()
        self._found.can_focus, self._found.display, self._found.lit = False, False, True
        keys = [key_label("enter", t("key_ok"), "submit")]
        super().__init__(t("import_from"), [self._input, self._found], keys)

    def on_mount(self) -> None:
        self._lanes.load(Lane.IMPORT, self._find, self._show)

    def _find(self) -> list[ListRow[str]]:
        from dshmem.memory.exchanging import find_imports

        return [
            option(
                str(found.path),
                _short(found.path, self._place.workspace),
                say("exchange.found_one", format=found.format, count=found.items),
            )
            for found in find_imports(self._place, self._memory.home)
        ]

    def _show(self, rows: list[ListRow[str]]) -> None:
        if rows and self.is_attached:
            self._found.display, self._found.styles.height = True, len(rows)
            self._found.set_rows(rows)

    def action_move(self, rows: int) -> None:
        self._input.clear()
        self._found.action_move(rows)

    def on_input_changed(self) -> None:
        self._found.lit = not self._input.value.strip()
        self._found.refresh()

    def on_input_submitted(self) -> None:
        self.action_submit()

    def on_row_list_chosen(self) -> None:
        self._input.clear()
        self.action_submit()

    def action_submit(self) -> None:
        chosen = self._found.current
        self.finish(self._input.value.strip() or (chosen.value if chosen else ""))


def _short(path: Path, workspace: str) -> str:
    if path.is_relative_to(workspace):
        return str(path.relative_to(workspace))
    return str("~" / path.relative_to(Path.home()) if path.is_relative_to(Path.home()) else path)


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
    typed = await PathDialog(context).answer(context.app)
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
