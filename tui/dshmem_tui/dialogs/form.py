"""What the editor is asked to edit. Apart from it, as loading TextArea would delay the start."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from dshmem.domain.drafts import DraftSubject, EditorText


class Ending(Enum):
    SAVED = auto()
    DRAFT_KEPT = auto()


class Allowance(NamedTuple):
    used_by_others: int
    limit: int


class Form(NamedTuple):
    subject: DraftSubject
    heading: str
    values: EditorText
    save: Callable[[EditorText], object]  # runs off the UI thread
    allowance: Allowance | None = None
