"""The app shell: themes, the palette, the person's presence, and work in the background."""

import gc
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.command import CommandPalette
from textual.screen import Screen
from textual.theme import Theme
from textual.timer import Timer

from dshmem import DshmemError, Memory
from dshmem.domain.place import Place
from dshmem.errors import StoreMissingError
from dshmem.system.shell import agent_shell_marker
from dshmem_tui.commands import COMMANDS
from dshmem_tui.flows.syncing import sync_unasked
from dshmem_tui.keymap import Action
from dshmem_tui.lanes import Lane, Lanes
from dshmem_tui.language import cause, t
from dshmem_tui.lookout import Lookout
from dshmem_tui.screens.main import MainScreen
from dshmem_tui.widgets.painted import Ink

SYNC_CHECK_SECONDS = 10.0
_RECOUNT_SECONDS = 2.0
_QUIET_SECONDS = 1.0  # what is only a suggestion waits until the start is over
_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # with Python's 700, each frame had several
_THEMES = (
    Theme(
        "dshmem-dark",
        "#6c9bff",
        warning="#e8b04f",
        error="#f2707a",
        success="#62c98d",
        foreground="#dde1ea",
        background="#14161c",
        surface="#1d2029",
        panel="#232733",
        dark=True,
    ),
    Theme(
        "dshmem-light",
        "#2f62d6",
        warning="#b26b00",
        error="#c62f3e",
        success="#1a8248",
        foreground="#20242e",
        background="#fbfbfc",
        surface="#eef0f4",
        panel="#e4e7ee",
        dark=False,
    ),
)


