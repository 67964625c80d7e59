"""Finds a person's earlier rejection of what is asked for again.

It reads the audit log and stores nothing of its own, so undo and forget need not know of it.
"""

from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from dshmem.domain.actor import Actor
from dshmem.domain.audit import AuditKind, AuditRow, Rejected, Verdict
from dshmem.domain.diff import Sign
from dshmem.domain.intent import Intent
from dshmem.domain.place import Place
from dshmem.domain.relation import Rejection, Relation
from dshmem.domain.request import Request
from dshmem.domain.screening import MASK, masked_under
from dshmem.domain.steps import TextStep, wording_of
from dshmem.domain.text import fold, one_line
from dshmem.search.facts.relation import corrects
from dshmem.search.facts.statements import Statement, of_intent
from dshmem.search.likeness import Likeness
from dshmem.store import marks
from dshmem.store.ledger.copies import Revision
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


class _Refused:
    """A rejection's row, with what every later write is compared with."""

    def __init__(self, row: AuditRow) -> None:
        self.row, self.request = row, row.rejected_request
        self.audience = self.request.audience if self.request else Place()

    @cached_property
    def texts(self) -> list[str]:
        return _texts(self.request.intent) if self.request else []

    @cached_property
    def statements(self) -> list[Statement]:
        return of_intent(self.request.intent) if self.request else []


class Rejections:
    def __init__(self, store: Store, likeness: Likeness) -> None:
        self._store, self._likeness = store, likeness
        self._read: dict[int, _Refused] = {}
        self._read_at: Revision | None = None

    def of(self, intent: Intent, actor: Actor) -> Rejection | None:
        """The latest of this very text, or else the one that it is most like a rewording of."""
        return self._among(self._standing(), intent, actor, wait=False)

    def of_all(self, requests: Sequence[Request], *, wait: bool) -> list[Rejection | None]:
        standing = self._standing() if requests else []
        return [self._among(standing, one.intent, one.actor, wait=wait) for one in requests]

    def overruled_by(self, request: Request) -> list[str]:
        """Marks for the row that approves it, which end the rejections of the very same thing."""
        return [
            marks.of_overruling(one.row.seq)
            for one in self._standing()
            if one.request and one.request.intent.steps == request.intent.steps
        ]

    def _standing(self) -> list[_Refused]:
        """A row is decoded once, unless a forget may have rewritten it."""
        audit, revision = self._store.audit, self._store.copies.revision()
        read = self._read if self._read_at and revision.continues(self._read_at) else {}
        seqs = audit.rejections(_REMEMBERED)
        if unread := [seq for seq in seqs if seq not in read]:
            read = read | {row.seq: _Refused(row) for row in audit.numbered(unread)}
        self._read = read = {seq: read[seq] for seq in seqs if seq in read}
        self._read_at = revision
        if not (read and (overruled := set(audit.standing(marks.OVERRULED)))):
            return list(read.values())
        return [one for seq, one in read.items() if marks.of_overruling(seq) not in overruled]

    def _among(
        self, standing: Sequence[_Refused], intent: Intent, actor: Actor, *, wait: bool
    ) -> Rejection | None:
        if not standing:
            return None
        sees, texts = self._store.contents.note_filter(actor.place), _texts(intent)
        comparable = []
        for one in standing:
            if one.request is None:
                if one.row.workspace == actor.place.workspace and _is_same_secret(one.row, intent):
                    return _rejection(one.row, is_exact=True)
            elif sees(one.audience):
                if one.request.intent.steps == intent.steps or (texts and texts == one.texts):
                    return _rejection(one.row, is_exact=True)
                comparable.append(one)
        return self._reworded(intent, comparable[:_COMPARED_BY_MEANING], wait)

    def _reworded(self, intent: Intent, others: Sequence[_Refused], wait: bool) -> Rejection | None:
        """A correction of what was rejected is what the person asked for, and no rewording."""
        refused = {said: one.row for one in reversed(others) for said in one.statements}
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
