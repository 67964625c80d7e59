"""How the panes share a terminal of a given size."""

from enum import StrEnum

from textual.geometry import Size

_COLUMNS_FROM_WIDTH = 96
_STACKED_FROM_HEIGHT = 34
_TINY_BELOW_HEIGHT = 22
_LIST_LINES, _TINY_LIST_LINES = 10, 3  # that a long detail leaves to the list


class Layout(StrEnum):
    """The values are classes in main.tcss."""

    COLUMNS = "-columns"
    STACKED = "-stacked"
    TABS = "-tabs"


# Lines of the panes that are not the active list's: borders, and the other panes when stacked.
_AROUND_LIST = {Layout.COLUMNS: 2, Layout.STACKED: 12, Layout.TABS: 0}


def layout_for(size: Size) -> Layout:
    if size.width >= _COLUMNS_FROM_WIDTH:
        return Layout.COLUMNS
    return Layout.STACKED if size.height >= _STACKED_FROM_HEIGHT else Layout.TABS


def layout_classes(size: Size) -> dict[str, bool]:
    chosen = layout_for(size)
    classes = {layout.value: layout is chosen for layout in Layout}
    return classes | {"-tiny": size.height < _TINY_BELOW_HEIGHT}


def lines_kept_for_panes(size: Size, rows: int | None) -> int:
    """What the lower pane may not take, when the active list has this many rows.

    None is for a list whose length changes with every key, and which must not jump with it.
    """
    layout = layout_for(size)
    if size.height < _TINY_BELOW_HEIGHT:
        kept = _TINY_LIST_LINES
    elif layout is Layout.COLUMNS:
        kept = max(_LIST_LINES, size.height * 2 // 5)
    elif rows is None:
        kept = _LIST_LINES
    else:
        kept = max(_TINY_LIST_LINES, min(_LIST_LINES, rows + 1))
    return kept + _AROUND_LIST[layout]
