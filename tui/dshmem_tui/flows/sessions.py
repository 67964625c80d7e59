"""What a new session would be told, and what past ones were told and did."""

from typing import NamedTuple

from dshmem import Memory
from dshmem.domain.audit import AuditFilter, AuditView
from dshmem.domain.place import project_name
from dshmem.domain.sessions import Block, FrozenSession
from dshmem.domain.stories import SessionSummary
from dshmem.domain.text import one_line
from dshmem_tui.context import Context
from dshmem_tui.flows.common import naming, option, pick, write
from dshmem_tui.language import age, say, t
from dshmem_tui.paragraphs import diff_paragraphs, facts, gauge
from dshmem_tui.selection import PaneName, Selection
from dshmem_tui.sessions import agent_name
from dshmem_tui.stories import session_paragraphs
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.reader import Paragraph, plain
from dshmem_tui.widgets.rows import ListRow

_LISTED = 100


class _Past(NamedTuple):
    summary: SessionSummary
    frozen: FrozenSession | None


async def show_prompt(context: Context, _: Selection) -> None:
    await _show(context, None)


async def show_sessions(context: Context, selection: Selection) -> None:
    """Opens on the session of the selected request or row, else on the newest."""
    await _show(context, selection.session)


def _title(summary: SessionSummary) -> str:
    return one_line(summary.title, 80) or t("untitled_session")


def _row(past: _Past) -> ListRow[_Past | None]:
    summary = past.summary
    about = " · ".join(filter(None, (project_name(summary.workspace), agent_name(summary.agent))))
    spans = [(_title(summary), Ink.PLAIN), (f"  {about}", Ink.MUTED)]
    return ListRow(summary.id, past, spans, [(f" {age(summary.last_active)}", Ink.MUTED)])


async def _show(context: Context, at: str | None) -> None:
    memory, place = context.memory, context.view.place

    def read() -> tuple[Block, list[_Past]]:
        frozen = {session.id: session for session in memory.sessions(_LISTED)}
        summaries = memory.session_summaries(_LISTED)
        return memory.prompt(place), [_Past(one, frozen.get(one.id)) for one in summaries]

    block, sessions = await context.lanes.read(read)
    rows: list[ListRow[_Past | None]] = [
        option(None, t("new_session"), t("characters", count=len(block.text)))
    ]
    rows += map(_row, sessions)
    if at == "" and sessions:
        at = sessions[0].summary.id

    def preview(past: _Past | None) -> list[Paragraph]:
        return _story(memory, past) if past else [*_sizes(block), Paragraph(), *plain(block.text)]

    keys = {"enter": t("key_its_log"), "X": t("key_undo_session"), "y": t("key_copy_block")}
    if not (picked := await pick(context, t("sessions_heading"), rows, keys, preview, at)):
        return
    past = picked.value
    if picked.key == "y":
        told = block.text
        if past:
            told = (await context.lanes.read(lambda: memory.session_story(past.summary.id))).told
        context.app.copy_to_clipboard(told)
        context.view.flash(t("copied"))
    elif past and picked.key == "X":
        done = naming(t("session_undone"), _title(past.summary))
        await write(context, lambda: context.person.undo_session(past.summary.id), done)
    elif past:
        context.view.filter_log(AuditFilter(AuditView.ALL, past.summary.id))
        context.view.go_to(PaneName.AUDIT)


def _story(memory: Memory, past: _Past) -> list[Paragraph]:
    story, frozen = memory.session_story(past.summary.id), past.frozen
    paragraphs = session_paragraphs(story)
    if story.told:
        paragraphs += plain(say("story.heading_told"), Ink.STRONG)
        if frozen and (now := memory.prompt(frozen.place).text) != frozen.block:
            paragraphs += [facts(t("block_diff")), *diff_paragraphs(frozen.block or "", now)]
        elif frozen:
            paragraphs += plain(t("same_block"), Ink.GOOD)
        paragraphs += [Paragraph(), *plain(story.told), Paragraph()]
    return [*paragraphs, facts(t("session_id", id=past.summary.id), past.summary.workspace)]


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
