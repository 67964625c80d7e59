"""A titled box, and the box that holds those."""

from textual.containers import Container, Vertical
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip

from dshmem_tui.widgets.painted import printable

_DISTINCT_LINES = 3


class Pane(Vertical):
    _titles = ("", "")

    @property
    def subtitle(self) -> str:
        return self._titles[1]

    def entitle(self, title: str, subtitle: str = "") -> None:
        """As Content, since a string would be read as markup."""
        if self._titles != (title, subtitle):
            self._titles = (title, subtitle)
            self.border_title = Content(printable(title[:200]))
            self.border_subtitle = Content(printable(subtitle))

    def render_line(self, y: int) -> Strip:
        return Strip.blank(self.size.width, self.rich_style)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Between the first line and the last, all are alike, so only one of those is made."""
        if crop.height <= _DISTINCT_LINES:
            return super().render_lines(crop)
        first, between = super().render_lines(crop._replace(height=2))
        (last,) = super().render_lines(crop._replace(y=crop.bottom - 1, height=1))
        return [first, *[between] * (crop.height - 2), last]


class Covered(Container):
    """Its children fill it, so it need not be painted."""

    BLANK = True
