"""Picking up text that was typed and not saved."""

from contextlib import suppress

from dshmem import DshmemError
from dshmem.domain.drafts import DraftKind, DraftSubject, EditorText
from dshmem.domain.kinds import Kind
from dshmem.domain.settings import POLICY_TARGETS
from dshmem.domain.text import one_line
from dshmem.system.shell import refuse_in_agent_shell
from dshmem_tui.context import Context
from dshmem_tui.dialogs.form import Form
from dshmem_tui.flows import forms
from dshmem_tui.flows.common import option, pick
from dshmem_tui.language import t
from dshmem_tui.selection import Selection
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.reader import plain


def _first_words(values: EditorText) -> str:
    return one_line(values.text or values.title or "", 150)


async def list_drafts(context: Context, _: Selection) -> None:
    scratch = context.memory.scratch
    kept = await context.lanes.read(scratch.drafts)
    rows = [option(one, _first_words(one.values), one.heading) for one in kept.values()]
    keys = {"enter": t("key_edit"), "d": t("key_discard")}
    picked = await pick(context, t("key_drafts"), rows, keys, lambda one: plain(one.values.text))
    if not picked:
        return
    refuse_in_agent_shell()
    form = await _form_for(context, picked.value.subject)
    draft = await context.lanes.read(lambda: scratch.resume_draft(picked.value))
    if draft is None:
        context.view.flash(t("draft_in_use"), Ink.WARN)
    elif picked.key == "d":
        await context.lanes.write(draft.discard)
        await context.lanes.write(draft.close)
    else:
        await forms.open_editor(context, form, draft)


async def _form_for(context: Context, subject: DraftSubject) -> Form:
    """A draft whose item has gone can still be saved, as a note."""
    memory, reference = context.memory, subject.reference
    with suppress(DshmemError):
        match subject.kind:
            case DraftKind.NEW:
                target = next((one for one in POLICY_TARGETS if one == reference), Kind.NOTES)
                return forms.creating(context, target)
            case DraftKind.PERSONA:
                return forms.custom_persona(context)
            case DraftKind.EDIT:
                item = await context.lanes.read(lambda: memory.item(reference))
                return forms.editing(context, item)
            case DraftKind.REQUEST:
                [review] = await context.lanes.read(lambda: memory.review(reference))
                return forms.approving(context, review)
    return forms.creating(context, Kind.NOTES)
