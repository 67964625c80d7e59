"""Persona, policies, workspace, connection, theme and help."""

import os
from collections import Counter

from dshmem.gate import intent, moves
from dshmem.store.formats.entries import WORKSPACE
from dshmem.store.formats.persona import CUSTOM, PRESETS
from dshmem.store.formats.settings import POLICIES, POLICY_TARGETS
from dshmem.store.items import of_entry
from dshmem.system.projects import Place, locate, preset_key
from dshmem_tui.commands import COMMANDS, Selection, keys_of
from dshmem_tui.flows.common import apply, option, pick, state_of
from dshmem_tui.language import say, t
from dshmem_tui.screens.dialog import InputDialog, TextDialog
from dshmem_tui.screens.main import MainScreen
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.reader import Paragraph, plain
from dshmem_tui.widgets.rows import ListRow


async def persona(main: MainScreen, _: Selection) -> None:
    state = state_of(main)
    now = state.persona

    def row(preset: str) -> ListRow:
        chosen = ("● " if now.enabled else "○ ") if preset == now.preset else "  "
        return ListRow(
            preset,
            preset,
            [
                (chosen, Ink.GOOD),
                (f"{preset:<12}", Ink.STRONG),
                (say(f"persona.{preset}.about"), Ink.MUTED),
            ],
        )

    def preview(preset: str) -> list[Paragraph]:
        text = now._replace(enabled=True, preset=preset).injected(state.settings.language)
        return (
            plain(text)
            if text
            else plain(t("no_custom" if preset == CUSTOM else "no_persona"), Ink.MUTED)
        )

    heading = f"{say('common.persona')} · {say('common.on' if now.enabled else 'common.off')}"
    keys = {
        "enter": t("key_use"),
        "space": t("key_turn_off" if now.enabled else "key_turn_on"),
        "e": t("key_custom"),
    }
    picked = await pick(main, heading, list(map(row, PRESETS)), keys, preview, now.preset)
    if not picked:
        return
    if picked.key == "space":
        await apply(main, intent.set_persona(enabled=not now.enabled), t("saved"))
    elif picked.key == "e" or (picked.value == CUSTOM and not now.custom):
        from dshmem_tui.flows import forms

        await forms.fill_in(main, forms.custom_persona(main))
    else:
        await apply(
            main,
            intent.set_persona(enabled=True, preset=picked.value),
            t("persona_set", preset=picked.value),
        )


async def policies(main: MainScreen, _: Selection) -> None:
    at = None
    while True:
        settings = await main.lanes.run(main.memory.settings)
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
            main, t("key_policies"), rows, {"enter": t("key_change"), "d": t("key_revoke")}, at=at
        )
        if not picked:
            return
        at = picked.value
        rule = None
        if picked.key == "enter":
            choices = [
                option(policy, t(f"policy_{policy}"), t(f"means_{policy}")) for policy in POLICIES
            ]
            if not (chosen := await pick(main, names[at], choices, at=rules[at] or "ask")):
                continue
            rule = chosen.value
        await apply(
            main,
            intent.set_settings({("writePolicies", at) if at else ("writePolicy",): rule}),
            t("saved"),
        )


async def workspace(main: MainScreen, _: Selection) -> None:
    here, entries = main.place, await main.lanes.run(main.memory.entries)
    entries = [entry for entry in entries if entry.layer.scope == WORKSPACE]
    counts = Counter(entry.place.workspace for entry in entries)
    folders = list(dict.fromkeys([here.workspace, *sorted(counts)]))
    missing = await main.lanes.run(
        lambda: {folder for folder in folders if not os.path.isdir(folder)}
    )
    rows = [
        option(f, f, f"{t('folder_gone')} · " * (f in missing) + str(counts[f])) for f in folders
    ]
    rows.append(option(None, t("other_folder")))
    picked = await pick(
        main, t("key_workspace"), rows, {"enter": t("key_switch"), "m": t("key_rehome")}
    )
    if not picked:
        return
    folder = picked.value
    if picked.key == "m":
        if moved := [of_entry(entry) for entry in entries if entry.place.workspace == folder]:
            await apply(main, moves.rehome(moved, here), t("moved"))
    elif folder := folder or await InputDialog(t("other_folder"), "~/code/project").answer(
        main.app
    ):
        # A folder from another machine keeps its name as it was recorded.
        main.place = (
            Place(folder, "", here.preset)
            if folder in missing
            else await main.lanes.run(lambda: locate(folder, here.preset))
        )


async def preset(main: MainScreen, _: Selection) -> None:
    counts = Counter(entry.place.preset for entry in await main.lanes.run(main.memory.entries))
    names = sorted({"", main.place.preset, *counts})
    rows = [
        *(option(name, name or t("shared"), str(counts[name])) for name in names),
        option(None, t("other_preset")),
    ]
    if picked := await pick(main, t("key_preset"), rows, at=main.place.preset):
        name = (
            await InputDialog(t("other_preset")).answer(main.app)
            if picked.value is None
            else picked.value
        )
        if name is not None:
            main.place = main.place._replace(preset=preset_key(name))


async def connect(main: MainScreen, _: Selection) -> None:
    from dshmem.hosts.dsh.install import install

    if main.frame.connected:
        return main.frame.flash(t("demo_only" if main.demo else "connected"))
    rows = [option(True, t("connect_yes")), option(False, t("connect_no"))]
    about = plain(t("connect_about", home=main.memory.home))
    picked = await pick(main, t("key_connect"), rows, preview=lambda _: about)
    if picked and picked.value:
        report = await main.lanes.run(lambda: install(main.memory))
        main.frame.connected = True
        await TextDialog(t("key_connect"), plain("\n\n".join(report))).answer(main.app)
    return None


def theme(main: MainScreen, _: Selection) -> None:
    main.app.theme = "dshmem-light" if main.app.current_theme.dark else "dshmem-dark"


async def help(main: MainScreen, _: Selection) -> None:  # noqa: A001
    remapped, paragraphs = state_of(main).settings.keys, []
    for group in ("review", "browse", "history", "importing", "setup", "navigate"):
        paragraphs += plain(t(f"group_{group}"), Ink.STRONG)
        for command in (command for command in COMMANDS if command.group == group):
            keys = "  ".join(key for key in keys_of(command, remapped) if key.isascii())
            paragraphs.append(
                Paragraph([(f"{keys:<12} ", Ink.ACCENT), (t(f"help_{command.name}"), Ink.PLAIN)])
            )
        paragraphs.append(Paragraph())
    await TextDialog(t("help_help"), paragraphs + plain(t("help_more"), Ink.MUTED)).answer(main.app)
