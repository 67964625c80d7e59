"""What flows, and the app's background work, may ask of the main screen."""

from typing import TYPE_CHECKING

from textual import events

from dshmem.domain.audit import AuditFilter
from dshmem.domain.place import Place
from dshmem_tui.keymap import Action
from dshmem_tui.language import t
from dshmem_tui.queue import QueueFilter
from dshmem_tui.selection import PaneName
from dshmem_tui.widgets.painted import Ink

if TYPE_CHECKING:
    from dshmem_tui.screens.main import MainScreen

_PROGRESS_OVER = 500


class MainView:
    def __init__(self, main: "MainScreen", place: Place, *, demo: bool) -> None:
        self._main, self.place, self.demo = main, place, demo

    @property
    def connected(self) -> bool:
        return self._main.frame.connected

    def show_connected(self, connected: bool) -> None:
        self._main.frame.connected = connected
        self._main.fit_detail()

    def suggest_moved(self, suggested: bool) -> None:
        self._main.frame.may_have_moved = suggested
        self._main.fit_detail()

    def show_findings(self, count: int) -> None:
        self._main.frame.findings = count
        self._main.frame.redraw()

    def show_syncing(self, syncing: bool) -> None:
        self._main.frame.syncing = syncing
        self._main.frame.redraw()
        self._main.reload()

    def offer_model(self, offered: bool) -> None:
        self._main.frame.model_offered = offered
        self._main.fit_detail()

    @property
    def log_filter(self) -> AuditFilter:
        return self._main.audit.filter

    def filter_log(self, wanted: AuditFilter) -> None:
        self._main.audit.set_filter(wanted)

    @property
    def queue_filter(self) -> QueueFilter:
        return self._main.requests.filter

    def filter_queue(self, wanted: QueueFilter) -> None:
        self._main.requests.set_filter(wanted)

    def drop_request(self, request_id: str) -> None:
        self._main.drop_request(request_id)

    def flash(self, text: str, ink: Ink = Ink.GOOD, then: Action | None = None) -> None:
        self._main.frame.flash(text, ink, then)

    def go_to(self, pane: PaneName) -> None:
        self._main.activate(self._main.lists[pane])

    def return_to_list(self) -> bool:
        """Whether the focus was elsewhere."""
        elsewhere = self._main.focused is not self._main.active
        if elsewhere:
            self._main.activate(self._main.active)
        return elsewhere

    def start_search(self, pane: PaneName) -> None:
        box = self._main.requests.box if pane is PaneName.REQUESTS else self._main.archive.box
        self._main.activate(box.results, focus=False)
        self._main.zoom(False)
        self._main.requests.show_box(typing=box is self._main.requests.box)
        self._main.set_focus(box, scroll_visible=False)

    def clear_search(self) -> None:
        self._main.archive.box.value = ""

    def toggle_mark(self) -> None:
        self._main.active.toggle_mark()

    def toggle_group(self) -> None:
        self._main.requests.toggle_group()

    def toggle_format(self) -> None:
        self._main.detail.markdown = not self._main.detail.markdown
        self._main.detail.read_again()
        self._main.show_selection(by_person=True)

    def clear_marks(self) -> None:
        self._main.active.clear_marks()

    def toggle_zoom(self) -> None:
        if self._main.detail.zoomed:
            self._main.activate(self._main.active)
        else:
            self._main.set_focus(self._main.detail.reader, scroll_visible=False)
            self._main.zoom(True)

    def turn_detail(self, pages: int) -> None:
        self._main.detail.reader.action_turn(pages)

    def report_progress(self, done: int, total: int, label: str = "") -> None:
        """Called from other threads."""
        text = (
            f"{label or t('loading')} {100 * done // total}%"
            if done < total > _PROGRESS_OVER
            else ""
        )
        if text != self._main.frame.progress:
            self._main.frame.progress = text
            self._main.post_message(events.Callback(self._main.frame.redraw))
