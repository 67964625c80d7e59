"""A write that waits for a person, and the card on which they decide it."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from dshmem.domain import diff, times
from dshmem.domain.actor import Actor, Source
from dshmem.domain.diff import CharRange
from dshmem.domain.flags import Flag
from dshmem.domain.intent import Intent
from dshmem.domain.items import Effect, Item
from dshmem.domain.kinds import Kind, Layer, Scope, Target
from dshmem.domain.place import Place
from dshmem.domain.relation import Rejection, Relation
from dshmem.domain.steps import AddEntry, AddNote, Tags, TextStep, Wording, reworded, wording_of
from dshmem.domain.usage import Usage
from dshmem.errors import DshmemError, Json, invalid
from dshmem.words import Say


class Request(Struct, frozen=True, omit_defaults=True):
    id: str
    created: float
    intent: Intent
    actor: Actor
    seal: str  # of the diff as it was when the request was made
    kind: Kind
    layer: Layer | None
    summary: str
    flags: list[Flag] = []
    marks: tuple[str, ...] = ()  # the calls that sent it and the sessions to tell
    waiting_until: int = 0
    reshown: dict[Source, str] = {}  # the seal of a newer diff, by the front end that showed it

    @property
    def target(self) -> Target:
        return self.layer or self.kind

    def seal_seen_by(self, via: Source) -> str:
        return self.reshown.get(via, self.seal)

    @property
    def waiting(self) -> bool:
        return self.waiting_until > times.now()

    @property
    def text_step(self) -> TextStep | None:
        """The step that holds the request's text, if there is just one."""
        steps = [s for s in self.intent.steps if isinstance(s, TextStep) and s.text is not None]
        return steps[0] if len(steps) == 1 else None

    @property
    def audience(self) -> Place:
        """The project whose sessions it would reach, or no place for all of them."""
        if isinstance(step := self.text_step, AddNote | AddEntry):
            return step.place.project
        is_for_all = (
            self.layer.scope is Scope.EVERYWHERE if self.layer else self.kind is not Kind.NOTES
        )
        return Place() if is_for_all else self.actor.place.project

    @property
    def wording(self) -> Wording | None:
        step = self.text_step
        return wording_of(step) if step else None

    def reworded(self, text: str, title: str | None = None, tags: Tags | None = None) -> Intent:
        """The request with the approver's own text, title or tags."""
        old = self.text_step
        if old is None:
            raise invalid("error.no_single_text")
        new = reworded(old, Wording(text, title, tags))
        steps = tuple(new if step is old else step for step in self.intent.steps)
        return replace(self.intent, steps=steps)


class Review(NamedTuple):
    """A request as it would apply now. `error` says why it cannot."""

    request: Request
    seal: str = ""
    effects: Sequence[Effect] = ()
    usages: Sequence[Usage] = ()
    error: DshmemError | None = None

    def is_stale(self, via: Source) -> bool:
        """Whether the diff is another than the one that this front end last put up for decision."""
        return bool(self.seal) and self.seal != self.request.seal_seen_by(via)

    def to_json(self, say: Say) -> Json:
        request, actor = self.request, self.request.actor
        return {
            "id": request.id,
            "action": request.intent.action,
            "target": request.target,
            "summary": request.summary,
            "diff": diff.as_text(self.effects, say),
            "seal": self.seal,
            "stale": self.is_stale(Source.CLI),
            "flags": list(request.flags),
            "budgets": [usage.to_json() | {"needed": usage.needed} for usage in self.usages],
            "error": self.error and self.error.code,
            "source": actor.source,
            "client": actor.client or None,
            "sessionId": actor.session or None,
            "workspace": actor.place.workspace,
            "createdAt": int(request.created),
            "waiting": request.waiting,
        }


class Similar(NamedTuple):
    """A stored item or a pending request, beside the part of a new request that is like it."""

    text: str  # an entry, a line of a section, or a note's title above a passage
    item: Item | None = None
    request_id: str = ""
    relation: Relation = Relation.NEAR
    marks: tuple[CharRange, ...] = ()  # where `text` differs
    new_text: str = ""
    new_marks: tuple[CharRange, ...] = ()

    def to_json(self) -> Json:
        return {
            "id": self.item.id if self.item else self.request_id,
            "pending": not self.item,
            "text": self.text,
            "relation": self.relation,
        }


class Card(NamedTuple):
    review: Review
    similar: Sequence[Similar] = ()
    rejected: Rejection | None = None
    by_meaning: bool = True  # False where only words were compared

    def to_json(self, say: Say) -> Json:
        return self.review.to_json(say) | {
            "similar": [other.to_json() for other in self.similar],
            "rejectedBefore": self.rejected and self.rejected.to_json(),
        }


class LeftOut(NamedTuple):
    """A request that a decision on several did not settle."""

    request: Request
    error: DshmemError


class Revision(NamedTuple):
    """A write that takes the place of its own session's requests, or only withdraws them."""

    withdrawn: tuple[Request, ...]
    intent: Intent | None
