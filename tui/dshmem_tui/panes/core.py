"""What the model always sees: the page's sections, the four layers and the persona."""

from collections.abc import Iterator

from dshmem.domain.items import of_page
from dshmem.domain.kinds import Kind, Layer
from dshmem.domain.text import one_line
from dshmem_tui.details import room_in_page
from dshmem_tui.language import say, t
from dshmem_tui.paragraphs import gauge
from dshmem_tui.selection import (
    CorePage,
    DamagedFile,
    LayerHeading,
    PageSection,
    PaneName,
    ReplyStyle,
    StoredEntry,
    Subject,
)
from dshmem_tui.state import State
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.pane import Pane
from dshmem_tui.widgets.rows import ListRow, RowList

_PROBLEMS_LISTED = 50


def _short(count: int) -> str:
    return str(count) if count < 1000 else f"{count / 1000:.1f}k".replace(".0", "")


class CorePane(Pane):
    def __init__(self) -> None:
        self.list = RowList[Subject](PaneName.CORE)
        super().__init__(self.list, id="core-pane")
        self._state: State | None = None

    def show(self, state: State) -> None:
        self._state = state
        self.entitle(f"1 {t('pane_core')}")
        self.list.set_rows(list(self._rows(state)))

    def on_resize(self) -> None:
        if self._state:
            self.show(self._state)

    def _heading(self, subject: CorePage | LayerHeading, name: str) -> ListRow[Subject]:
        usage = subject.usage
        figures = f"{_short(usage.used)}/{_short(usage.limit)} " if self.size.width >= 46 else ""
        return ListRow(
            ("layer", usage.target),
            subject,
            [(name, Ink.STRONG)],
            [(f" {figures}", Ink.MUTED), *gauge(usage.used, usage.limit, 4)],
        )

    def _rows(self, state: State) -> Iterator[ListRow[Subject]]:
        for problem in state.problems[:_PROBLEMS_LISTED]:
            yield ListRow(
                ("problem", problem.path), DamagedFile(problem), [(f"! {problem.path}", Ink.WARN)]
            )
        yield self._heading(CorePage(state.usages[Kind.CORE]), "MEMORY.md")
        for section, item in zip(state.page.sections, of_page(state.page), strict=True):
            # The last line, as that is where appends land.
            last = one_line(item.text.rpartition("\n")[2].lstrip("-* "), 200)
            cut = (
                [(f" {t('cut')}", Ink.BAD)]
                if item.text and len(item.text) > room_in_page(section, state)
                else []
            )
            if item.title or "\n" in item.text or (item.text and not item.text.startswith("#")):
                yield ListRow(
                    item.id,
                    PageSection(item),
                    [(f" {item.id or t('intro')}", Ink.ACCENT), (f"  {last}", Ink.MUTED)],
                    cut,
                )
        for layer in Layer:
            yield self._heading(LayerHeading(layer, state.usages[layer]), say(f"common.{layer}"))
            for entry in state.entries:
                if entry.layer == layer:
                    preset = [(f" @{entry.place.preset}", Ink.MUTED)] if entry.place.preset else []
                    yield ListRow(
                        entry.id,
                        StoredEntry(entry),
                        [(f" {one_line(entry.text, 200)}", Ink.PLAIN)],
                        preset,
                    )
        persona = state.persona
        style = persona.preset if persona.enabled else say("common.off")
        yield ListRow(
            "persona",
            ReplyStyle(persona),
            [(say("common.persona"), Ink.STRONG)],
            [(style, Ink.MUTED)],
        )
