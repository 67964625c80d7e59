"""Finds a person's earlier rejection of what is asked for again.

It reads the audit log and keeps nothing of its own, so undo and forget need not know of it.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from dshmem.domain.actor import Actor
from dshmem.domain.audit import AuditKind, AuditRow, Rejected, Verdict
from dshmem.domain.diff import Sign
from dshmem.domain.intent import Intent
from dshmem.domain.relation import Rejection, Relation
from dshmem.domain.request import Request
from dshmem.domain.screening import MASK, masked_under
from dshmem.domain.steps import TextStep, wording_of
from dshmem.domain.text import fold, one_line
from dshmem.search.facts.relation import corrects
from dshmem.search.facts.statements import of_intent
from dshmem.search.likeness import Likeness, concerns
from dshmem.store import marks
from dshmem.store.store import Store

_REMEMBERED = 1000
_COMPARED_BY_MEANING = 100
_REWORDING_STRENGTH = 0.03


def _plain(text: str) -> str:
    return fold(one_line(text)).lstrip("-* ").rstrip(".。!")


def _texts(intent: Intent) -> list[str]:
    """A note counts with its title, since a short text may say little without one."""
    wordings = [wording_of(step) for step in intent.steps if isinstance(step, TextStep)]
    return [_plain(f"{wording.title or ''} {wording.text}") for wording in wordings if wording.text]


class Rejections:
    def __init__(self, store: Store, likeness: Likeness) -> None:
        self._store, self._likeness = store, likeness

    def of(self, intent: Intent, actor: Actor) -> Rejection | None:
        """The latest of this very text, or else the one that it is most like a rewording of."""
        return self._among(self._standing(), intent, actor, wait=False)

    def of_all(self, requests: Sequence[Request], *, wait: bool) -> list[Rejection | None]:
        rows = self._standing() if requests else []
        return [self._among(rows, one.intent, one.actor, wait=wait) for one in requests]

    def overruled_by(self, request: Request) -> list[str]:
        """Marks for the row that approves it, which end the rejections of the very same thing."""
        return [
            marks.of_overruling(row.seq)
            for row in self._standing()
            if row.rejected_request and row.rejected_request.intent.steps == request.intent.steps
        ]

    def _standing(self) -> list[AuditRow]:
        rows = self._store.audit.rejections(_REMEMBERED)
        overruled = set(self._store.audit.standing(marks.OVERRULED)) if rows else set()
        return [row for row in rows if marks.of_overruling(row.seq) not in overruled]

    def _among(
        self, rows: Sequence[AuditRow], intent: Intent, actor: Actor, *, wait: bool
    ) -> Rejection | None:
        if not rows:
            return None
        sees, texts = self._store.contents.note_filter(actor.place), _texts(intent)
        comparable = []
        for row in rows:
            request = row.rejected_request
            if request is None:
                if row.workspace == actor.place.workspace and _is_same_secret(row, intent):
                    return _rejection(row, is_exact=True)
            elif concerns(request, sees):
                if request.intent.steps == intent.steps or (
                    texts and texts == _texts(request.intent)
                ):
                    return _rejection(row, is_exact=True)
                comparable.append(row)
        return self._reworded(intent, comparable[:_COMPARED_BY_MEANING], wait)

    def _reworded(self, intent: Intent, rows: Sequence[AuditRow], wait: bool) -> Rejection | None:
        """A correction of what was rejected is what the person asked for, and no rewording."""
        refused = {
            statement: row
            for row in reversed(rows)
            if row.rejected_request
            for statement in of_intent(row.rejected_request.intent)
        }
        for match in self._likeness.among(of_intent(intent), list(refused), wait=wait):
            relation, strength = match.comparison
            if relation is Relation.SAME or (
                strength >= _REWORDING_STRENGTH and not corrects(match.new.fact, match.old.fact)
            ):
                return _rejection(refused[match.old], is_exact=False)
        return None

    def row_of_repeat(self, rejection: Rejection, intent: Intent, actor: Actor) -> AuditRow:
        """It names the rejected request, by which forget finds it."""
        earlier = self._store.audit.get(rejection.seq)
        row = AuditRow.by(actor, intent.action.denied, AuditKind.REFUSED, Verdict.REJECTED)
        return replace(
            row,
            request=earlier.request,
            layer=earlier.layer,
            text=earlier.text,
            reason=earlier.reason,
        )


def _is_same_secret(row: AuditRow, intent: Intent) -> bool:
    """A credential's text was not kept, so what stood around it is all there is to go by."""
    lines = row.detail.lines if isinstance(row.detail, Rejected) else ()
    added = _plain(" ".join(line.text for line in lines if line.sign is Sign.ADDED))
    wordings = [wording_of(step) for step in intent.steps if isinstance(step, TextStep)]
    texts = [_plain(masked_under(wording.title or "", wording.text)) for wording in wordings]
    return any(MASK in text and text in added for text in texts)


def _rejection(row: AuditRow, *, is_exact: bool) -> Rejection:
    request = row.rejected_request
    return Rejection(row.seq, row.ts, row.reason, request.summary if request else "", is_exact)
