"""The lines around the panes: status, tabs, notice and footer."""

import asyncio
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from textual.content import Content
from textual.widgets import Static

from dshmem.domain.kinds import Target
from dshmem.domain.place import project_name
from dshmem.domain.syncing import SyncStatus
from dshmem.domain.text import visible
from dshmem.errors import Code
from dshmem.memory import MODEL_MEGABYTES
from dshmem_tui.keymap import Action, Keymap
from dshmem_tui.language import cause, clock_or_date, say, t
from dshmem_tui.selection import PaneName, Selection, UnreviewedWrite
from dshmem_tui.state import State
from dshmem_tui.widgets.bar import Bar, Label, key_label
from dshmem_tui.widgets.painted import Ink, StyledText

_FLASH_SECONDS = 4
_LINGER_SECONDS = 0.05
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
    remark: str  # the active pane's subtitle, which as a tab it has no border to show


class _Flash(NamedTuple):
    text: StyledText
    then: Action | None  # a key that it offers


def _meaning(action: Action, selection: Selection) -> str:
    saved = action in _DECISIONS and isinstance(selection.subject, UnreviewedWrite)
    meaning = t(f"key_{action}_saved" if saved else f"key_{action}")
    if selection.marked and action in (*_DECISIONS, Action.DELETE):
        meaning += f" {len(selection.marked)}"
    return meaning


def _sync_state(status: SyncStatus | None, *, syncing: bool, wide: bool) -> StyledText:
    if syncing:
        return f" {say('sync.syncing')} ", Ink.WARN
    if status is None:
        return "", Ink.MUTED
    when = clock_or_date(status.synced)
    text = say("sync.synced_at", when=when) if status.synced else say("sync.never")
    if status.unsent:
        unsent = say("sync.unsent", count=status.unsent)
        return f" {text} · {unsent} " if wide else f" {unsent} ", Ink.WARN
    return f" {text} " if wide else "", Ink.MUTED


def card_hint(selection: Selection, keymap: Keymap) -> str:
    if selection.is_recall():
        return f"{keymap.key(Action.NOT_RELEVANT)} {t('key_not_relevant')}"
    if not selection.is_decidable():
        return ""
    actions = [*_DECISIONS, *[Action.SWAP] * selection.has_replaceable()]
    keys = [f"{keymap.key(action)} {_meaning(action, selection)}" for action in actions]
    return "▶ " + " · ".join(keys)


def _full_layer(target: Target, keymap: Keymap) -> str:
    return say("tidy.layer_full", where=say(f"common.{target}"), key=keymap.key(Action.TIDY))


