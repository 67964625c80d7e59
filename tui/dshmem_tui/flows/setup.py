"""Persona, policies, workspace, connection, theme and help."""

import os
from collections import Counter

from dshmem.domain import intent, moves
from dshmem.domain.items import OtherProject
from dshmem.domain.place import Place, preset_key
from dshmem.domain.records import Preset
from dshmem.domain.settings import POLICY_TARGETS, Policy
from dshmem.system.identity import same_project
from dshmem.system.projects import locate, locate_recorded
from dshmem_tui.context import Context
from dshmem_tui.dialogs.dialog import InputDialog, TextDialog
from dshmem_tui.dialogs.picker import Question
from dshmem_tui.flows import forms
from dshmem_tui.flows.common import apply, option, pick
from dshmem_tui.keymap import HelpGroup
from dshmem_tui.language import say, t
from dshmem_tui.selection import Selection
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.reader import Paragraph, plain
from dshmem_tui.widgets.rows import ListRow


async def choose_persona(context: Context, _: Selection) -> None:
    state = context.state
    now = state.persona

    def row(preset: Preset) -> ListRow[Preset]:
        chosen = "  "
        if preset == now.preset:
            chosen = "● " if now.enabled else "○ "
        return ListRow(
            preset,
            preset,
            [
                (chosen, Ink.GOOD),
                (f"{preset:<12}", Ink.STRONG),
                (say(f"persona.{preset}.about"), Ink.MUTED),
            ],
        )

    def preview(preset: Preset) -> list[Paragraph]:
        text = now._replace(enabled=True, preset=preset).injected(state.settings.language)
        return (
            plain(text)
            if text
            else plain(t("no_custom" if preset is Preset.CUSTOM else "no_persona"), Ink.MUTED)
        )

    heading = f"{say('common.persona')} · {say('common.on' if now.enabled else 'common.off')}"
    keys = {
        "enter": t("key_use"),
        "space": t("key_turn_off" if now.enabled else "key_turn_on"),
        "e": t("key_custom"),
    }
    picked = await pick(context, heading, list(map(row, Preset)), keys, preview, now.preset)
    if not picked:
        return
    if picked.key == "space":
        await apply(context, intent.set_persona(enabled=not now.enabled), t("saved"))
    elif picked.key == "e" or (picked.value is Preset.CUSTOM and not now.custom):
        await forms.fill_in(context, forms.custom_persona(context))
    else:
        await apply(
            context,
            intent.set_persona(enabled=True, preset=picked.value),
            t("persona_set", preset=picked.value),
        )


async def edit_policies(context: Context, _: Selection) -> None:
    at: str | None = None
    while True:
        settings = await context.lanes.read(context.memory.settings)
        rules: dict[str, str | None] = {
            "": settings.write_policy,
            **dict.fromkeys(POLICY_TARGETS),
            **settings.write_policies,
        }
        names = {
            key: say(f"common.{key}") if key in POLICY_TARGETS else key or t("default_policy")
            for key in rules
        }
        rows = [
            ListRow(
                key,
                key,
                [(names[key], Ink.PLAIN)],
                [(t(f"policy_{rule}"), Ink.WARN) if rule else (t("as_default"), Ink.MUTED)],
            )
            for key, rule in rules.items()
        ]
        picked = await pick(
            context,
            t("key_policies"),
            rows,
            {"enter": t("key_change"), "d": t("key_revoke")},
            at=at,
        )
        if not picked:
            return
        at = picked.value
        rule = None
        if picked.key == "enter":
            choices = [
                option(policy, t(f"policy_{policy}"), t(f"means_{policy}")) for policy in Policy
            ]
            if not (chosen := await pick(context, names[at], choices, at=rules[at] or Policy.ASK)):
                continue
            rule = chosen.value
        await apply(
            context,
            intent.set_settings({("writePolicies", at) if at else ("writePolicy",): rule}),
            t("saved"),
        )


