"""The main screen: wires the panes to the store, and keys to flows."""

import asyncio
import time
from collections.abc import Awaitable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.screen import Screen

from dshmem import Memory
from dshmem.domain.audit import AuditFilter, AuditView
from dshmem.domain.place import Place
from dshmem.domain.stories import Happening
from dshmem.errors import StoreMissingError
from dshmem.system.shell import agent_shell_marker
from dshmem_tui import language
from dshmem_tui.commands import BY_NAME, COMMANDS, keymap_with
from dshmem_tui.context import Context
from dshmem_tui.keymap import Action
from dshmem_tui.lanes import Lane, Lanes
from dshmem_tui.language import t
from dshmem_tui.layout import layout_classes, lines_kept_for_panes
from dshmem_tui.panes.archive import ArchivePane
from dshmem_tui.panes.core import CorePane
from dshmem_tui.panes.detail import DetailPane
from dshmem_tui.panes.frame import Frame, FrameContent, card_hint
from dshmem_tui.panes.log import LogPane
from dshmem_tui.panes.next_card import Foreseen, NextCard
from dshmem_tui.panes.requests import RequestsPane
from dshmem_tui.screens.view import MainView
from dshmem_tui.selection import Detail, PaneName, Selection, Subject
from dshmem_tui.state import State, read_state
from dshmem_tui.stories import recall_line
from dshmem_tui.widgets.fresh_marks import FreshMarks
from dshmem_tui.widgets.held_frame import HeldFrame
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.pane import Covered, Pane
from dshmem_tui.widgets.rows import RowList
from dshmem_tui.widgets.search_box import SearchBox

