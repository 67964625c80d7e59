"""What only a person can do."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING

from dshmem.domain.actor import Actor, Source
from dshmem.domain.place import Place
from dshmem.memory.parts import Access, Parts, fresh

if TYPE_CHECKING:
    from dshmem.domain.audit import AuditRow
    from dshmem.domain.findings import Finding, Remedy
    from dshmem.domain.forgetting import ForgetPlan
    from dshmem.domain.intent import Intent
    from dshmem.domain.outcome import Outcome, Progress
    from dshmem.domain.request import LeftOut, Request, Similar
    from dshmem.exchange.plan import Imported, ImportPlan
    from dshmem.gate.decisions import Decisions
    from dshmem.gate.undo import Undo
    from dshmem.memory.syncing import Syncing


class Person(Access):
    """`via` names their front end in the audit log."""

    def __init__(self, parts: Parts, via: Source) -> None:
        super().__init__(parts)
        self._via, self._gate = via, parts.gate

    @property
    def _decisions(self) -> Decisions:
        from dshmem.gate.decisions import Decisions

        return Decisions(self._gate, self._via)

    @property
    def _undo(self) -> Undo:
        from dshmem.gate.undo import Undo

        return Undo(self._gate, self._via)

    def start_afresh(self, *, restore: bool = False) -> None:
        """Make a missing store anew: empty, or with its files as they were last seen."""
        self._store.guarded(lambda: self._store.start_afresh(restore=restore))

    @fresh
    def approve(
        self, reference: str, seal: str | None = None, instead: Intent | None = None
    ) -> Outcome:
        """`seal` names the diff that was shown. `instead` is the approver's edit of the request."""
        return self._decisions.approve(reference, seal, instead)

    @fresh
    def approve_in_place_of(self, reference: str, seal: str | None, other: Similar) -> Outcome:
        """Save a request instead of a stored item, a line of a section, or another request."""
        return self._decisions.approve_in_place_of(reference, seal, other)

    @fresh
    def reject(self, reference: str, reason: str = "") -> Outcome:
        return self._decisions.reject(reference, reason)

    @fresh
    def decide_all(self, requests: Sequence[Request], *, approve: bool) -> list[LeftOut]:
        return self._decisions.decide_all(requests, approve=approve)

    @fresh
    def allow_kind(self, request: Request, seal: str) -> Outcome:
        return self._decisions.allow_kind(request, seal)

    @fresh
    def keep(self, rows: Sequence[AuditRow]) -> Outcome:
        return self._decisions.keep(rows)

    @fresh
    def not_relevant(self, seq: int) -> Outcome:
        """Of the recall that this audit row logs."""
        from dshmem.gate.dismissal import dismiss

        return dismiss(self._gate, seq, self._via)

    @fresh
    def apply(self, intent: Intent, place: Place = Place()) -> Outcome:
        """Their own edit."""
        return self._gate.apply(intent, Actor(self._via, place))

    @fresh
    def settle(self, finding: Finding, remedy: Remedy, text: str = "") -> Outcome:
        """One change, which undo takes back. `text` is their own, for a rewrite."""
        from dshmem.domain.findings import Remedy
        from dshmem.gate.acceptance import accept
        from dshmem.tidy.remedies import remedy_for

        if remedy is Remedy.ACCEPT:
            return accept(self._gate, finding, self._via)
        with self._store.locked():
            self._store.refresh_notes()
            return self.apply(remedy_for(self._store, finding, remedy, text))

    @fresh
    def undo(self, *seqs: int, path: str | None = None) -> Outcome:
        """Take back audit rows or, given none, their last action."""
        return self._undo.rows(seqs, path) if seqs else self._undo.last()

    @fresh
    def undo_session(self, session: str) -> Outcome:
        from dshmem.store.past.stories import find_session

        return self._undo.session(find_session(self._store, session))

    @fresh
    def forget(self, shown: ForgetPlan) -> Outcome:
        from dshmem.gate.forgetting import forget

        return forget(self._gate, shown, self._via)

    def syncing(
        self, *, may_prompt: bool = False, should_stop: Callable[[], bool] = lambda: False
    ) -> Syncing:
        """With `may_prompt`, git can ask for a password at the terminal."""
        from dshmem.memory.syncing import Syncing
        from dshmem.sync.git import Git

        return Syncing(self._parts, self._via, Git(may_prompt=may_prompt, should_stop=should_stop))

    @fresh
    def apply_import(
        self, plan: ImportPlan, skipped: Collection[int] = (), progress: Progress | None = None
    ) -> Imported:
        from dshmem.exchange.importing import Replanning
        from dshmem.exchange.plan import Imported
        from dshmem.gate.imports import apply_import

        again = Replanning(self._store, plan, skipped)
        outcome = apply_import(self._gate, again.delivery, Actor(self._via), progress)
        return Imported(again.plan, outcome)