async def switch_workspace(context: Context, _: Selection) -> None:
    here = context.view.place

    def read_rows() -> list[ListRow[OtherProject | None]]:
        return list(map(_project_row, context.memory.other_projects(here)))

    rows = await context.lanes.read(read_rows)
    context.view.suggest_moved(False)
    rows.append(ListRow(None, None, [(t("other_folder"), Ink.PLAIN)]))
    keys = {"enter": t("key_switch"), "m": t("key_rehome")}
    if not (picked := await pick(context, f"{t('key_workspace')} · {here.name}", rows, keys)):
        return
    project = picked.value
    if picked.key == "m":
        if project:
            await apply(context, moves.adopt([project], here), t("moved"))
    elif project:
        context.view.place = await context.lanes.read(lambda: _place_of(project, here.preset))
    elif folder := await InputDialog(t("other_folder"), "~/code/project").answer(context.app):
        context.view.place = await context.lanes.read(lambda: locate(folder, here.preset))


def _project_row(project: OtherProject) -> ListRow[OtherProject | None]:
    remarks = [
        say("common.maybe_this_project") if project.maybe_this_one else "",
        "" if os.path.isdir(project.workspace) else t("folder_gone"),
        str(len(project.entries) + len(project.notes)),
    ]
    name = [(project.workspace or project.origin, Ink.PLAIN)]
    remark = [(" " + " · ".join(filter(None, remarks)), Ink.MUTED)]
    return ListRow((project.workspace, project.origin), project, name, remark)


def _place_of(project: OtherProject, preset: str) -> Place:
    """As it was recorded, if its folder is on another machine or now holds something else."""
    recorded = project.entries[0].place if project.entries else project.notes[0].place
    located = locate_recorded(project.workspace, preset)
    return located if same_project(recorded, located) else recorded.with_preset(preset)


async def switch_preset(context: Context, _: Selection) -> None:
    counts = Counter(
        entry.place.preset for entry in await context.lanes.read(context.memory.entries)
    )
    names = sorted({"", context.view.place.preset, *counts})
    rows: list[ListRow[str | None]] = [
        option(name, name or t("shared"), str(counts[name])) for name in names
    ]
    rows.append(option(None, t("other_preset")))
    if picked := await pick(context, t("key_preset"), rows, at=context.view.place.preset):
        name = (
            await InputDialog(t("other_preset")).answer(context.app)
            if picked.value is None
            else picked.value
        )
        if name is not None:
            context.view.place = context.view.place.with_preset(preset_key(name))


async def connect(context: Context, _: Selection) -> None:
    from dshmem.hosts.dsh.install import install

    if context.view.connected:
        return context.view.flash(t("demo_only" if context.view.demo else "connected"))
    rows = [option(True, t("connect_yes")), option(False, t("connect_no"))]
    about = plain(t("connect_about", home=context.memory.home))
    if await Question(t("key_connect"), about, rows).answer(context.app):
        report = await context.lanes.write(lambda: install(context.memory))
        context.view.show_connected(True)
        await TextDialog(t("key_connect"), plain("\n\n".join(report))).answer(context.app)
    return None


def toggle_theme(context: Context, _: Selection) -> None:
    context.app.theme = "dshmem-light" if context.app.current_theme.dark else "dshmem-dark"


async def show_help(context: Context, _: Selection) -> None:
    paragraphs = []
    for group in HelpGroup:
        paragraphs += plain(t(f"group_{group}"), Ink.STRONG)
        for action in context.keymap.actions_in(group):
            keys = "  ".join(key for key in context.keymap.keys(action) if key.isascii())
            paragraphs.append(
                Paragraph([(f"{keys:<12} ", Ink.ACCENT), (t(f"help_{action}"), Ink.PLAIN)])
            )
        paragraphs.append(Paragraph())
    paragraphs += plain(t("help_more"), Ink.MUTED)
    await TextDialog(t("help_help"), paragraphs).answer(context.app)
