"""Making, changing, moving and deleting what is stored."""

from contextlib import suppress

import click

from dshmem import DshmemError
from dshmem.domain.page import PAGE
from dshmem.domain.text import one_line
from dshmem.gate import intent, moves
from dshmem.gate.budgets import Usage
from dshmem.gate.intent import Intent
from dshmem.gate.requests import Request
from dshmem.store.formats.entries import Entry
from dshmem.store.formats.paths import is_memory_path
from dshmem.store.formats.persona import Persona
from dshmem.store.ledger.copies import Problem
from dshmem_tui.commands import Selection, as_item
from dshmem_tui.flows import forms, review
from dshmem_tui.flows.common import apply, option, pick, pick_destination
from dshmem_tui.language import say, t
from dshmem_tui.outside import run_editor
from dshmem_tui.screens.editor import Values
from dshmem_tui.screens.main import MainScreen
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.reader import plain


async def edit(main: MainScreen, selection: Selection, *, outside: bool = False) -> None:
    value = selection.value
    if isinstance(value, Usage | Problem):
        return _edit_file(main, value.path if isinstance(value, Problem) else PAGE)
    if isinstance(value, Request):
        form = forms.approving(main, review.shown(selection))
    elif isinstance(value, Persona):
        form = forms.custom_persona(main)
    else:
        form = forms.editing(main, selection.item)
    return await forms.fill_in(main, form, outside=outside)


async def edit_outside(main: MainScreen, selection: Selection) -> None:
    await edit(main, selection, outside=True)


def _edit_file(main: MainScreen, path: str) -> None:
    """The file itself, in $EDITOR. It is logged like any other outside edit."""
    main.memory.require_person()
    failure = t("needs_edit")
    if is_memory_path(path):
        file = str(main.memory.root / path)
        _, failure = run_editor(main.app, lambda: click.edit(filename=file))
    if failure:
        main.lanes.complain(failure)


async def new(main: MainScreen, selection: Selection) -> None:
    value = selection.value
    target = (
        value.target
        if isinstance(value, Usage)
        else str(value.layer)
        if isinstance(value, Entry)
        else "core"
    )
    await forms.fill_in(
        main, forms.creating(main, "notes" if selection.pane == "archive" else target)
    )


async def delete(main: MainScreen, selection: Selection) -> None:
    items = selection.items
    await apply(main, Intent.of(*intent.remove(items)), t("deleted", count=len(items)))


async def merge(main: MainScreen, selection: Selection) -> None:
    if len({item.target for item in selection.items}) > 1:
        main.frame.flash(t("needs_merge"), Ink.WARN)
    else:
        await forms.fill_in(main, forms.merging(main, selection.items))


async def move(main: MainScreen, selection: Selection) -> None:
    if selection.holds(Request):
        return await review.send(main, selection)
    items = selection.items
    pinning = items[0].kind == "notes"
    if picked := await pick_destination(
        main, t("pin_to" if pinning else "move_to"), but=items[0].target
    ):
        await apply(
            main, moves.move(items, picked.value, main.place), t("pinned" if pinning else "moved")
        )
    return None


def copy(main: MainScreen, selection: Selection) -> None:
    item = as_item(selection.value)
    lines = (
        "".join(text for text, _ in (*p.gutter, *p.spans)) for p in selection.detail.paragraphs
    )
    main.app.copy_to_clipboard(item.text if item else "\n".join(lines))
    main.frame.flash(t("copied"))


async def forget(main: MainScreen, selection: Selection) -> None:
    item = selection.item
    rows = [option(False, t("forget_no")), option(True, t("forget_yes"))]
    about = [*plain(say("common.forget_sure"), Ink.WARN), *plain(item.shown[:2000])]
    picked = await pick(main, t("key_forget"), rows, preview=lambda _: about)
    if picked and picked.value:
        await main.lanes.run(lambda: main.memory.forget(item))
        main.app.notify(say("common.forgotten"), markup=False)


async def drafts(main: MainScreen, _: Selection) -> None:
    scratch = main.memory.scratch
    kept = await main.lanes.run(scratch.drafts)
    rows = [
        option(name, one_line(Values(*d["values"]).text, 150), d["heading"])
        for name, d in kept.items()
    ]
    keys = {"enter": t("key_edit"), "d": t("key_discard")}
    picked = await pick(
        main, t("key_drafts"), rows, keys, lambda name: plain(kept[name]["values"][0])
    )
    if picked and picked.key == "d":
        await main.lanes.run(lambda: scratch.drop_draft(picked.value))
    elif picked:
        await _reopen(main, picked.value)


async def _reopen(main: MainScreen, name: str) -> None:
    """A draft whose item has gone can still be saved, as a note."""
    kind, _, reference = name.partition(":")
    form = forms.creating(main, reference if kind == "new" else "notes")._replace(name=name)
    with suppress(DshmemError):
        if kind == "edit":
            form = forms.editing(main, await main.lanes.run(lambda: main.memory.item(reference)))
        elif kind == "request":
            form = forms.approving(
                main, (await main.lanes.run(lambda: main.memory.review(reference)))[0]
            )
    await forms.fill_in(main, forms.custom_persona(main) if kind == "persona" else form)
