"""Everything but the archive and the log, read in one go whenever the store changes."""

from collections.abc import Hashable
from operator import attrgetter
from typing import NamedTuple

from dshmem import Memory
from dshmem.domain.page import Page
from dshmem.gate.budgets import Usage
from dshmem.gate.requests import Request
from dshmem.store.formats.entries import Entry
from dshmem.store.formats.persona import Persona
from dshmem.store.formats.settings import Settings
from dshmem.store.ledger.audit import Row
from dshmem.store.ledger.copies import Problem
from dshmem.system.projects import Place

_RECENT_ROWS = 20


class State(NamedTuple):
    place: Place
    settings: Settings
    page: Page
    persona: Persona
    entries: list[Entry]
    usages: dict[str, Usage]
    problems: list[Problem]
    pending: list[Request]
    unreviewed: list[Row]
    last_seq: int
    revision: object
    changed: set[Hashable]  # ids of items and numbers of audit rows, since the state before

    def same_core(self, other: "State") -> bool:
        shown = attrgetter("place", "settings", "page", "persona", "entries", "usages", "problems")
        return bool(shown(self) == shown(other))

    def same_archive(self, other: "State") -> bool:
        shown = attrgetter("revision", "place", "settings")
        return bool(shown(self) == shown(other))

    def same_log(self, other: "State") -> bool:
        return self.last_seq == other.last_seq and self.settings == other.settings


def read_state(memory: Memory, place: Place, after: int | None) -> State:
    revision = memory.revision()
    recent = memory.audit(limit=_RECENT_ROWS, wait=False)
    news = [row for row in recent if after is not None and row.seq > after]
    changed: set[Hashable] = {row.seq for row in news}
    changed |= {effect.item.id for row in news for effect in memory.effects(row.seq, 50)}
    return State(
        place,
        memory.settings(),
        memory.page(),
        memory.persona(),
        memory.entries(place),
        {usage.target: usage for usage in memory.budgets(place)},
        memory.problems(wait=False),
        memory.pending(),
        memory.unreviewed(),
        recent[0].seq if recent else 0,
        revision,
        changed,
    )
