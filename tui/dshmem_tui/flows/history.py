"""Looking back, and taking back."""

from collections.abc import Sequence

from dshmem.domain.audit import AuditKind, AuditRow, AuditView
from dshmem.domain.items import of_persona
from dshmem.domain.text import one_line
from dshmem_tui.context import Context
from dshmem_tui.details import audit_detail
from dshmem_tui.flows.common import naming, option, pick, write
from dshmem_tui.language import say, t
from dshmem_tui.log_lines import audit_line
from dshmem_tui.selection import ReplyStyle, Selection
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.reader import Paragraph, plain
from dshmem_tui.widgets.rows import ListRow


async def undo_last(context: Context, _: Selection) -> None:
    outcome = await context.lanes.write(context.person.undo)
    context.view.flash(t("undid", what=one_line(outcome.row.text if outcome.row else "", 80)))
    if outcome.passed:
        context.lanes.complain(say("common.undo_passed", count=outcome.passed))


async def undo_row(context: Context, selection: Selection) -> None:
    if row := selection.audit_row:
        await write(
            context, lambda: context.person.undo(row.seq), naming(t("undone_done"), row.text)
        )


async def undo_session(context: Context, selection: Selection) -> None:
    if row := selection.audit_row:
        await write(context, lambda: context.person.undo_session(row.session), t("session_undone"))


async def filter_log(context: Context, selection: Selection) -> None:
    wanted = context.view.log_filter
    kinds: list[AuditKind | AuditView] = [AuditView.WRITES, *AuditKind, AuditView.ALL]
    rows = [option(wanted._replace(kind=kind, session=""), t(f"kind_{kind}")) for kind in kinds]
    if selection.audit_row and (session := selection.audit_row.session):
        only_session = wanted._replace(kind=AuditView.WRITES, session=session)
        rows.insert(1, option(only_session, t("this_session")))
    if picked := await pick(context, t("key_filter"), rows, at=wanted):
        context.view.filter_log(picked.value)


async def show_history(context: Context, selection: Selection) -> None:
    memory, subject = context.memory, selection.subject
    item = of_persona(subject.persona) if isinstance(subject, ReplyStyle) else selection.item
    events = await context.lanes.read(lambda: memory.history(item))
    rows = [ListRow(row.seq, row, audit_line(row)) for row in events]
    heading = f"{t('key_history')} · {item.title or one_line(item.text, 40)}"

    def preview(row: AuditRow) -> Sequence[Paragraph]:
        return audit_detail(memory, row, item.path).paragraphs

    if picked := await pick(context, heading, rows, {"U": t("key_undo_row")}, preview):
        seq = picked.value.seq
        await write(context, lambda: context.person.undo(seq, path=item.path), t("undone_done"))


async def restore_note(context: Context, _: Selection) -> None:
    deleted = await context.lanes.read(context.memory.deleted_notes)
    deleted_by = {note: seq for seq, note in reversed(deleted)}
    rows = [
        ListRow((seq, note.id), note, [(note.title, Ink.PLAIN)], [(f" {note.id[:8]}", Ink.MUTED)])
        for seq, note in deleted
    ]
    keys = {"enter": t("key_bring_back")}
    if picked := await pick(context, t("key_restore"), rows, keys, lambda note: plain(note.shown)):
        note = picked.value
        await write(
            context,
            lambda: context.person.undo(deleted_by[note], path=note.path),
            naming(t("restored"), note.title),
        )


async def not_relevant(context: Context, selection: Selection) -> None:
    """Of the selected recall, or else of the one that was last announced."""
    announced = context.state.recall.row if context.state.recall else None
    row = selection.audit_row if selection.is_recall() else announced
    if row is None:
        context.view.flash(t("needs_not_relevant"), Ink.WARN)
    else:
        done = naming(t("dismissed"), row.text)
        await write(context, lambda: context.person.not_relevant(row.seq), done)
