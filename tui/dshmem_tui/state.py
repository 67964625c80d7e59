"""Everything but the archive and the log, read in one go whenever the store changes."""

from collections.abc import Hashable
from operator import attrgetter
from typing import NamedTuple

from dshmem import Memory
from dshmem.domain.audit import AuditRow
from dshmem.domain.files import Problem
from dshmem.domain.intent import Action
from dshmem.domain.kinds import Kind, Target
from dshmem.domain.page import Page
from dshmem.domain.place import Place
from dshmem.domain.records import Entry, Persona
from dshmem.domain.request import Request
from dshmem.domain.sessions import Occasion
from dshmem.domain.settings import Settings
from dshmem.domain.stories import Happening
from dshmem.domain.syncing import SyncStatus
from dshmem.domain.usage import Usage

_RECENT_ROWS = 20


class State(NamedTuple):
    place: Place
    settings: Settings
    page: Page
    persona: Persona
    entries: list[Entry]
    usages: dict[Target, Usage]
    problems: list[Problem]
    pending: list[Request]
    unreviewed: list[AuditRow]
    sessions: dict[str, Occasion]  # those that have requests pending
    recall: Happening | None  # the latest, if it is among the latest rows
    sync: SyncStatus | None
    last_seq: int
    revision: object
    changed: set[Hashable]  # the keys of the items' rows and the log's, since the state before

    def without(self, request_id: str) -> "State":
        pending = [request for request in self.pending if request.id != request_id]
        return self._replace(pending=pending, changed=set())

    def same_core(self, other: "State") -> bool:
        shown = attrgetter("place", "settings", "page", "persona", "entries", "usages", "problems")
        return bool(shown(self) == shown(other))

    def same_archive(self, other: "State") -> bool:
        shown = attrgetter("revision", "place", "settings")
        return bool(shown(self) == shown(other))

    def same_queue(self, other: "State") -> bool:
        shown = attrgetter("settings", "pending", "unreviewed", "sessions")
        return bool(shown(self) == shown(other))

    def same_log(self, other: "State") -> bool:
        return self.last_seq == other.last_seq and self.settings == other.settings


def _last_recall(memory: Memory, recent: list[AuditRow]) -> Happening | None:
    """Of the notes that one message brought back, the strongest, which was logged first."""
    recalls = [row for row in recent if row.action == Action.AUTO_RECALL]
    together = [row for row in recalls if row.message == recalls[0].message]
    return Happening(together[-1], memory.occasion(together[-1])) if together else None


def read_state(memory: Memory, place: Place, after: int | None) -> State:
    revision = memory.revision()
    recent = memory.audit(limit=_RECENT_ROWS, wait=False)
    news = [row for row in recent if after is not None and row.seq > after]
    changed: set[Hashable] = {row.seq for row in news}
    items = [effect.item for row in news for effect in memory.effects(row.seq, 50)]
    changed |= {item.path if item.kind is Kind.NOTES else item.id for item in items}
    pending = memory.pending()
    askers = {request.actor.session: request.actor for request in pending}
    return State(
        place,
        memory.settings(),
        memory.page(),
        memory.persona(),
        memory.entries(place),
        {usage.target: usage for usage in memory.budgets(place)},
        memory.problems(wait=False),
        pending,
        memory.unreviewed(),
        {session: memory.occasion(actor) for session, actor in askers.items()},
        _last_recall(memory, recent),
        memory.sync_status(),
        recent[0].seq if recent else 0,
        revision,
        changed,
    )