IDLE_SECONDS = 3.0
_DETAIL_DELAY = 0.04
_FIRST_PAINT_SECONDS = 0.1


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""
    BLANK = True  # its children fill it
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(command.keys, command.name.link, id=command.name) for command in COMMANDS
    ]

    class PendingCountChanged(Message):
        def __init__(self, pending: int) -> None:
            super().__init__()
            self.pending = pending

    def __init__(
        self, memory: Memory, lanes: Lanes, place: Place, lang: str | None, demo: bool
    ) -> None:
        super().__init__()
        self.memory, self.lanes, self.view = memory, lanes, MainView(self, place, demo=demo)
        self.core, self.archive = CorePane(), ArchivePane(memory, lanes)
        self.audit = LogPane(memory, lanes)
        self.requests = RequestsPane(self.audit)
        self.detail = DetailPane(memory, lanes, self._detail_arrived)
        self.frame = Frame(
            demo=demo, read_only=bool(agent_shell_marker()), offer_seen=self._record_offer
        )
        self.lists = {
            PaneName.CORE: self.core.list,
            PaneName.ARCHIVE: self.archive.list,
            PaneName.REQUESTS: self.requests.list,
            PaneName.AUDIT: self.audit.list,
        }
        self.keymap = keymap_with({})
        self.active = self.core.list
        self.state: State | None = None
        self.last_key = -IDLE_SECONDS
        self.opening = False  # a dialog is on its way, and the keys typed now are meant for it
        self._lang = lang
        self._arriving = False
        self._left_on: object = None  # what was showing when a dialog came up
        self._fresh = FreshMarks(self, list(self.lists.values()))
        self._next_card = NextCard(memory, lanes)
        self._foreseen: Foreseen | None = None
        self._held_frame = HeldFrame(self)
        for rows in self.lists.values():
            rows.moved = self._moved

    def compose(self) -> ComposeResult:
        self.update_classes(layout_classes(self.app.size))
        yield from self.frame.above
        yield Covered(self.core, self.archive, self.requests, id="panes")
        yield self.detail
        yield from self.frame.below

    async def on_mount(self) -> None:
        # Waiting a moment for the state saves painting the panes empty first.
        self.reload()
        await asyncio.wait(self.lanes.tasks, timeout=_FIRST_PAINT_SECONDS)
        self.activate(self.active, by_person=False)
        self.set_interval(20, self._tick)

    def _record_offer(self) -> None:
        self.lanes.start(self.lanes.write(self.memory.record_model_offer))

    def _tick(self) -> None:
        """Ages grow, and an agent that was killed stops waiting without telling anyone."""
        if self.state and (self.state.pending or self.state.unreviewed):
            self.requests.show(self.state)
            self.reload()

    # Following the store

    def reload(self) -> None:
        place, after = self.view.place, self.state.last_seq if self.state else None

        def read() -> State | StoreMissingError:
            try:
                with self.memory.at_one_glance():
                    return read_state(self.memory, place, after)
            except StoreMissingError as error:
                return error

        self.lanes.load(Lane.STATE, read, self._show)

    def _show(self, state: State | StoreMissingError) -> None:
        if isinstance(state, StoreMissingError):
            self.frame.show_unavailable(language.cause(state))
            return
        self.frame.show_unavailable("")
        before, self.state = self.state, state
        language.use(self._lang or state.settings.language)
        if not before or before.settings.keys != state.settings.keys:
            self._remap(state.settings.keys)
        known = {request.id for request in before.pending} if before else set()
        arrived = [request.id for request in state.pending if request.id not in known]
        self._arriving = bool(before and arrived)
        card_showing = self.active is self.requests.list and self.selection.detail.review
        self._fresh.mark([*state.changed, *arrived] if before else [])
        if not before or not state.same_queue(before):
            self.requests.show(state)
        if not before or len(before.pending) != len(state.pending):
            self.post_message(self.PendingCountChanged(len(state.pending)))
        if arrived and before:
            self.app.bell()
        if arrived and not card_showing and self._idle():
            self.requests.list.select(arrived[0], by_person=False)
            self.activate(self.requests.list, by_person=False)
        elif state.recall and state.recall.row.seq in state.changed:
            self._announce_recall(state.recall, bring_up=not card_showing and self._idle())
        if not before or not state.same_core(before):
            self.core.show(state)
        self.archive.place = state.place
        self._moved(self.active, False)
        self._arriving = False
        if not before or not state.same_archive(before):
            self.archive.search()
        lists_reads = self.audit.filter.kind is not AuditView.WRITES
        if not before or not state.same_log(before) or lists_reads:
            self.audit.read_newest()

    def drop_request(self, request_id: str) -> None:
        """It has been decided, and the next card need not wait for all else to be read again."""
        if self.state:
            self.lanes.drop_loads(Lane.STATE)
            self._foreseen = self._next_card.after(request_id, self.state)
            self._show(self.state.without(request_id))
            self._foreseen = None

    def add_meaning(self) -> None:
        """The model has loaded, or has read more of the store."""
        self.archive.add_meaning()
        if self.detail.detail.awaits_meaning:
            self.detail.read_again()
            self.show_selection(by_person=False)

    def _announce_recall(self, recall: Happening, *, bring_up: bool) -> None:
        if bring_up and self.audit.filter == AuditFilter():
            self.audit.reveal(recall.row.seq)
            self.activate(self.audit.list, by_person=False)
        else:
            self.view.flash(recall_line(recall), Ink.ACCENT, Action.NOT_RELEVANT)

    @property
    def _typing(self) -> bool:
        return isinstance(self.focused, SearchBox)

    def _idle(self) -> bool:
        busy = self._typing or self.detail.zoomed or not self.is_active
        return not busy and time.monotonic() - self.last_key >= IDLE_SECONDS

    def _remap(self, keys: dict[str, str]) -> None:
        self.keymap = keymap_with(keys)
        self.app.set_keymap(keys)
        if unknown := sorted(keys.keys() - BY_NAME.keys()):
            self.lanes.complain(t("unknown_keys", names=", ".join(unknown)))

    # Selection and focus

    @property
    def selection(self) -> Selection:
        pane = next(pane for pane, rows in self.lists.items() if rows is self.active)
        row, shown = self.active.current, self.detail.row
        marked = [marked.value for marked in self.active.marks.values()]
        detail = self.detail.detail if row and shown and shown.key == row.key else Detail()
        return Selection(pane, row.value if row else None, marked, detail)

    def _moved(self, rows: RowList[Subject], by_person: bool) -> None:
        if rows is not self.active:
            return
        if not by_person and (self.focused is self.archive.box or self._arriving):
            # Search results, or a new request's row, are painted first, and the detail just after.
            self.set_timer(_DETAIL_DELAY, lambda: self.show_selection(by_person=False))
        else:
            self.show_selection(by_person=by_person)

    def show_selection(self, *, by_person: bool) -> None:
        if self.state:
            selection = self.selection

            def hint(detail: Detail) -> str:
                return card_hint(selection._replace(detail=detail), self.keymap)

            self.detail.follow(
                self.active.current, self.state, hint, by_person=by_person, foreseen=self._foreseen
            )
            self.update_frame()

    def _detail_arrived(self) -> None:
        self.fit_detail()
        self._held_frame.release()
        self._next_card.cancel()
        review, following = self.detail.detail.review, self.requests.following
        if self.state and review and following:
            self._next_card.prepare(self.state, review.request, following)

    def fit_detail(self) -> None:
        self.update_frame()
        size = self.app.size
        searched = self.active is self.archive.list
        kept = lines_kept_for_panes(size, None if searched else self.active.total)
        self.detail.fit(size.height - self.frame.height(size.width) - kept)

    def update_frame(self) -> None:
        if self.state:
            selection, pane = self.selection, self.active.parent
            remark = pane.subtitle if isinstance(pane, Pane) else ""
            offered = [one.name for one in COMMANDS if one.footer and one.applies(selection)]
            self.frame.show(
                FrameContent(self.state, self.keymap, selection, offered, self._typing, remark)
            )

    def activate(
        self, rows: RowList[Subject], *, by_person: bool = True, focus: bool = True
    ) -> None:
        self.active = rows
        for other in self.lists.values():
            if other.lit != (other is rows):
                other.lit = other is rows
                other.refresh()
        for pane in (self.core, self.archive, self.requests):
            pane.set_class(pane in rows.ancestors, "-active")
        self.requests.set_class(rows is self.audit.list, "-log")
        if focus:
            self.zoom(False)
            self.set_focus(rows, scroll_visible=False)
        self._moved(rows, by_person)

    def zoom(self, zoomed: bool) -> None:
        self.set_class(zoomed, "-zoomed")
        self.detail.zoom(zoomed)

    def on_descendant_focus(self) -> None:
        self.requests.show_box(typing=self.focused is self.requests.box)
        rows = self.focused.results if isinstance(self.focused, SearchBox) else self.focused
        if isinstance(rows, RowList) and rows is not self.active:
            self.activate(rows, focus=False)
        self.update_frame()

    def on_row_list_chosen(self) -> None:
        self.action_do(Action.ZOOM)

    def on_resize(self, event: events.Resize) -> None:
        self.update_classes(layout_classes(event.size))
        self.fit_detail()

    def on_screen_suspend(self) -> None:
        self.opening, self._left_on = False, self._showing()

    def on_screen_resume(self) -> None:
        if self.detail.hint and self._left_on != self._showing():
            self.detail.unsettle()

    def _showing(self) -> object:
        return self.detail.row and self.detail.row.key, self.detail.detail.seal

    # Commands

    def context(self, state: State) -> Context:
        return Context(self.app, self.memory, self.lanes, state, self.keymap, self.view)

    def do_from_palette(self, name: Action) -> None:
        """Only if the selection is still the one for which the palette was opened."""
        if self._left_on == self._showing():
            self.action_do(name)
        else:
            self.view.flash(t("too_soon"), Ink.WARN)

    def action_do(self, name: str) -> None:
        command, selection = BY_NAME[Action(name)], self.selection
        if self.opening or not self.state:
            return
        on_card = command.acts_on_card and selection.pane is PaneName.REQUESTS
        card_seen = bool(selection.detail.title) and self.detail.settled
        if not command.applies(selection):
            self.view.flash(t(f"needs_{name}"), Ink.WARN)
        elif on_card and not card_seen:
            self.view.flash(t("too_soon"), Ink.WARN)
        else:
            if (running := command.run(self.context(self.state), selection)) is not None:
                if on_card and command.name in (Action.APPROVE, Action.REJECT):
                    self._held_frame.hold()
                self.opening = command.takes_typing
                self.lanes.start(self._run(running))

    async def _run(self, flow: Awaitable[object]) -> None:
        try:
            await flow
        finally:
            self.opening = False
            self._held_frame.once_shown(self.reload)
