"""Looking back, and taking back."""

from dshmem.domain.text import one_line
from dshmem.prompting.block import Block
from dshmem.prompting.sessions import Frozen
from dshmem.store.formats.persona import Persona
from dshmem.store.items import of_persona
from dshmem.store.ledger import audit
from dshmem_tui.commands import Selection
from dshmem_tui.details import audit_detail, diff_paragraphs, facts, gauge
from dshmem_tui.flows.common import option, pick, write
from dshmem_tui.language import age, say, t
from dshmem_tui.panes.approvals import audit_row
from dshmem_tui.screens.main import MainScreen
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.reader import Paragraph, plain
from dshmem_tui.widgets.rows import ListRow


def _row(selection: Selection) -> audit.Row:
    assert isinstance(selection.value, audit.Row)
    return selection.value


async def undo(main: MainScreen, _: Selection) -> None:
    row = (await main.lanes.run(main.memory.undo)).row
    main.frame.flash(t("undid", what=one_line(row.text if row else "", 80)))


async def undo_row(main: MainScreen, selection: Selection) -> None:
    await write(main, lambda: main.memory.undo(_row(selection).seq), t("undone_done"))


async def undo_session(main: MainScreen, selection: Selection) -> None:
    await write(
        main, lambda: main.memory.undo_session(_row(selection).session), t("session_undone")
    )


async def filter(main: MainScreen, selection: Selection) -> None:  # noqa: A001
    wanted = main.approvals.filter
    rows = [
        option(wanted._replace(kind=k, session=""), t(f"kind_{k or 'writes'}"))
        for k in ("", *audit.KINDS, "all")
    ]
    if isinstance(selection.value, audit.Row) and (session := selection.value.session):
        rows.insert(
            1, option(wanted._replace(kind="", session=session), t("this_session"), session[-12:])
        )
    if picked := await pick(main, t("key_filter"), rows, at=wanted):
        main.approvals.set_filter(picked.value)


async def history(main: MainScreen, selection: Selection) -> None:
    memory, value = main.memory, selection.value
    item = of_persona(value) if isinstance(value, Persona) else selection.item
    rows = list(map(audit_row, await main.lanes.run(lambda: memory.history(item))))
    heading = f"{t('key_history')} · {item.title or one_line(item.text, 40)}"
    picked = await pick(
        main,
        heading,
        rows,
        {"U": t("key_undo_row")},
        lambda row: audit_detail(memory, row, item.path).paragraphs,
    )
    if picked:
        await write(main, lambda: memory.undo(picked.value.seq, path=item.path), t("undone_done"))


async def restore(main: MainScreen, _: Selection) -> None:
    deleted = await main.lanes.run(main.memory.deleted_notes)
    rows = [option((seq, item), item.title, item.id[:8]) for seq, item in deleted]
    if picked := await pick(
        main,
        t("key_restore"),
        rows,
        {"enter": t("key_bring_back")},
        lambda found: plain(found[1].shown),
    ):
        seq, item = picked.value
        await write(main, lambda: main.memory.undo(seq, path=item.path), t("restored"))


async def model(main: MainScreen, _: Selection) -> None:
    memory, place = main.memory, main.place
    block, sessions = await main.lanes.run(lambda: (memory.prompt(place), memory.sessions()))
    rows = [option(None, t("new_session"), t("characters", count=len(block.text)))]
    rows += [
        ListRow(frozen.id, frozen, [(frozen.id, Ink.PLAIN)], [(f" {age(frozen.ts)}", Ink.MUTED)])
        for frozen in sessions
    ]

    def preview(frozen: Frozen | None) -> list[Paragraph]:
        if frozen is None:
            return [*_sizes(block), Paragraph(), *plain(block.text)]
        changes = diff_paragraphs(frozen.block or "", now := memory.prompt(frozen.place).text)
        return (
            plain(t("same_block"), Ink.GOOD)
            if now == frozen.block
            else [facts(t("block_diff")), *changes]
        )

    if await pick(main, t("model_heading"), rows, {"y": t("key_copy")}, preview):
        main.app.copy_to_clipboard(block.text)
        main.frame.flash(t("copied"))


def _sizes(block: Block) -> list[Paragraph]:
    return [
        Paragraph(
            [
                *gauge(len(text), len(block.text), 10),
                (f" {len(text):>5}  {_part_name(part)}", Ink.MUTED),
            ]
        )
        for part, text in block.parts.items()
    ]


def _part_name(part: str) -> str:
    return t(f"part_{part}") if part in ("heading", "policy") else say(f"common.{part}")
