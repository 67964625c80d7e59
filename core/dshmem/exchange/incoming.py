"""What a format's reader returns: the things to import, before their fate is decided."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from dshmem.domain.delivery import ForeignProposal, ForeignRow, RecallCount
from dshmem.domain.kinds import Layer
from dshmem.domain.limits import MAX_TAG_CHARS, MAX_TAGS, is_tag
from dshmem.domain.place import Place
from dshmem.domain.text import one_line


class MarkdownSection(NamedTuple):
    """A piece of a markdown file that keeps its meaning when it is read alone."""

    body: str
    trail: tuple[str, ...] = ()  # the headings and lead-ins that it stands under, outermost first
    headings: tuple[str, ...] = ()  # the headings alone, as the file has them

    @property
    def caption(self) -> str:
        return " › ".join(part.rstrip(":：") for part in self.trail)

    @property
    def text(self) -> str:
        return f"{self.caption}:\n{self.body}" if self.trail else self.body


@dataclass(frozen=True)
class IncomingEntry:
    layer: Layer
    place: Place
    text: str
    tags: tuple[str, ...] = ()
    source: str = ""
    section: MarkdownSection | None = None
    id: str = ""
    session: str = ""
    version: int = 0
    created: int | None = None
    updated: int | None = None


@dataclass(frozen=True)
class IncomingNote:
    place: Place
    title: str
    text: str
    tags: tuple[str, ...] = ()
    source: str = ""
    front_matter: str = ""
    file_body: str = ""  # the file's own text, without what an index or its front matter adds
    created: int | None = None
    updated: int | None = None


@dataclass(frozen=True)
class IncomingFile:
    """A file of a backup, by its path in the store."""

    path: str
    data: bytes


IncomingItem = IncomingEntry | IncomingNote | IncomingFile


class WhyUnread(StrEnum):
    MISSING = "missing"
    OUTSIDE = "outside"
    TOO_DEEP = "too_deep"
    NOT_MARKDOWN = "not_markdown"
    NOT_UTF8 = "not_utf8"
    TOO_LARGE = "too_large"
    CANNOT_OPEN = "cannot_open"
    EMPTY = "empty"
    NOT_OF_FORMAT = "not_of_format"
    NOT_MEMORY = "not_memory"
    TEMPLATE = "template"
    FLAGGED = "flagged"


class Unread(NamedTuple):
    name: str
    why: WhyUnread


@dataclass
class Incoming:
    items: list[IncomingItem] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    loaded_by_dsh: list[str] = field(default_factory=list)
    recalls: list[RecallCount] = field(default_factory=list)
    proposals: list[ForeignProposal] = field(default_factory=list)
    history: list[ForeignRow] = field(default_factory=list)
    budgeted: bool = True
    # Memory that was kept within these same budgets may fill them. The rest leaves half free.
    may_fill_layers: bool = False


class Tagged(NamedTuple):
    text: str
    tags: tuple[str, ...]


def tagged(text: str, labels: Iterable[object]) -> Tagged:
    """Labels become tags. One that cannot be a tag joins the text, so that nothing is dropped."""
    names = list(dict.fromkeys(one_line(str(label)) for label in labels if label is not None))
    tags = [name for name in names if is_tag(name)][:MAX_TAGS]
    spilled = [name for name in names if name and name not in tags and name not in text]
    for name in names:
        if len(name) > MAX_TAG_CHARS and is_tag(name[:MAX_TAG_CHARS]):
            tags.append(name[:MAX_TAG_CHARS].strip())
    return Tagged("\n".join([*spilled, text]), tuple(dict.fromkeys(tags))[:MAX_TAGS])
