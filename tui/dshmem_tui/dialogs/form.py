"""What the editor is asked to edit. Apart from it, as loading TextArea would delay the start."""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class EditorText(NamedTuple):
    """A title or tags of None are not asked for. `base` is the text that the edit began from."""

    text: str = ""
    title: str | None = None
    tags: Sequence[str] | None = None
    base: str = ""


class Allowance(NamedTuple):
    used_by_others: int
    limit: int


class Form(NamedTuple):
    draft_name: str
    heading: str
    values: EditorText
    save: Callable[[EditorText], object]  # runs off the UI thread
    allowance: Allowance | None = None
