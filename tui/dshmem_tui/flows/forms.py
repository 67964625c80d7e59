"""The editor's form for each thing that can be written."""

from dshmem.gate import intent, moves
from dshmem.gate.decisions import Review
from dshmem.gate.intent import Intent, Step
from dshmem.store.files.drafts import DraftKind, DraftSubject, EditorText, OpenDraft
from dshmem.store.formats.entries import LAYERS
from dshmem.store.formats.persona import CUSTOM, MAX_CUSTOM_CHARS
from dshmem.store.items import Item
from dshmem_tui.context import Context
from dshmem_tui.dialogs.form import Allowance, Ending, Form
from dshmem_tui.flows.common import say_undoable
from dshmem_tui.keymap import Action
from dshmem_tui.language import say, t
from dshmem_tui.widgets.painted import Ink


async def fill_in(context: Context, form: Form, *, outside: bool = False) -> None:
    memory = context.memory
    memory.require_person()
    draft = await context.lanes.read(lambda: memory.scratch.open_draft(form.subject, form.heading))
    await open_editor(context, form, draft, outside=outside)


async def open_editor(
    context: Context, form: Form, draft: OpenDraft, *, outside: bool = False
) -> None:
    from dshmem_tui.dialogs.editor import Editor

    match await Editor(context.lanes, form, draft, outside=outside).answer(context.app):
        case Ending.SAVED:
            say_undoable(context, t("saved"))
        case Ending.DRAFT_KEPT:
            context.view.flash(t("draft_kept", key=context.keymap.key(Action.DRAFTS)), Ink.WARN)


def _allowance(context: Context, target: str, replaced: int = 0) -> Allowance | None:
    usage = context.state.usages.get(target)
    return Allowance(usage.used - replaced, usage.limit) if usage else None


def editing(context: Context, item: Item) -> Form:
    titled = item.kind == "notes" or bool(item.kind == "core" and item.id)
    values = EditorText(
        item.text,
        item.title if titled else None,
        None if item.kind == "core" else item.tags,
        item.text,
    )

    def save(new: EditorText) -> None:
        step = intent.edit(
            item._replace(text=new.base),
            item.title if new.title is None else new.title,
            new.text,
            new.tags or (),
        )
        context.memory.apply(Intent.of(step), context.view.place)

    return Form(
        DraftSubject(DraftKind.EDIT, item.id),
        item.where(say),
        values,
        save,
        _allowance(context, item.target, len(item.text)),
    )


def creating(context: Context, target: str) -> Form:
    layer, place = (
        next((layer for layer in LAYERS if str(layer) == target), None),
        context.view.place,
    )

    def save(new: EditorText) -> None:
        step = moves.added_to(layer, place, new.text, new.title or "", new.tags or ())
        if target == "core":
            step = Step("core", "add", new.title or "", new.text)
        context.memory.apply(Intent.of(step), place)

    values = EditorText("", None if layer else "", None if target == "core" else ())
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
        context.memory.apply(moves.merge(entries, new.text, new.tags or ()), context.view.place)

    subject = DraftSubject(DraftKind.MERGE, " ".join(sorted(entry.id for entry in entries)))
    return Form(subject, t("merge_into", count=len(entries)), values, save, allowance)


def approving(context: Context, review: Review) -> Form:
    request, step = review.request, review.request.worded
    assert step
    text = step.text or ""
    tagged = step.kind in ("entry", "notes") and (step.verb == "add" or step.tags is not None)
    values = EditorText(text, step.title, tuple(step.tags or ()) if tagged else None)
    allowance = next(
        (Allowance(usage.needed - len(text), usage.limit) for usage in review.usages), None
    )

    def save(new: EditorText) -> None:
        instead = (
            None
            if new == values
            else request.reworded(text=new.text, title=new.title, tags=new.tags)
        )
        context.memory.approve(request.id, review.seal, instead)

    heading = f"{t('edit_and_approve')} · {say(f'common.{request.target}')}"
    return Form(DraftSubject(DraftKind.REQUEST, request.id), heading, values, save, allowance)


def custom_persona(context: Context) -> Form:
    def save(new: EditorText) -> None:
        context.memory.apply(
            intent.set_persona(
                enabled=True, preset=CUSTOM if new.text else "default", custom=new.text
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
