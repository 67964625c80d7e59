"""Text that a person has typed and not saved."""

from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple


class DraftKind(StrEnum):
    NEW = auto()
    EDIT = auto()
    MERGE = auto()
    REQUEST = auto()
    PERSONA = auto()


class DraftSubject(NamedTuple):
    """What a draft is for. `reference` is an id or, for something new, where it is to go."""

    kind: DraftKind
    reference: str = ""

    @property
    def name(self) -> str:
        return self.kind if self.kind is DraftKind.PERSONA else f"{self.kind}:{self.reference}"


class EditorText(NamedTuple):
    """A title or tags of None are not asked for. `base` is the text that the edit began from."""

    text: str = ""
    title: str | None = None
    tags: Sequence[str] | None = None
    base: str = ""

    def reads_like(self, other: "EditorText") -> bool:
        return self._replace(base=other.base) == other


class KeptDraft(NamedTuple):
    id: str
    subject: DraftSubject
    heading: str
    values: EditorText