class MemoryApp(App[None]):
    TITLE = "dshmem"
    CSS_PATH: ClassVar[Any] = ["widgets/painted.tcss", "screens/main.tcss", "dialogs/dialog.tcss"]
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit")]

    def __init__(
        self, memory: Memory, place: Place, lang: str | None = None, *, demo: bool = False
    ) -> None:
        super().__init__()
        self.memory, self.lanes = memory, Lanes(self)
        self.main = MainScreen(memory, self.lanes, place, lang, demo)
        self._recount: Timer | None = None
        self._sync_began: float | None = None
        self._lookout = Lookout(memory.queue_folder, self._reload)
        for theme in _THEMES:
            self.register_theme(theme)
        preferred = memory.scratch.preferences().get("theme")
        self._theme_kept = self.theme = (
            preferred if preferred in list(self.available_themes) else _THEMES[0].name
        )

    def get_default_screen(self) -> Screen[None]:
        return self.main

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, self._keep_theme)
        self.call_after_refresh(self._after_first_frame)
        self.set_interval(SYNC_CHECK_SECONDS, self._sync_if_due)

    def _after_first_frame(self) -> None:
        if not gc.isenabled():
            gc.freeze()  # what exists by now lasts, and need never be looked over
            gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
            gc.enable()
        self.lanes.start(self._follow_store())

    def _reload(self) -> None:
        """Called from other threads."""
        self.main.post_message(events.Callback(self.main.reload))

    async def _follow_store(self) -> None:
        main = self.main

        def changed() -> None:
            self._announce()
            self._lookout.stir()
            main.post_message(events.Callback(self._count_findings_soon))
            self._reload()

        def failed(error: DshmemError) -> None:
            complain = partial(self.lanes.complain, cause(error))
            missing = isinstance(error, StoreMissingError)
            main.post_message(events.Callback(main.reload if missing else complain))

        def improved() -> None:
            main.post_message(events.Callback(main.add_meaning))

        await self.lanes.read(
            lambda: self.memory.watch(changed, main.view.report_progress, failed, improved=improved)
        )
        await self._check_connection()
        if self.memory.writable and await self.lanes.read(self.memory.should_offer_model):
            main.view.offer_model(True)
        self.set_timer(_QUIET_SECONDS, lambda: self.lanes.start(self._look_for_moved_memory()))
        if drafts := await self.lanes.read(self.memory.scratch.drafts):
            main.view.flash(
                t("drafts_waiting", count=len(drafts), key=main.keymap.key(Action.DRAFTS)), Ink.WARN
            )

    async def _look_for_moved_memory(self) -> None:
        place = self.main.view.place
        others = await self.lanes.run(Lane.PROJECTS, lambda: self.memory.other_projects(place))
        if place == self.main.view.place and any(other.maybe_this_one for other in others):
            self.main.view.suggest_moved(True)

    def _count_findings_soon(self) -> None:
        if self._recount:
            self._recount.stop()
        self._recount = self.set_timer(_RECOUNT_SECONDS, self._count_findings)

    def _count_findings(self) -> None:
        """Once the store and the person have both been still for a moment."""
        main, place = self.main, self.main.view.place
        if time.monotonic() - main.last_key < _RECOUNT_SECONDS:
            return self._count_findings_soon()

        def count() -> int:
            with suppress(DshmemError):  # the panes tell of it
                return len(self.memory.tidy(place).findings)
            return 0

        return self.lanes.load(Lane.TIDY, count, main.view.show_findings)

    def _sync_if_due(self) -> None:
        main, state, began = self.main, self.main.state, self._sync_began
        if not (state and state.sync and state.settings.sync_every_minutes) or main.frame.syncing:
            return
        if began is None or time.monotonic() - began >= state.settings.sync_every_minutes * 60:
            self._sync_began = time.monotonic()
            self.lanes.start(sync_unasked(main.context(state)))

    def _announce(self) -> None:
        """Agents wait only for a TUI that can decide."""
        if self.memory.writable and not agent_shell_marker():
            self.memory.presence.announce()

    async def _check_connection(self) -> None:
        def connected() -> bool:
            from dshmem.hosts.dsh.install import connection

            return self.main.view.demo or connection(self.memory.home) is not None

        self.main.view.show_connected(await self.lanes.run(Lane.CONNECTION, connected))
        if not self.main.view.connected:
            self.set_timer(3, lambda: self.lanes.start(self._check_connection()))

    def _keep_theme(self, theme: Theme) -> None:
        if theme.name != self._theme_kept and self.memory.writable:
            self._theme_kept = theme.name
            self.lanes.start(self.lanes.write(lambda: self.memory.scratch.prefer(theme=theme.name)))

    async def on_event(self, event: events.Event) -> None:
        if (
            isinstance(
                event, events.Key | events.MouseDown | events.MouseScrollDown | events.MouseScrollUp
            )
            and not event.is_forwarded
        ):
            if time.monotonic() - self.main.last_key > 0.5:
                self.lanes.start(self.lanes.run(Lane.PRESENCE, self.memory.presence.saw_key))
            self.main.last_key = time.monotonic()
            self.main.frame.fade_flash()
        await super().on_event(event)

    def on_main_screen_pending_count_changed(self, message: MainScreen.PendingCountChanged) -> None:
        if self._driver and not self.is_headless:
            count = f"({message.pending}) " if message.pending else ""
            self._driver.write(f"\x1b]2;{count}dshmem\x07")

    def clear_notifications(self) -> None:
        """Textual leaves a toast's holder behind, and the next toast would start a line lower."""
        super().clear_notifications()
        for screen in self.screen_stack:
            screen.query("ToastHolder").remove()

    def action_command_palette(self) -> None:
        if self.screen is self.main:
            self.push_screen(CommandPalette(id="--command-palette", placeholder=t("palette")))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if screen is self.main:
            for command in COMMANDS:
                if command.applies(self.main.selection):
                    key, run = (
                        self.main.keymap.key(command.name),
                        partial(self.main.do_from_palette, command.name),
                    )
                    yield SystemCommand(t(f"help_{command.name}"), key, run)
        yield SystemCommand(t("all_themes"), "", self.action_change_theme)

    def on_unmount(self) -> None:
        self._lookout.stop()
        self.lanes.close()
        self.memory.close()
