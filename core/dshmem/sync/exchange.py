"""One round with the remote: take in its newest commit, then send what it lacks."""

import os
from collections.abc import Callable, Collection

from msgspec.structs import replace

from dshmem.domain import times
from dshmem.domain.actor import Actor, Source
from dshmem.domain.audit import Verdict
from dshmem.domain.intent import Action, Intent
from dshmem.domain.outcome import Outcome, Status
from dshmem.domain.parts import Part
from dshmem.domain.steps import Reconcile
from dshmem.domain.syncing import SyncReport
from dshmem.domain.text import digest
from dshmem.gate.draft import Draft
from dshmem.gate.gate import Gate, new_gesture
from dshmem.gate.plan import Plan
from dshmem.sync.arrival import Arrival
from dshmem.sync.cards import card_for, waiting_cards
from dshmem.sync.departure import Departure
from dshmem.sync.forgets import Forgets
from dshmem.sync.remote import Snapshot, travels
from dshmem.sync.repository import Repository
from dshmem.sync.state import Cursor, Link, LinkFile


class Round:
    """The store's lock is held while the files are merged and read, never while git transfers."""

    def __init__(
        self, gate: Gate, repository: Repository, link_file: LinkFile, link: Link, head: str
    ) -> None:
        self._gate, self._store = gate, gate.store
        self._repository, self._link_file, self.link = repository, link_file, link
        self._head = Snapshot(repository, head)
        base = self._find_base(head)
        self._base = self._head if base == head else Snapshot(repository, base)
        self._forgets = Forgets(gate, self._base, self._head)
        self._live: dict[str, bytes | None] = {}
        self._waiting: set[Part] = set()
        self._revision = self._store.copies.revision()
        self.report = SyncReport()

    def _find_base(self, head: str) -> str:
        link, base = self.link, self.link.base
        with self._store.locked():  # which finishes a commit that a crash cut short
            if link.arriving and self._store.audit.marked(link.arrival_mark):
                base = link.arriving
        if self._repository.descends(head, link.leaving):
            return link.leaving
        # A history that was replaced cannot say what was deleted, so it is joined anew.
        return base if self._repository.descends(head, base) else ""

    def take_in(self, via: Source | None) -> None:
        """`via` is where a person asked for it, which makes it their last action."""
        base, head = self._base, self._head
        differing = () if base is head else base.tree.items() ^ head.tree.items()
        paths = set(filter(travels, {path for path, _ in differing}))
        base.load(paths)
        head.load(paths)
        machines = "" if base is head else self._repository.machines(base.commit, head.commit)
        self._gate.exclusively(lambda: self._merge(paths, Actor(Source.SYNC, client=machines), via))

    def _merge(self, paths: set[str], actor: Actor, via: Source | None) -> Outcome:
        store, head = self._store, self._head.commit
        self._forgets.settle()
        waiting = waiting_cards(store)
        draft = Draft(store, actor)
        arrival = Arrival(draft, self._base, self._head, self._forgets)
        arrival.merge(paths, waiting.values(), self._maybe_unsent())
        outcome = self._apply(draft, arrival, waiting, via)
        self._keep(base=head)
        # A card that is rejected leaves a difference that no change of a file would show.
        unsent = self._maybe_unsent() | {step.part.path for step in waiting.values()}
        copies = {path: store.copies.get(path).data for path in unsent}
        # A file that is there, but could not be read, has not been deleted.
        unread = [
            p for p, data in copies.items() if data is None and os.path.lexists(store.root / p)
        ]
        self._live = {path: data for path, data in copies.items() if path not in unread}
        self._waiting = {step.part for step in arrival.cards}
        self._revision = store.copies.revision()
        self.report = SyncReport(
            received=len(draft.changes),
            machines=actor.client,
            seq=outcome.row.seq if outcome.row and draft.changes else None,
            forgotten=self._forgets.erased,
            waiting=len(arrival.cards),
            unusable=arrival.unusable + unread,
        )
        return outcome

    def _apply(
        self, draft: Draft, arrival: Arrival, waiting: dict[str, Reconcile], via: Source | None
    ) -> Outcome:
        store, actor = self._store, draft.actor
        outdated = [name for name, step in waiting.items() if step not in arrival.cards]
        cards = [
            card_for(store, step, flags, actor)
            for step, flags in arrival.cards.items()
            if step not in waiting.values()
        ]
        if not (draft.changes or cards or outdated):
            return Outcome(Status.UNCHANGED)
        plan = self._gate.checked(Plan(draft, Intent(Action.SYNC, (), budgeted=False)))
        row = replace(plan.row(Verdict.SAVED if plan.changes else Verdict.OK), reason=actor.client)
        if via and plan.changes:
            row = replace(row, via=via, gesture=new_gesture())
        if cards:
            Cursor.read(store)._replace(level="").write(store)
        mark = f"sync:{os.urandom(8).hex()}"
        self._keep(base=self._base.commit, arriving=self._head.commit, arrival_mark=mark)
        return self._gate.commit(
            row, plan.changes, found_by=[mark], enqueue=cards, dequeue=outdated
        )

    def _maybe_unsent(self) -> set[str]:
        copies, cursor = self._store.copies, Cursor.read(self._store)
        was_level = cursor.level and cursor.level == self._base.commit
        if was_level and cursor.forgets == copies.revision().forgets:
            return set(filter(travels, copies.changed_since(cursor.revision)))
        return set(filter(travels, {*copies.changed_since(0), *self._head.tree}))

    def send(self, allowed: Collection[str], meanwhile: Callable[[], object]) -> None:
        """`meanwhile` starts work that can go on while git does."""
        departure = Departure(self._head, self._forgets, self._waiting, allowed)
        departure.gather(self._live)
        departure.check_removals(self._store.audit)
        commit = self._head.commit
        if files := departure.files:
            meanwhile()
            commit = self._repository.commit(commit, files)
            self._keep(base=self._head.commit, leaving=commit)
            self._repository.push(commit, self.link.branch)
        self.link = replace(self.link, synced=times.now())
        self._keep(base=commit)
        unusable = sorted({*self.report.unusable, *departure.unusable})
        left = sorted(map(digest, {*departure.left, *unusable, *(p.path for p in self._waiting)}))
        revision = self._revision
        Cursor(revision.number, revision.forgets, left, "" if left else commit).write(self._store)
        self.report = self.report._replace(
            sent=len(files),
            kept_back=departure.kept_back,
            unusable=unusable,
        )

    def _keep(
        self, *, base: str, arriving: str = "", arrival_mark: str = "", leaving: str = ""
    ) -> None:
        link = replace(
            self.link, base=base, arriving=arriving, arrival_mark=arrival_mark, leaving=leaving
        )
        if link != self._link_file.read():
            self._link_file.write(link)
        self.link = link
