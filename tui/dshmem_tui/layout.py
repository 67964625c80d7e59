"""How the panes share a terminal of a given size."""

from enum import StrEnum

from textual.geometry import Size

_COLUMNS_FROM_WIDTH = 96
_STACKED_FROM_HEIGHT = 34
_TINY_BELOW_HEIGHT = 22


class Layout(StrEnum):
    """The values are classes in main.tcss."""

    COLUMNS = "-columns"
    STACKED = "-stacked"
    TABS = "-tabs"


def layout_for(size: Size) -> Layout:
    if size.width >= _COLUMNS_FROM_WIDTH:
        return Layout.COLUMNS
    return Layout.STACKED if size.height >= _STACKED_FROM_HEIGHT else Layout.TABS


def layout_classes(size: Size) -> dict[str, bool]:
    chosen = layout_for(size)
    classes = {layout.value: layout is chosen for layout in Layout}
    return classes | {"-tiny": size.height < _TINY_BELOW_HEIGHT}
