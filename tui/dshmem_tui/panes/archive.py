"""The notes, with search as you type."""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.reactive import Reactive
from textual.widgets import Input

from dshmem import Memory
from dshmem.domain.limits import MAX_QUERY_CHARS
from dshmem.domain.place import Place
from dshmem.domain.snippets import spans
from dshmem.domain.text import one_line
from dshmem.memory import HitKind, Results
from dshmem_tui.lanes import Lane, Lanes
from dshmem_tui.language import t
from dshmem_tui.paragraphs import tag_text
from dshmem_tui.selection import FoundNote, PaneName, Subject
from dshmem_tui.widgets.painted import Ink, marked
from dshmem_tui.widgets.pane import Pane
from dshmem_tui.widgets.rows import ListRow, RowList


class _Screenful(NamedTuple):
    results: Results
    cursor: int
    rows: dict[int, ListRow[Subject]]


class SearchBox(Input):
    """Reports each edit at once and lays nothing out for it, which is most of a key's cost."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "step(1)"),
        Binding("up", "step(-1)"),
        Binding("escape", "leave"),
    ]
    virtual_size = Reactive(Size(0, 0), layout=False)

    def __init__(self, results: RowList[Subject], edited: Callable[[], object]) -> None:
        self._results, self._edited = results, edited
        super().__init__(
            id="search", compact=True, max_length=MAX_QUERY_CHARS, select_on_focus=True
        )
        self.cursor_blink = False
        self.disable_messages(Input.Changed)

    def watch_value(self) -> None:
        self._edited()

    def action_step(self, rows: int) -> None:
        self._results.action_move(rows)

    def action_leave(self) -> None:
        self._results.focus()

    async def action_submit(self) -> None:
        self.action_leave()


class ArchivePane(Pane):
    def __init__(self, memory: Memory, lanes: Lanes) -> None:
        self.list = RowList[Subject](PaneName.ARCHIVE, tall=True)
        self.box = SearchBox(self.list, self.search)
        super().__init__(self.box, self.list, id="archive-pane")
        self.list.fetch = self._fetch
        self.place = Place()
        self._memory, self._lanes = memory, lanes
        self._results: Results | None = None
        self._query = ""

    def _rows(self, results: Results, start: int, count: int) -> dict[int, ListRow[Subject]]:
        needles, sees = results.query.needles, self._memory.note_filter(self.place)
        rows: dict[int, ListRow[Subject]] = {}
        for at, hit in enumerate(results.page(start, count), start):
            title, home = one_line(hit.title, 200), hit.place
            origin = [] if sees(home) else [(f"@{home.name} ", Ink.ACCENT)]
            heading = marked(title, spans(title, needles), Ink.PLAIN, Ink.MATCH)
            below = marked(hit.snippet, spans(hit.snippet, needles), Ink.MUTED, Ink.MATCH)
            rows[at] = ListRow(
                hit.id,
                FoundNote(hit),
                heading,
                [(f" {tag_text(hit.tags[:2])}", Ink.ACCENT)],
                origin + below,
            )
        return rows

    def search(self) -> None:
        """Run the query again. If it is the same one, the selection stays on its note."""
        if not self.is_mounted:
            return
        query, window = self.box.value, self.list.window
        selected, old_cursor, old_top = None, 0, 0
        if query == self._query:
            old_cursor, old_top = self.list.cursor, self.list.top
            match self.list.current:
                case ListRow(value=FoundNote(hit)):
                    selected = hit.key

        def find() -> _Screenful:
            results = self._memory.search(
                query, 0, here=self.place, kinds=[HitKind.NOTE], meaning=False, wait=False
            )
            cursor = results.position(selected) if selected else None
            if cursor is None:
                cursor = max(0, min(old_cursor, results.total - 1))
            top = old_top + cursor - old_cursor if old_top else 0
            top = max(0, min(top, results.total - window), cursor - window + 1)
            rows = self._rows(results, top, window)
            if cursor < top:  # scrolled away from it
                rows |= self._rows(results, cursor, 1)
            return _Screenful(results, cursor, rows)

        def show(found: _Screenful) -> None:
            results, same_query = found.results, query == self._query
            self._results, self._query = results, query
            count = str(results.total)
            if query.strip():
                count = t("hits", count=results.total, total=results.searched)
            self.entitle(f"2 {t('pane_archive')}", count)
            self.box.placeholder = t("search_hint")
            self.list.empty_text = t("no_hits" if results.searched else "no_notes")
            if same_query:
                moved_since = self.list.cursor - old_cursor
                self.list.set_window(found.rows, results.total, found.cursor + moved_since)
            else:
                self.list.start_over(found.rows, results.total)

        self._lanes.load(Lane.SEARCH, find, show)

    def _fetch(self, top: int) -> None:
        if results := self._results:
            start, count = max(0, top - self.list.window), 3 * self.list.window

            def add(rows: dict[int, ListRow[Subject]]) -> None:
                # A note deleted since the search leaves a gap, and the next search is on its way.
                if results is self._results and rows.keys() - self.list.rows.keys():
                    self.list.add_rows(rows)

            self._lanes.load(Lane.SEARCH_PAGES, lambda: self._rows(results, start, count), add)
