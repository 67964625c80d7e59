"""Undo: the inverse of a change, merged into whatever has happened since."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from dshmem.domain.actor import Actor, Source
from dshmem.domain.audit import (
    AuditFilter,
    AuditRow,
    FlagChange,
    Kept,
    Proposed,
    Rejected,
    RowDetail,
    RowFlag,
    Undid,
    Verdict,
)
from dshmem.domain.diff import merge
from dshmem.domain.files import CONFIG, PERSONA, Change, kind_of
from dshmem.domain.frontmatter import Document
from dshmem.domain.intent import Action, Intent
from dshmem.domain.kinds import Kind
from dshmem.domain.outcome import Outcome
from dshmem.domain.page import PAGE
from dshmem.domain.request import Request
from dshmem.domain.text import decode
from dshmem.errors import Code, DshmemError, conflict, invalid
from dshmem.gate.budgets import PlacedUsage, usage_after
from dshmem.gate.draft import Draft
from dshmem.gate.gate import Gate, new_gesture
from dshmem.gate.plan import Plan
from dshmem.store.store import Store

_INDIVISIBLE = (Action.CONSOLIDATE, Action.MOVE)  # half of one of these would lose the text
_LASTING = (Code.CONFLICT, Code.BUDGET_EXCEEDED, Code.QUEUE_FULL)  # would stop the next try too
_STAMPS = ("updated", "version", "session")


def _revert(draft: Draft, change: Change) -> None:
    path, current = change.path, draft.read(change.path)
    if current in (change.after, change.before):
        draft.write(path, change.before)
        return
    sides = (change.after, current, change.before)
    merged = None
    if None not in sides or kind_of(path) in (Kind.CORE, Kind.SETTINGS):
        base, now, wanted = (decode(side or b"", path) for side in sides)
        if path not in (PAGE, CONFIG):
            # Every edit changes these, and they must not make two edits collide.
            stamps = {key: Document(now).get(key) or None for key in _STAMPS}
            base, wanted = (Document(text).edited(stamps) for text in (base, wanted))
        merged = merge(base, now, wanted)
    if merged is None:
        raise conflict("error.undo_collides", path=path)
    draft.write_text(path, merged)


class _Reversal:
    """Gathers what taking back some rows does to files, flags and the queue."""

    def __init__(self, store: Store, via: Source) -> None:
        self.draft = Draft(store, Actor(via))
        self.flags: list[FlagChange] = []
        self.enqueue: list[Request] = []
        self.dequeue: list[str] = []

    def take_back(self, row: AuditRow, path: str | None) -> None:
        only = None if row.action in _INDIVISIBLE else path
        changes = self.draft.store.audit.changes(row.seq, path=only)
        if row.undone:
            raise conflict("error.already_undone", seq=row.seq)
        part_forgotten = not only and len(changes) < row.files
        if (part_forgotten and self._redoes_a_merge(row)) or not (changes or row.has_side_effect):
            raise invalid("error.cannot_undo", seq=row.seq)
        for change in reversed(changes):
            _revert(self.draft, change)
        if len(changes) >= row.files or not only:
            self.flags.append(FlagChange(row.seq, RowFlag.UNDONE, True))
            self.flags.append(FlagChange(row.seq, RowFlag.UNREVIEWED, False))
            self._take_back_side_effect(row.detail)

    def _redoes_a_merge(self, row: AuditRow) -> bool:
        """With its result forgotten, that would only delete its sources."""
        if not isinstance(row.detail, Undid):
            return False
        audit = self.draft.store.audit
        try:
            return any(
                audit.get(flag.seq).action == Action.CONSOLIDATE for flag in row.detail.flags
            )
        except DshmemError:  # pruned, so it may have been one
            return True

    def _take_back_side_effect(self, side_effect: RowDetail | None) -> None:
        match side_effect:
            case Rejected(request) if request:
                self.enqueue.append(request)
            case Kept(seqs):
                self.flags += [FlagChange(seq, RowFlag.UNREVIEWED, True) for seq in seqs]
            case Undid(flags):
                undone = (change for change in flags if change.flag is RowFlag.UNDONE)
                self.flags += [replace(change, value=not change.value) for change in undone]
            case Proposed(request_ids):
                self.dequeue += request_ids


class Undo:
    """By a person at one front end."""

    def __init__(self, gate: Gate, via: Source) -> None:
        self._gate, self._audit, self._via = gate, gate.store.audit, via

    def rows(self, seqs: Sequence[int], path: str | None = None) -> Outcome:
        """Take back audit rows, all or none. With a path, only what they did to that file."""

        def work() -> Outcome:
            rows = [self._audit.get(seq) for seq in sorted(set(seqs), reverse=True)]
            return self._undo(rows, new_gesture(), path)

        return self._gate.exclusively(work)

    def last(self) -> Outcome:
        """Take back the person's latest action that can be. Repeating this goes further back."""

        def work() -> Outcome:
            for passed, rows in enumerate(self._audit.gestures()):
                if reversible := list(filter(self._is_reversible, rows)):
                    return self._undo_or_pass_over(reversible)._replace(passed=passed)
            raise invalid("error.nothing_to_undo")

        return self._gate.exclusively(work)

    def _is_reversible(self, row: AuditRow) -> bool:
        return row.has_side_effect or bool(self._audit.changes(row.seq, 1))

    def _undo_or_pass_over(self, rows: list[AuditRow]) -> Outcome:
        try:
            return self._undo(rows, "")
        except DshmemError as error:
            if error.code not in _LASTING:
                raise
            self._audit.pass_over(rows[0].gesture)
            cause = self._gate.store.say(error.key, **error.details)
            details = error.details | {"cause": cause, "seq": rows[0].seq}
            raise DshmemError(error.code, "error.undo_passed", **details) from None

    def session(self, session: str) -> Outcome:
        rows = self._audit.newest(AuditFilter(session=session)) if session else ()
        seqs = [row.seq for row in rows if row.files and not row.undone]
        if not seqs:
            raise invalid("error.nothing_to_undo")
        return self.rows(seqs)

    def _undo(self, rows: list[AuditRow], gesture: str, path: str | None = None) -> Outcome:
        reversal = _Reversal(self._gate.store, self._via)
        for row in rows:
            reversal.take_back(row, path)
        plan = Plan(reversal.draft, Intent(Action.UNDO, ()))
        self._gate.checked(plan, partial(self._was_as_full, rows[-1].seq))
        row = replace(
            plan.row(Verdict.SAVED),
            via=self._via,
            gesture=gesture,
            text=rows[0].text,
            reason=" ".join(f"#{row.seq}" for row in rows[:20]),
            detail=Undid(tuple(reversal.flags)) if plan.changes else None,
        )
        if not plan.changes:
            row = replace(row, item=rows[0].item, layer=rows[0].layer)
        return self._gate.commit(
            row,
            plan.changes,
            enqueue=reversal.enqueue,
            dequeue=reversal.dequeue,
            flags=reversal.flags,
        )

    def _was_as_full(self, seq: int, placed: PlacedUsage) -> bool:
        """Undo may put a budget back over its limit, as far as it was before that row."""
        later = [*self._audit.entry_changes_since(seq), *self._audit.changes(seq, path=PAGE)]
        later += self._audit.changes(seq, path=PERSONA)
        back = [Change(change.path, change.after, change.before) for change in later]
        return any(
            (then.usage.target, then.place) == (placed.usage.target, placed.place)
            and placed.usage.needed <= then.usage.needed
            for then in usage_after(self._gate.store.contents, back, "")
        )
