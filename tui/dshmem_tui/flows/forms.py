"""The editor's form for each thing that can be written."""

from dshmem.domain import intent, moves
from dshmem.domain.drafts import DraftKind, DraftSubject, EditorText
from dshmem.domain.intent import Intent
from dshmem.domain.items import Item
from dshmem.domain.kinds import Kind, Layer, Target
from dshmem.domain.records import MAX_CUSTOM_CHARS, Preset
from dshmem.domain.request import Review
from dshmem.domain.steps import AppendToSection, Step
from dshmem.memory import OpenDraft
from dshmem.system.projects import default_scope
from dshmem.system.shell import refuse_in_agent_shell
from dshmem_tui.context import Context
from dshmem_tui.dialogs.form import Allowance, Ending, Form
from dshmem_tui.flows.common import naming, say_undoable, seen_seal
from dshmem_tui.keymap import Action
from dshmem_tui.language import say, t
from dshmem_tui.widgets.painted import Ink


async def fill_in(context: Context, form: Form, *, outside: bool = False) -> None:
    memory = context.memory
    refuse_in_agent_shell()
    draft = await context.lanes.read(lambda: memory.scratch.open_draft(form.subject, form.heading))
    await open_editor(context, form, draft, outside=outside)


async def open_editor(
    context: Context, form: Form, draft: OpenDraft, *, outside: bool = False
) -> None:
    from dshmem_tui.dialogs.editor import Editor

    match await Editor(context.lanes, form, draft, outside=outside).answer(context.app):
        case Ending.SAVED:
            say_undoable(context, naming(t("saved"), form.heading))
        case Ending.DRAFT_KEPT:
            context.view.flash(t("draft_kept", key=context.keymap.key(Action.DRAFTS)), Ink.WARN)


def _allowance(context: Context, target: Target, replaced: int = 0) -> Allowance | None:
    usage = context.state.usages.get(target)
    return Allowance(usage.used - replaced, usage.limit) if usage else None


def editing(context: Context, item: Item) -> Form:
    titled = item.kind is Kind.NOTES or bool(item.kind is Kind.CORE and item.id)
    values = EditorText(
        item.text,
        item.title if titled else None,
        None if item.kind is Kind.CORE else item.tags,
        item.text,
    )

    def save(new: EditorText) -> None:
        step = intent.edit(
            item._replace(text=new.base),
            item.title if new.title is None else new.title,
            new.text,
            new.tags or (),
        )
        context.person.apply(Intent.of(step), context.view.place)

    return Form(
        DraftSubject(DraftKind.EDIT, item.id),
        item.where(say),
        values,
        save,
        _allowance(context, item.target, len(item.text)),
    )


def creating(context: Context, target: Target) -> Form:
    layer, place = target if isinstance(target, Layer) else None, context.view.place

    def save(new: EditorText) -> None:
        step: Step = moves.added_to(
            layer or default_scope(place), place, new.text, new.title or "", new.tags or ()
        )
        if target is Kind.CORE:
            step = AppendToSection(new.title or "", new.text)
        context.person.apply(Intent.of(step), place)

    values = EditorText("", None if layer else "", None if target is Kind.CORE else ())
    return Form(
        DraftSubject(DraftKind.NEW, target),
        t("new_in", where=say(f"common.{target}")),
        values,
        save,
        _allowance(context, target),
    )


def merging(context: Context, entries: list[Item]) -> Form:
    tags = tuple(dict.fromkeys(tag for entry in entries for tag in entry.tags))
    values = EditorText("\n".join(entry.text for entry in entries), None, tags)
    allowance = _allowance(context, entries[0].target, sum(len(entry.text) for entry in entries))

    def save(new: EditorText) -> None:
        context.person.apply(moves.merge(entries, new.text, new.tags or ()), context.view.place)

    subject = DraftSubject(DraftKind.MERGE, " ".join(sorted(entry.id for entry in entries)))
    return Form(subject, t("merge_into", count=len(entries)), values, save, allowance)


def approving(context: Context, review: Review) -> Form:
    request, wording = review.request, review.request.wording
    assert wording
    text = wording.text
    values = EditorText(text, wording.title, wording.tags)
    allowance = next(
        (Allowance(usage.needed - len(text), usage.limit) for usage in review.usages), None
    )

    def save(new: EditorText) -> None:
        tags = None if new.tags is None else tuple(new.tags)
        instead = None if new == values else request.reworded(new.text, new.title, tags)
        context.person.approve(request.id, seen_seal(review), instead)

    heading = f"{t('edit_and_approve')} · {say(f'common.{request.target}')}"
    return Form(DraftSubject(DraftKind.REQUEST, request.id), heading, values, save, allowance)


def custom_persona(context: Context) -> Form:
    def save(new: EditorText) -> None:
        context.person.apply(
            intent.set_persona(
                enabled=True, preset=Preset.CUSTOM if new.text else Preset.DEFAULT, custom=new.text
            )
        )

    values = EditorText(context.state.persona.custom)
    return Form(
        DraftSubject(DraftKind.PERSONA),
        say("persona.custom.about"),
        values,
        save,
        Allowance(0, MAX_CUSTOM_CHARS),
    )
