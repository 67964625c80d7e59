"""The main screen: wires the panes to the store, and keys to flows."""

import asyncio
import time
from collections.abc import Awaitable, Hashable
from importlib import import_module
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.geometry import Size
from textual.message import Message
from textual.screen import Screen

from dshmem import Memory
from dshmem.system.projects import Place
from dshmem_tui import language
from dshmem_tui.commands import BY_NAME, COMMANDS, Selection, keys_of
from dshmem_tui.details import Detail
from dshmem_tui.lanes import Lanes
from dshmem_tui.language import t
from dshmem_tui.panes.approvals import ApprovalsPane
from dshmem_tui.panes.archive import ArchivePane
from dshmem_tui.panes.core import CorePane
from dshmem_tui.panes.detail import DetailPane
from dshmem_tui.panes.frame import Frame
from dshmem_tui.state import State, read_state
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.rows import RowList

IDLE_SECONDS = 3.0
_FRESH_SECONDS = 8.0
_PROGRESS_OVER = 500
_DETAIL_DELAY = 0.04
_FIRST_PAINT_SECONDS = 0.1
_COLUMNS_FROM, _STACKED_FROM, _TINY_BELOW = 96, 34, 22


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(c.keys, f"do('{c.name}')", id=c.name) for c in COMMANDS
    ]

    class Counted(Message):
        def __init__(self, pending: int) -> None:
            super().__init__()
            self.pending = pending

    def __init__(
        self, memory: Memory, lanes: Lanes, place: Place, lang: str | None, demo: bool
    ) -> None:
        super().__init__()
        self.memory, self.lanes, self.place, self.demo = memory, lanes, place, demo
        self.core, self.archive = CorePane(), ArchivePane(memory, lanes)
        self.approvals = ApprovalsPane(memory, lanes)
        self.detail = DetailPane(memory, lanes, self.update_frame)
        self.frame = Frame(demo=demo, read_only=memory.agent_shell)
        self.lists = [self.core.list, self.archive.list, self.approvals.list, self.approvals.audit]
        self.active = self.core.list
        self.state: State | None = None
        self.last_key = -IDLE_SECONDS
        self.opening = False  # a dialog is on its way, and the keys typed now are meant for it
        self._lang = lang
        self._left_on: object = None  # what was showing when a dialog came up
        self._fresh: dict[Hashable, float] = {}
        for rows in self.lists:
            rows.moved, rows.fresh = self._moved, self._fresh

    def compose(self) -> ComposeResult:
        self._fit(self.app.size)
        yield from self.frame.above
        yield Container(self.core, self.archive, self.approvals, id="panes")
        yield self.detail
        yield self.frame.footer

    async def on_mount(self) -> None:
        # Waiting a moment for the state saves painting the panes empty first.
        self.reload()
        await asyncio.wait(self.lanes.tasks, timeout=_FIRST_PAINT_SECONDS)
        self.activate(self.active, by_person=False)
        self.set_interval(20, self._tick)

    def _tick(self) -> None:
        """Ages grow, and an agent that was killed stops waiting without telling anyone."""
        if self.state and self.state.pending:
            self.reload()

    # Following the store

    def reload(self) -> None:
        place, after = self.place, self.state.last_seq if self.state else None
        self.lanes.load("state", lambda: read_state(self.memory, place, after), self._show)

    def _show(self, state: State) -> None:
        before, self.state = self.state, state
        language.use(self._lang or state.settings.language)
        if not before or before.settings.keys != state.settings.keys:
            self._remap(state.settings.keys)
        known = {request.id for request in before.pending} if before else set()
        arrived = [request.id for request in state.pending if request.id not in known]
        card_showing = self.active is self.approvals.list and self.selection.detail.review
        self._mark_fresh([*state.changed, *arrived] if before else [])
        self.approvals.show(state)
        if not before or len(before.pending) != len(state.pending):
            self.post_message(self.Counted(len(state.pending)))
        if arrived and before:
            self.app.bell()
        if arrived and not card_showing and self._idle():
            self.approvals.list.select(arrived[0], by_person=False)
            self.activate(self.approvals.list, by_person=False)
        if not before or not state.same_core(before):
            self.core.show(state)
        if not before or (state.revision, state.place, state.settings) != (
            before.revision,
            before.place,
            before.settings,
        ):
            self.archive.place = state.place
            self.archive.search()
        if (
            not before
            or (state.last_seq, state.settings) != (before.last_seq, before.settings)
            or self.approvals.filter.kind
        ):
            self.approvals.read_log()
        self._moved(self.active, False)

    def _idle(self) -> bool:
        busy = self.archive.box.has_focus or self.has_class("-zoomed") or not self.is_active
        return not busy and time.monotonic() - self.last_key >= IDLE_SECONDS

    def _remap(self, keys: dict[str, str]) -> None:
        self.app.set_keymap(keys)
        if unknown := sorted(keys.keys() - BY_NAME.keys()):
            self.lanes.complain(t("unknown_keys", names=", ".join(unknown)))

    def _mark_fresh(self, keys: list[Hashable]) -> None:
        if keys and not self._fresh:
            self.set_timer(_FRESH_SECONDS, self._fade)
        self._fresh.update(dict.fromkeys(keys, time.monotonic() + _FRESH_SECONDS))

    def _fade(self) -> None:
        for key in [key for key, end in self._fresh.items() if end <= time.monotonic() + 0.1]:
            del self._fresh[key]
        if self._fresh:
            self.set_timer(_FRESH_SECONDS / 4, self._fade)
        for rows in self.lists:
            rows.refresh()

    # Selection and focus

    @property
    def selection(self) -> Selection:
        row = self.active.current
        showing = row and self.detail.row and self.detail.row.key == row.key
        marked = [marked.value for marked in self.active.marks.values()]
        return Selection(
            self.active.id or "",
            row and row.value,
            marked,
            self.detail.detail if showing else Detail(),
        )

    def _moved(self, rows: RowList, by_person: bool) -> None:
        if rows is not self.active:
            return
        if self.archive.box.has_focus and not by_person:
            # While the person types, the results are painted first and the detail a moment later.
            self.set_timer(_DETAIL_DELAY, lambda: self._show_selection(by_person=False))
        else:
            self._show_selection(by_person=by_person)

    def _show_selection(self, *, by_person: bool) -> None:
        if self.state:
            hint = self.frame.card_hint(self.selection, self.state)
            self.detail.follow(self.active.current, self.state, hint, by_person=by_person)
            self.update_frame()

    def update_frame(self) -> None:
        if self.state:
            self.frame.show(self.state, self.selection, typing=self.archive.box.has_focus)

    def activate(self, rows: RowList, *, by_person: bool = True, focus: bool = True) -> None:
        self.active = rows
        for other in self.lists:
            if other.lit != (other is rows):
                other.lit = other is rows
                other.refresh()
        for pane in (self.core, self.archive, self.approvals):
            pane.set_class(pane in rows.ancestors, "-active")
        self.approvals.set_class(rows is self.approvals.audit, "-log")
        if focus:
            self.remove_class("-zoomed")
            self.set_focus(rows, scroll_visible=False)
        self._moved(rows, by_person)

    def on_descendant_focus(self) -> None:
        rows = self.archive.list if self.focused is self.archive.box else self.focused
        if isinstance(rows, RowList) and rows is not self.active:
            self.activate(rows, focus=False)
        self.update_frame()

    def on_row_list_chosen(self) -> None:
        self.action_do("zoom")

    def on_resize(self, event: events.Resize) -> None:
        self._fit(event.size)

    def _fit(self, size: Size) -> None:
        width, height = size
        layout = (
            "-columns"
            if width >= _COLUMNS_FROM
            else "-stacked"
            if height >= _STACKED_FROM
            else "-tabs"
        )
        self.update_classes({name: name == layout for name in ("-columns", "-stacked", "-tabs")})
        self.set_class(height < _TINY_BELOW, "-tiny")

    def on_screen_suspend(self) -> None:
        self.opening, self._left_on = False, self._showing()

    def on_screen_resume(self) -> None:
        if self.detail.hint and self._left_on != self._showing():
            self.detail.unsettle()

    def _showing(self) -> object:
        review = self.detail.detail.review
        return self.detail.row and self.detail.row.key, review and review.seal

    def report_progress(self, done: int, total: int) -> None:
        """Called from other threads."""
        text = f"{t('loading')} {100 * done // total}%" if done < total > _PROGRESS_OVER else ""
        if text != self.frame.progress:
            self.frame.progress = text
            self.post_message(events.Callback(self.frame.redraw))

    # Commands

    def key_of(self, name: str) -> str:
        return keys_of(BY_NAME[name], self.state.settings.keys if self.state else {})[0]

    def do_from_palette(self, name: str) -> None:
        """Only if the selection is still the one for which the palette was opened."""
        if self._left_on == self._showing():
            self.action_do(name)
        else:
            self.frame.flash(t("too_soon"), Ink.WARN)

    def action_do(self, name: str) -> None:
        command, selection = BY_NAME[name], self.selection
        if self.opening or not self.state:
            return
        on_card = command.decides or (selection.pane == "requests" and command.group == "browse")
        showing = (
            self.detail.row is not None and bool(selection.detail.title) and self.detail.settled
        )
        if not command.applies(selection):
            self.frame.flash(t(f"needs_{name}"), Ink.WARN)
        elif on_card and not showing:
            self.frame.flash(t("too_soon"), Ink.WARN)
        else:
            flow = getattr(import_module(f"dshmem_tui.flows.{command.group}"), name)
            if (running := flow(self, selection)) is not None:
                self.opening = command.opens
                self.lanes.start(self._run(running))

    async def _run(self, flow: Awaitable[object]) -> None:
        try:
            await flow
        finally:
            self.opening = False
            self.reload()
