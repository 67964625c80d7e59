"""The lines around the panes: status, tabs, notice and footer."""

from textual.content import Content
from textual.timer import Timer
from textual.widgets import Static

from dshmem.domain.text import visible
from dshmem.gate.requests import Request
from dshmem.system.projects import project_name
from dshmem_tui.commands import BY_NAME, COMMANDS, Command, Selection, keys_of
from dshmem_tui.language import cause, t
from dshmem_tui.state import State
from dshmem_tui.widgets.bar import Bar, Label, key_label
from dshmem_tui.widgets.painted import Ink, StyledText

_FLASH_SECONDS = 4
_TABS = {
    "core": "pane_core",
    "archive": "pane_archive",
    "requests": "pane_approvals",
    "audit": "pane_audit",
}


def _meaning(command: Command, selection: Selection) -> str:
    reviewing = selection.pane == "requests" and not selection.holds(Request)
    meaning = t(
        f"key_{command.name}" + "_saved" * (reviewing and command.name in ("approve", "reject"))
    )
    return meaning + (
        f" {len(selection.marked)}"
        if selection.marked and command.name in ("approve", "reject", "delete")
        else ""
    )


class Frame:
    def __init__(self, *, demo: bool, read_only: bool) -> None:
        self.status, self.tabs, self.footer = Bar(id="status"), Bar(id="tabs"), Bar(id="footer")
        self.notice = Static(id="notice")
        self.above = (self.status, self.notice, self.tabs)
        self.connected = True
        self.progress = ""
        self._demo, self._read_only = demo, read_only
        self._flash: StyledText | None = None
        self._timer: Timer | None = None
        self._shown: tuple[State, Selection, bool] | None = None
        self._notice = ""

    def flash(self, text: str, style: Ink = Ink.GOOD) -> None:
        """A passing remark in the footer, where it covers no card."""
        self._flash = (f" {text}", style)
        if self._timer:
            self._timer.stop()
        self._timer = self.footer.set_timer(_FLASH_SECONDS, self.end_flash)
        self.redraw()

    def end_flash(self) -> None:
        if self._flash:
            self._flash = None
            self.redraw()

    def redraw(self) -> None:
        if self._shown:
            self.show(*self._shown[:2], typing=self._shown[2])

    def card_hint(self, selection: Selection, state: State) -> str:
        commands = [BY_NAME[name] for name in ("approve", "reject")]
        keys = (
            f"{keys_of(c, state.settings.keys)[0]} {_meaning(c, selection._replace(marked=[]))}"
            for c in commands
        )
        return "▶ " + " · ".join(keys) if commands[0].applies(selection) else ""

    def show(self, state: State, selection: Selection, *, typing: bool) -> None:
        self._shown = (state, selection, typing)
        self._show_status(state)
        self._show_notice(state)
        tabs = enumerate(_TABS.items(), 1)
        self.tabs.show(
            [
                Label(
                    [(f" {n} {t(name)}", Ink.WARN if pane == selection.pane else Ink.MUTED)],
                    f"do('{pane}')",
                )
                for n, (pane, name) in tabs
            ]
        )

        def label(command: Command) -> Label:
            key = keys_of(command, state.settings.keys)[0]
            return key_label(key, _meaning(command, selection), f"do('{command.name}')")

        labels = [label(c) for c in COMMANDS if c.footer and c.applies(selection)]
        if typing:
            labels = [
                key_label("↑↓", t("key_select"), ""),
                key_label("enter", t("key_to_list"), "do('archive')"),
            ]
        if self._flash:
            self.footer.show([Label([self._flash])])
        else:
            self.footer.show(labels, None if typing else label(BY_NAME["help"]))

    def _show_status(self, state: State) -> None:
        settings, count = state.settings, len(state.pending)
        policy = t(f"policy_{settings.write_policy}") if settings.enabled else t("disabled")
        rules = f" +{len(settings.write_policies)}" if settings.write_policies else ""
        where = project_name(state.place.workspace) + (
            f" @{state.place.preset}" if state.place.preset else ""
        )
        labels = [
            Label(
                [(f" {t('pending', count=count)} ", Ink.BADGE if count else Ink.MUTED)],
                "do('requests')",
            ),
            Label(
                [(f" {t('policy')} ", Ink.MUTED), (f"{policy}{rules} ", Ink.STRONG)],
                "do('policies')",
            ),
            Label([(f" {self.progress}" if self.progress else "", Ink.WARN)]),
            Label([(f" {where} ", Ink.ACCENT)], "do('workspace')"),
        ]
        name = Label([("dshmem" + f" · {t('demo')}" * self._demo + " ", Ink.MUTED)])
        self.status.show(labels, name if self.status.size.width >= 70 else None)

    def _show_notice(self, state: State) -> None:
        key = keys_of(BY_NAME["connect"], state.settings.keys)[0]
        notices = [cause(problem.error) for problem in state.problems[:1]]
        notices += [t("read_only")] * self._read_only + [t("not_connected", key=key)] * (
            not self.connected
        )
        notice = notices[0] if notices else ""
        if notice != self._notice:
            self._notice = notice
            self.notice.update(Content(visible(notice)))
            self.notice.display = bool(notice)
