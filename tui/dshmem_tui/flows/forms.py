"""The editor's form for each thing that can be written."""

from dshmem.gate import intent, moves
from dshmem.gate.decisions import Review
from dshmem.gate.intent import Intent, Step
from dshmem.store.files.scratch import edit_draft, request_draft
from dshmem.store.formats.entries import LAYERS
from dshmem.store.formats.persona import CUSTOM, MAX_CUSTOM_CHARS
from dshmem.store.items import Item
from dshmem_tui.flows.common import state_of
from dshmem_tui.language import say, t
from dshmem_tui.screens.editor import Editor, Form, Values
from dshmem_tui.screens.main import MainScreen
from dshmem_tui.widgets.painted import Ink


async def fill_in(main: MainScreen, form: Form, *, outside: bool = False) -> None:
    main.memory.require_person()
    draft = (await main.lanes.run(main.memory.scratch.drafts)).get(form.name)
    saved = await Editor(main.memory, main.lanes, form, draft, outside=outside).answer(main.app)
    if saved:
        main.active.clear_marks()
        main.frame.flash(t("undoable", done=t("saved"), key=main.key_of("undo")))
    elif saved is False:
        main.frame.flash(t("draft_kept", key=main.key_of("drafts")), Ink.WARN)


def _budget(main: MainScreen, target: str, replaced: int = 0) -> tuple[int, int] | None:
    usage = state_of(main).usages.get(target)
    return usage and (usage.used - replaced, usage.limit)


def editing(main: MainScreen, item: Item) -> Form:
    titled = item.kind == "notes" or bool(item.kind == "core" and item.id)
    values = Values(
        item.text,
        item.title if titled else None,
        None if item.kind == "core" else item.tags,
        item.text,
    )

    def save(new: Values) -> None:
        step = intent.edit(
            item._replace(text=new.base),
            item.title if new.title is None else new.title,
            new.text,
            new.tags or (),
        )
        main.memory.apply(Intent.of(step), main.place)

    return Form(
        edit_draft(item.id),
        item.where(say),
        values,
        save,
        _budget(main, item.target, len(item.text)),
    )


def creating(main: MainScreen, target: str) -> Form:
    layer, place = next((layer for layer in LAYERS if str(layer) == target), None), main.place

    def save(new: Values) -> None:
        step = moves.added_to(layer, place, new.text, new.title or "", new.tags or ())
        if target == "core":
            step = Step("core", "add", new.title or "", new.text)
        main.memory.apply(Intent.of(step), place)

    values = Values("", None if layer else "", None if target == "core" else ())
    return Form(
        f"new:{target}",
        t("new_in", where=say(f"common.{target}")),
        values,
        save,
        _budget(main, target),
    )


def merging(main: MainScreen, entries: list[Item]) -> Form:
    tags = tuple(dict.fromkeys(tag for entry in entries for tag in entry.tags))
    values = Values("\n".join(entry.text for entry in entries), None, tags)
    budget = _budget(main, entries[0].target, sum(len(entry.text) for entry in entries))

    def save(new: Values) -> None:
        main.memory.apply(moves.merge(entries, new.text, new.tags or ()), main.place)

    name = "merge:" + " ".join(sorted(entry.id for entry in entries))
    return Form(name, t("merge_into", count=len(entries)), values, save, budget)


def approving(main: MainScreen, review: Review) -> Form:
    request, step = review.request, review.request.worded
    assert step
    text = step.text or ""
    tagged = step.kind in ("entry", "notes") and (step.verb == "add" or step.tags is not None)
    values = Values(text, step.title, tuple(step.tags or ()) if tagged else None)
    budget = next(((usage.needed - len(text), usage.limit) for usage in review.usages), None)

    def save(new: Values) -> None:
        instead = (
            None
            if new == values
            else request.reworded(text=new.text, title=new.title, tags=new.tags)
        )
        main.memory.approve(request.id, review.seal, instead)

    heading = f"{t('edit_and_approve')} · {say(f'common.{request.target}')}"
    return Form(request_draft(request.id), heading, values, save, budget)


def custom_persona(main: MainScreen) -> Form:
    def save(new: Values) -> None:
        main.memory.apply(
            intent.set_persona(
                enabled=True, preset=CUSTOM if new.text else "default", custom=new.text
            )
        )

    values = Values(state_of(main).persona.custom)
    return Form("persona", say("persona.custom.about"), values, save, (0, MAX_CUSTOM_CHARS))
