"""The notes, and search as you type through all of memory: words at once, then meaning."""

from collections.abc import Callable
from typing import NamedTuple

from textual.timer import Timer

from dshmem import Memory
from dshmem.domain.kinds import HitKind
from dshmem.domain.place import Place
from dshmem.domain.snippets import spans
from dshmem.domain.text import one_line
from dshmem.memory import Hit, Results
from dshmem_tui.lanes import Lane, Lanes
from dshmem_tui.language import say, t
from dshmem_tui.listing import Listing
from dshmem_tui.paragraphs import tag_text
from dshmem_tui.selection import Found, PaneName, Subject
from dshmem_tui.widgets.painted import Ink, StyledText, marked
from dshmem_tui.widgets.pane import Pane
from dshmem_tui.widgets.rows import ListRow, RowList
from dshmem_tui.widgets.search_box import SearchBox

_WHOLE_ENTRY_CHARS = 80
_MEANING_DELAY = 0.12  # so that the model works in a pause, and not against the next key


class _Screenful(NamedTuple):
    listing: Listing
    cursor: int
    rows: dict[int, ListRow[Subject]]


def _row(hit: Hit, sees: Callable[[Place], bool], *, searching: bool) -> ListRow[Subject]:
    def with_matches(text: str, ink: Ink) -> list[StyledText]:
        return marked(text, spans(text, hit.query.needles), ink, Ink.MATCH)

    snippet = one_line(hit.snippet, 300)
    if hit.kind is HitKind.ENTRY:
        text = one_line(hit.text) if len(hit.text) <= _WHOLE_ENTRY_CHARS else snippet
        heading, below = with_matches(text, Ink.PLAIN), [(hit.item.where(say), Ink.MUTED)]
    else:
        heading = with_matches(one_line(hit.title, 200) or t("intro"), Ink.PLAIN)
        below = with_matches(snippet, Ink.MUTED)
    if not sees(hit.place):
        below.insert(0, (f"@{hit.place.name} ", Ink.ACCENT))
    right = [(f" {tag_text(hit.tags[: 1 if searching else 2])}", Ink.ACCENT)]
    if hit.by_meaning:
        right = [(f" ≈ {t('by_meaning')}", Ink.ACCENT)]
    if searching:
        heading.insert(0, (f"{t(f'hit_{hit.kind}')} ", Ink.MUTED))
    return ListRow(hit.key, Found(hit), heading, right, below)


class ArchivePane(Pane):
    def __init__(self, memory: Memory, lanes: Lanes) -> None:
        self.list = RowList[Subject](PaneName.ARCHIVE, tall=True)
        self.box = SearchBox("search", self.list, self.search)
        super().__init__(self.box, self.list, id="archive-pane")
        self.list.fetch = self._fetch
        self.place = Place()
        self._memory, self._lanes = memory, lanes
        self._listing: Listing | None = None
        self._query = ""
        self._pause: Timer | None = None

    def search(self) -> None:
        """Run the query again. If it is the same one, the selection stays on its hit."""
        if self.is_mounted:
            same = self.box.value == self._query
            self._search(
                meaning=same and bool(self._listing and self._listing.results.used_meaning)
            )

    def add_meaning(self) -> None:
        if self._query.strip() and self._query == self.box.value:
            self._search(meaning=True)

    def _rows(self, listing: Listing, start: int, count: int) -> dict[int, ListRow[Subject]]:
        sees, searching = self._memory.note_filter(self.place), bool(self.box.value.strip())
        hits = enumerate(listing.page(start, count), start)
        return {at: _row(hit, sees, searching=searching) for at, hit in hits}

    def _search(self, *, meaning: bool) -> None:
        if self._pause:
            self._pause.stop()
        query = self.box.value
        selected, old_cursor, old_top = None, 0, 0
        if query == self._query:
            old_cursor, old_top = self.list.cursor, self.list.top
            match self.list.current:
                case ListRow(value=Found(hit)):
                    selected = hit.key

        def find() -> _Screenful:
            results = self._memory.search(query, 0, here=self.place, meaning=meaning, wait=False)
            return self._screenful(results, selected, old_cursor, old_top, hold=bool(query.strip()))

        def show(found: _Screenful) -> None:
            if meaning and query != self.box.value:
                return
            if meaning and self.list.cursor != old_cursor:  # another row has to be held now
                self.add_meaning()
                return
            self._show(query, found, self.list.cursor - old_cursor)
            if not meaning and query.strip():
                self._pause = self.set_timer(_MEANING_DELAY, self.add_meaning)

        self._lanes.load(Lane.MEANING if meaning else Lane.SEARCH, find, show)

    def _screenful(
        self, results: Results, selected: str | None, old_cursor: int, old_top: int, *, hold: bool
    ) -> _Screenful:
        """The selected hit is held at its place in the list, or else followed to its new one."""
        listing, cursor, window = Listing(results), None, self.list.window
        if selected and hold:
            listing = Listing.holding(results, selected, old_cursor)
        elif selected:
            cursor = results.position(selected)
        if cursor is None:
            cursor = max(0, min(old_cursor, results.total - 1))
        top = old_top + cursor - old_cursor if old_top else 0
        top = max(0, min(top, results.total - window), cursor - window + 1)
        rows = self._rows(listing, top, window)
        if cursor < top:  # scrolled away from it
            rows |= self._rows(listing, cursor, 1)
        return _Screenful(listing, cursor, rows)

    def _show(self, query: str, found: _Screenful, moved_since: int) -> None:
        results, same_query = found.listing.results, query == self._query
        self._listing, self._query = found.listing, query
        count = str(results.total)
        if query.strip():
            count = t("hits", count=results.total, total=results.searched)
        self.entitle(f"2 {t('pane_archive')}", count)
        self.box.placeholder = t("search_hint")
        self.list.empty_text = t("no_hits" if query.strip() else "no_notes")
        if same_query:
            self.list.set_window(found.rows, results.total, found.cursor + moved_since)
        else:
            self.list.start_over(found.rows, results.total)

    def _fetch(self, top: int) -> None:
        if listing := self._listing:
            start, count = max(0, top - self.list.window), 3 * self.list.window

            def add(rows: dict[int, ListRow[Subject]]) -> None:
                # A note deleted since the search leaves a gap, and the next search is on its way.
                if listing is self._listing and rows.keys() - self.list.rows.keys():
                    self.list.add_rows(rows)

            self._lanes.load(Lane.SEARCH_PAGES, lambda: self._rows(listing, start, count), add)
