"""The lines around the panes: status, tabs, notice and footer."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.content import Content
from textual.timer import Timer
from textual.widgets import Static

from dshmem.domain.place import project_name
from dshmem.domain.text import visible
from dshmem_tui.keymap import Action, Keymap
from dshmem_tui.language import cause, t
from dshmem_tui.selection import PaneName, Selection, Subject, UnreviewedWrite
from dshmem_tui.state import State
from dshmem_tui.widgets.bar import Bar, Label, key_label
from dshmem_tui.widgets.painted import Ink, StyledText

_FLASH_SECONDS = 4
_TAB_NAMES = {
    PaneName.CORE: "pane_core",
    PaneName.ARCHIVE: "pane_archive",
    PaneName.REQUESTS: "pane_requests",
    PaneName.AUDIT: "pane_audit",
}
_DECISIONS = (Action.APPROVE, Action.REJECT)


class FrameContent(NamedTuple):
    state: State
    keymap: Keymap
    selection: Selection
    offered: Sequence[Action]  # for the footer
    typing: bool


def _meaning(action: Action, subject: Subject | None) -> str:
    if action in _DECISIONS and isinstance(subject, UnreviewedWrite):
        return t(f"key_{action}_saved")
    return t(f"key_{action}")


def card_hint(selection: Selection, keymap: Keymap) -> str:
    if not selection.is_decidable():
        return ""
    keys = [f"{keymap.key(action)} {_meaning(action, selection.subject)}" for action in _DECISIONS]
    return "▶ " + " · ".join(keys)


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
        self._shown: FrameContent | None = None
        self._notice = ""

    def flash(self, text: str, ink: Ink = Ink.GOOD) -> None:
        """A passing remark in the footer, where it covers no card."""
        self._flash = (f" {text}", ink)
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
            self.show(self._shown)

    def show(self, content: FrameContent) -> None:
        self._shown = content
        self._show_status(content.state)
        self._show_notice(content)
        self._show_tabs(content.selection.pane)
        self._show_footer(content)

    def _show_tabs(self, active: PaneName) -> None:
        tabs = []
        for number, pane in enumerate(PaneName, 1):
            ink = Ink.WARN if pane is active else Ink.MUTED
            tabs.append(Label([(f" {number} {t(_TAB_NAMES[pane])}", ink)], Action(pane).link))
        self.tabs.show(tabs)

    def _show_footer(self, content: FrameContent) -> None:
        selection = content.selection

        def label(action: Action) -> Label:
            meaning = _meaning(action, selection.subject)
            if selection.marked and action in (*_DECISIONS, Action.DELETE):
                meaning += f" {len(selection.marked)}"
            return key_label(content.keymap.key(action), meaning, action.link)

        if self._flash:
            self.footer.show([Label([self._flash])])
        elif content.typing:
            to_list = key_label("enter", t("key_to_list"), Action.ARCHIVE.link)
            self.footer.show([key_label("↑↓", t("key_select"), ""), to_list])
        else:
            self.footer.show(list(map(label, content.offered)), label(Action.HELP))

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
                Action.REQUESTS.link,
            ),
            Label(
                [(f" {t('policy')} ", Ink.MUTED), (f"{policy}{rules} ", Ink.STRONG)],
                Action.POLICIES.link,
            ),
            Label([(f" {self.progress}" if self.progress else "", Ink.WARN)]),
            Label([(f" {where} ", Ink.ACCENT)], Action.WORKSPACE.link),
        ]
        name = Label([(f"dshmem · {t('demo')} " if self._demo else "dshmem ", Ink.MUTED)])
        self.status.show(labels, name if self.status.size.width >= 70 else None)

    def _show_notice(self, content: FrameContent) -> None:
        notice = ""
        if content.state.problems:
            notice = cause(content.state.problems[0].error)
        elif self._read_only:
            notice = t("read_only")
        elif not self.connected:
            notice = t("not_connected", key=content.keymap.key(Action.CONNECT))
        if notice != self._notice:
            self._notice = notice
            self.notice.update(Content(visible(notice)))
            self.notice.display = bool(notice)