class Frame:
    def __init__(self, *, demo: bool, read_only: bool, offer_seen: Callable[[], object]) -> None:
        self.status, self.tabs, self.footer = Bar(id="status"), Bar(id="tabs"), Bar(id="footer")
        self.message = Bar(id="message")
        self.notice = Static(id="notice")
        self.above = (self.status, self.notice, self.tabs)
        self.below = (self.message, self.footer)
        self.connected = True
        self.model_offered = False
        self.may_have_moved = False
        self.findings = 0
        self.syncing = False
        self.progress = ""
        self._offer_seen: Callable[[], object] | None = offer_seen
        self._unavailable = ""
        self._demo, self._read_only = demo, read_only
        self._flash: _Flash | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._shown: FrameContent | None = None
        self._notice = ""

    def height(self, width: int) -> int:
        """The status, the tabs or the message, the footer, and the notice."""
        return 3 + min(3, -(-cell_len(self._notice) // max(1, width - 2)))

    def flash(self, text: str, ink: Ink, then: Action | None) -> None:
        """A passing remark, which covers neither the card nor the keys."""
        self._flash = _Flash((f" {text}", ink), then)
        self._end_flash_in(_FLASH_SECONDS)
        self.redraw()

    def fade_flash(self) -> None:
        """For a key. It lingers a moment, so that the line does not blink between two remarks."""
        if self._flash:
            self._end_flash_in(_LINGER_SECONDS)

    def _end_flash_in(self, seconds: float) -> None:
        def end() -> None:
            self._flash = None
            self.redraw()

        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, end)

    def redraw(self) -> None:
        if self._shown:
            self.show(self._shown)

    def show(self, content: FrameContent) -> None:
        self._shown = content
        self._show_status(content.state)
        self._show_notice(content)
        self._show_message(content)
        self._show_footer(content)

    def _show_message(self, content: FrameContent) -> None:
        if flash := self._flash:
            offer = None
            if flash.then:
                offer = key_label(
                    content.keymap.key(flash.then), t(f"key_{flash.then}"), flash.then.link
                )
            self.message.show([Label([flash.text])], offer)
            self.tabs.show([Label([flash.text])], offer)
        else:
            self.message.show([])
            self._show_tabs(content)

    def _show_tabs(self, content: FrameContent) -> None:
        tabs = []
        for number, pane in enumerate(PaneName, 1):
            active = pane is content.selection.pane
            # With no room for all the names and the remark, the others keep their numbers.
            named = active or not content.remark or self.tabs.app.size.width >= 64
            name = f" {t(_TAB_NAMES[pane])}" if named else ""
            spans = [(f" {number}{name}", Ink.HEADING if active else Ink.MUTED)]
            tabs.append(Label(spans, Action(pane).link))
        self.tabs.show(tabs, Label([(f" {content.remark} " if content.remark else "", Ink.MUTED)]))

    def _show_footer(self, content: FrameContent) -> None:
        selection = content.selection

        def label(action: Action) -> Label:
            return key_label(content.keymap.key(action), _meaning(action, selection), action.link)

        if content.typing:
            to_list = key_label("enter", t("key_to_list"), Action(selection.pane).link)
            self.footer.show([key_label("↑↓", t("key_select"), ""), to_list])
        else:
            self.footer.show(list(map(label, content.offered)), label(Action.HELP))

    def _show_status(self, state: State) -> None:
        settings, count, unreviewed = state.settings, len(state.pending), len(state.unreviewed)
        wide = self.status.app.size.width >= 56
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
                [
                    (
                        f" {t('unreviewed_count', count=unreviewed)} "
                        if unreviewed and wide
                        else "",
                        Ink.MUTED,
                    )
                ]
            ),
            Label(
                [(f" {t('policy')} ", Ink.MUTED), (f"{policy}{rules} ", Ink.STRONG)],
                Action.POLICIES.link,
            ),
            Label([_sync_state(state.sync, syncing=self.syncing, wide=wide)], Action.SYNC.link),
            Label([(f" {self.progress}" if self.progress else "", Ink.WARN)]),
            Label([(f" {where} ", Ink.ACCENT)], Action.WORKSPACE.link),
        ]
        if self.findings:
            findings = f" {say('tidy.count', count=self.findings)} "
            labels.insert(
                len(labels) - (not wide), Label([(findings, Ink.MUTED)], Action.TIDY.link)
            )
        name = Label([(f"dshmem · {t('demo')} " if self._demo else "dshmem ", Ink.MUTED)])
        self.status.show(labels, name if self.status.app.size.width >= 76 else None)

    def _show_notice(self, content: FrameContent) -> None:
        notice = ""
        if content.state.problems:
            notice = cause(content.state.problems[0].error)
        elif self._read_only:
            notice = t("read_only")
        elif not self.connected:
            notice = t("not_connected", key=content.keymap.key(Action.CONNECT))
        warns = bool(notice)
        review = content.selection.detail.review
        if review and review.error and review.error.code == Code.BUDGET_EXCEEDED:
            notice = notice or _full_layer(review.request.target, content.keymap)
        if content.selection.pane is not PaneName.REQUESTS:  # these can wait for the queue
            notice = " ".join(filter(None, [notice, self._suggestion(content)]))
        self._set_notice(self._unavailable or notice, warns=warns or bool(self._unavailable))

    def show_unavailable(self, why: str) -> None:
        """Also before there has been anything else to show. With no reason, it is over."""
        self._unavailable = why
        if why:
            self._set_notice(why, warns=True)

    def _set_notice(self, notice: str, *, warns: bool) -> None:
        if notice != self._notice:
            self._notice = notice
            self.notice.update(Content(visible(notice)))
            self.notice.display = bool(notice)
            self.notice.set_class(not warns, "-quiet")

    def _suggestion(self, content: FrameContent) -> str:
        keymap = content.keymap
        if content.selection.pane is PaneName.CORE:
            for target, usage in content.state.usages.items():
                if usage.is_nearly_full:
                    return _full_layer(target, keymap)
        if self.may_have_moved:
            return t("may_have_moved", key=keymap.key(Action.WORKSPACE))
        if not self.model_offered:
            return ""
        if self._offer_seen:
            self._offer_seen()
            self._offer_seen = None
        return t("model_offer", key=keymap.key(Action.FETCH_MODEL), size=MODEL_MEGABYTES)
