"""Approving a request in place of something that it repeats or corrects."""

from dshmem.domain.items import Item
from dshmem.domain.kinds import Kind
from dshmem.domain.moves import lines_of
from dshmem.domain.request import Request, Similar
from dshmem.domain.superseding import surprises
from dshmem.domain.text import one_line
from dshmem_tui.context import Context
from dshmem_tui.dialogs.dialog import InputDialog
from dshmem_tui.dialogs.picker import Question
from dshmem_tui.flows.common import naming, option, pick, seen_seal, write
from dshmem_tui.language import say, t
from dshmem_tui.likeness import relation_of, sure_match, where_is
from dshmem_tui.paragraphs import effect_paragraphs, facts, warning
from dshmem_tui.selection import Selection
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.reader import Paragraph, plain
from dshmem_tui.widgets.rows import ListRow

_HITS = 50


async def replace_similar(context: Context, selection: Selection) -> None:
    if other := sure_match(selection.detail.similar):
        await _replace(context, selection, other)
    else:
        await replace_chosen(context, selection)


async def replace_chosen(context: Context, selection: Selection) -> None:
    rows: list[ListRow[Similar | None]] = [
        ListRow(
            at,
            other,
            [relation_of(other), (one_line(other.text, 150), Ink.PLAIN)],
            [(f" {where_is(other)}", Ink.MUTED)],
        )
        for at, other in enumerate(selection.detail.similar)
    ]
    other = None
    if rows:
        rows.append(option(None, t("swap_search")))
        if not (picked := await pick(context, t("swap_which"), rows, {"enter": t("key_swap")})):
            return
        other = picked.value
    if other := other or await _searched(context, selection):
        await _replace(context, selection, other)


async def _searched(context: Context, selection: Selection) -> Similar | None:
    if not (query := await InputDialog(t("swap_search")).answer(context.app)):
        return None

    def find() -> list[ListRow[Item]]:
        hits = context.memory.search(query, _HITS, here=selection.review.request.actor.place).hits
        return [
            ListRow(
                hit.key,
                hit.item,
                [
                    (f"{t(f'hit_{hit.kind}')} ", Ink.MUTED),
                    (one_line(hit.item.shown, 150), Ink.PLAIN),
                ],
            )
            for hit in hits
        ]

    def preview(item: Item) -> list[Paragraph]:
        return [facts(item.where(say)), *plain(item.shown)]

    rows = await context.lanes.read(find)
    if not (
        picked := await pick(context, t("swap_which"), rows, {"enter": t("key_swap")}, preview)
    ):
        return None
    item = picked.value
    if item.kind is not Kind.CORE:
        return Similar("", item)
    lines = [
        option(line, one_line(line)) for line in dict.fromkeys(lines_of(item.text)) if line.strip()
    ]
    line = await pick(context, t("swap_which_line"), [*lines, option("", t("whole_section"))])
    return Similar(line.value, item) if line else None


async def _is_meant(context: Context, request: Request, other: Similar) -> bool:
    """Asks only if more would happen than the card shows."""
    pending = next((one for one in context.state.pending if one.id == other.request_id), None)
    if not (found := surprises(request, other, pending)):
        return True
    about = [*(warning(t(f"swap_{surprise}")) for surprise in found), facts(where_is(other))]
    if pending:
        review = await context.lanes.read(lambda: context.memory.review(pending.id)[0])
        about += effect_paragraphs(review.effects)
    elif other.item and other.item.kind is Kind.NOTES:
        about += plain(other.item.shown)
    elif other.item:
        about += plain(other.text or other.item.shown)
    answers = [option(True, t("swap_yes")), option(False, t("swap_no"))]
    return bool(await Question(t("swap_sure"), about, answers).answer(context.app))


async def _replace(context: Context, selection: Selection, other: Similar) -> None:
    review = selection.review
    if not await _is_meant(context, review.request, other):
        return
    old = other.text or (other.item.shown if other.item else "")
    await write(
        context,
        lambda: context.person.approve_in_place_of(review.request.id, seen_seal(review), other),
        naming(t("replaced"), old),
    )
