"""A titled box."""

from textual.containers import Vertical
from textual.content import Content

from dshmem_tui.widgets.painted import printable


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
