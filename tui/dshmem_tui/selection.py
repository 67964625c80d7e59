"""What a row of the main screen stands for, and what a key was pressed on."""

from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from msgspec import Struct

from dshmem.domain.audit import AuditRow
from dshmem.domain.files import PERSONA, Problem
from dshmem.domain.intent import Action
from dshmem.domain.items import Item, of_entry
from dshmem.domain.kinds import Kind, Layer
from dshmem.domain.page import PAGE_INTRO
from dshmem.domain.records import Entry, Persona
from dshmem.domain.request import Request, Review, Similar
from dshmem.domain.steps import Addition
from dshmem.domain.usage import Usage
from dshmem.memory import Hit
from dshmem_tui.widgets.reader import Paragraph


class PaneName(StrEnum):
    """In the order of their number keys."""

    CORE = auto()
    ARCHIVE = auto()
    REQUESTS = auto()
    AUDIT = auto()


class CorePage(Struct, frozen=True):
    usage: Usage


class PageSection(Struct, frozen=True):
    item: Item


class LayerHeading(Struct, frozen=True):
    layer: Layer
    usage: Usage


class StoredEntry(Struct, frozen=True):
    entry: Entry


class ReplyStyle(Struct, frozen=True):
    persona: Persona


class DamagedFile(Struct, frozen=True):
    problem: Problem


class Found(Struct, frozen=True):
    hit: Hit


class PendingRequest(Struct, frozen=True):
    request: Request


class NoRequest(Struct, frozen=True):
    """Where the cursor rests when the queue is empty, above any unreviewed writes."""


class UnreviewedWrite(Struct, frozen=True):
    row: AuditRow


class LoggedEvent(Struct, frozen=True):
    row: AuditRow


Subject = (
    CorePage
    | PageSection
    | LayerHeading
    | StoredEntry
    | ReplyStyle
    | DamagedFile
    | Found
    | PendingRequest
    | NoRequest
    | UnreviewedWrite
    | LoggedEvent
)


def stored_item(subject: Subject | None) -> Item | None:
    match subject:
        case PageSection(item):
            return item
        case StoredEntry(entry):
            return of_entry(entry)
        case Found(hit):
            return hit.item
    return None


class Detail(NamedTuple):
    """What the lower pane shows of a subject."""

    title: str = ""
    paragraphs: Sequence[Paragraph] = ()
    review: Review | None = None
    similar: Sequence[Similar] = ()
    small_print: Sequence[Paragraph] = ()  # ids and paths, for the zoomed view
    footnote: Sequence[Paragraph] = ()  # the gist of the small print, for the lower pane
    awaits_meaning: bool = False  # a card whose similar items were found by words alone

    @property
    def seal(self) -> str | None:
        return self.review.seal if self.review else None


class Selection(NamedTuple):
    pane: PaneName
    subject: Subject | None  # under the cursor
    marked: Sequence[Subject]
    detail: Detail  # empty until the lower pane has caught up with the cursor

    @property
    def subjects(self) -> Sequence[Subject]:
        """Those that are marked or, if none is, the one under the cursor."""
        return self.marked or ([self.subject] if self.subject else [])

    @property
    def items(self) -> list[Item]:
        return [item for subject in self.subjects if (item := stored_item(subject))]

    @property
    def item(self) -> Item:
        """The item under the cursor, whatever is marked."""
        item = stored_item(self.subject)
        assert item
        return item

    @property
    def review(self) -> Review:
        """The card that is showing."""
        assert self.detail.review
        return self.detail.review

    @property
    def audit_row(self) -> AuditRow | None:
        match self.subject:
            case LoggedEvent(row) | UnreviewedWrite(row):
                return row
        return None

    @property
    def session(self) -> str:
        if isinstance(self.subject, PendingRequest):
            return self.subject.request.actor.session
        return self.audit_row.session if self.audit_row else ""

    def forgettable(self) -> str | None:
        """The name by which what is under the cursor can be forgotten."""
        match self.subject:
            case PageSection() | StoredEntry() | Found():
                item = self.item
                return (item.id or PAGE_INTRO) if item.kind is Kind.CORE else item.path
            case ReplyStyle():
                return PERSONA
            case DamagedFile(problem):
                return problem.path
            case PendingRequest(request):
                return request.id
            case LoggedEvent(row) | UnreviewedWrite(row):
                return f"#{row.seq}"
        return None

    # What commands ask before they apply

    def is_request(self) -> bool:
        return isinstance(self.subject, PendingRequest)

    def is_decidable(self) -> bool:
        return isinstance(self.subject, PendingRequest | UnreviewedWrite)

    def is_stored(self) -> bool:
        return isinstance(self.subject, PageSection | StoredEntry | Found)

    def is_editable(self) -> bool:
        match self.subject:
            case PendingRequest(request):
                return request.wording is not None
            case CorePage() | ReplyStyle() | DamagedFile():
                return True
        return self.is_stored()

    def is_requested_addition(self) -> bool:
        match self.subject:
            case PendingRequest(request) if len(request.intent.steps) == 1:
                return isinstance(request.intent.steps[0], Addition)
        return False

    def has_replaceable(self) -> bool:
        return self.is_worded_request() and bool(self.detail.similar)

    def is_worded_request(self) -> bool:
        return self.is_request() and self.is_editable()

    def can_merge(self) -> bool:
        return len(self.items) > 1 and all(item.kind is Kind.ENTRY for item in self.items)

    def is_recall(self) -> bool:
        return self.audit_row is not None and self.audit_row.action == Action.AUTO_RECALL

    def is_prose(self) -> bool:
        return isinstance(self.subject, CorePage | PageSection | Found)

    def has_history(self) -> bool:
        return self.is_stored() or isinstance(self.subject, ReplyStyle)
