"""The story of an item, and that of a session."""

from collections.abc import Sequence
from typing import NamedTuple

from dshmem.domain.audit import AuditRow
from dshmem.domain.delivery import RecallCount
from dshmem.domain.diff import as_text
from dshmem.domain.items import Effect, Item
from dshmem.domain.request import Request
from dshmem.domain.sessions import Occasion
from dshmem.errors import Json
from dshmem.words import Say


class Happening(NamedTuple):
    row: AuditRow
    occasion: Occasion
    effects: Sequence[Effect] = ()

    def to_json(self, say: Say) -> Json:
        return self.row.to_json() | self.occasion.to_json() | {"diff": as_text(self.effects, say)}


class ItemStory(NamedTuple):
    item: Item
    changes: list[Happening]  # oldest first, with those of what was merged or moved into it
    use: RecallCount

    def to_json(self, say: Say) -> Json:
        item = self.item
        return {
            "id": item.id,
            "target": item.target,
            "title": item.title,
            "text": item.text,
            "changes": [change.to_json(say) for change in self.changes],
            "recallCount": self.use.count,
            "lastRecalled": self.use.last,
        }


class SessionSummary(NamedTuple):
    id: str
    title: str
    agent: str
    workspace: str
    started: int
    last_active: int
    recalled: int
    looked_up: int
    saved: int
    waiting: int

    def to_json(self) -> Json:
        return {
            "id": self.id,
            "title": self.title or None,
            "agent": self.agent,
            "workspace": self.workspace,
            "startedAt": self.started,
            "lastActiveAt": self.last_active,
            "recalled": self.recalled,
            "lookedUp": self.looked_up,
            "saved": self.saved,
            "waiting": self.waiting,
        }


class SessionStory(NamedTuple):
    """Each list is oldest first."""

    summary: SessionSummary
    told: str  # its last block
    recalled: list[Happening]
    looked_up: list[Happening]
    saved: list[Happening]
    refused: list[Happening]
    waiting: list[Request]

    def to_json(self, say: Say) -> Json:
        lists = {
            "recalled": self.recalled,
            "lookedUp": self.looked_up,
            "saved": self.saved,
            "refused": self.refused,
        }
        story: Json = {name: [one.to_json(say) for one in rows] for name, rows in lists.items()}
        waiting = [{"id": request.id, "summary": request.summary} for request in self.waiting]
        return self.summary.to_json() | story | {"told": self.told, "waiting": waiting}
