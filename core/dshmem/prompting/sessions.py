"""Freezes the block at a session's first step, and tells the session what has changed since."""

from msgspec.structs import replace

from dshmem.domain import times
from dshmem.domain.actor import Actor
from dshmem.domain.audit import AuditKind, AuditRow, Verdict
from dshmem.domain.intent import Action
from dshmem.domain.note_line import note_line
from dshmem.domain.records import NoteInfo
from dshmem.domain.sessions import BlockBasis, Fact, FrozenSession, SessionContext
from dshmem.domain.text import indented
from dshmem.prompting.block import NOTE_FACT, SECTION_FACT, build_block, newest_notes
from dshmem.store import marks
from dshmem.store.store import Store

MAX_UPDATE_CHARS = 2000
_DECISIONS_TOLD = 10
_NO_FACT = Fact("", "")


class Sessions:
    def __init__(self, store: Store) -> None:
        self._store, self._frozen, self._say = store, store.sessions, store.say

    def step(self, actor: Actor, *, fork: bool) -> SessionContext:
        notes = newest_notes(self._store, actor.place)
        block = build_block(self._store, actor.place, notes)
        if not block.parts:
            return SessionContext("", "")
        frozen = self._frozen.get(actor.session)
        if frozen is None and fork and (parent := self._frozen.get(actor.parent)) and parent.block:
            frozen = self._keep(parent._replace(id=actor.session), actor)
        now = BlockBasis(actor.place, self._store.contents.settings().language, block.facts)
        then = frozen and frozen.basis
        if frozen and then and (then.place, then.language) == (now.place, now.language):
            changes = self._changes(then.facts, now.facts, notes, actor)
            update, told = self._update(changes, frozen, actor)
            if len(update) <= MAX_UPDATE_CHARS:
                return self._context(frozen, update, told)
        since = frozen.told if frozen else 0
        frozen = self._keep(FrozenSession(actor.session, 0, since, since, block.text, now), actor)
        return self._context(frozen, *self._update([], frozen, actor))

    def _context(self, frozen: FrozenSession, update: str, told: int) -> SessionContext:
        if told > frozen.told:
            self._frozen.note_told(frozen.id, told)
        return SessionContext(frozen.block or "", update)

    def _keep(self, frozen: FrozenSession, actor: Actor) -> FrozenSession:
        frozen = frozen._replace(ts=times.now())
        row = AuditRow.by(actor, Action.SNAPSHOT, AuditKind.READ, Verdict.OK)
        with self._store.ledger.transaction():
            self._frozen.put(frozen)
            self._store.audit.add(replace(row, text=frozen.block or ""))
        return frozen

    def _changes(
        self, then: dict[str, Fact], now: dict[str, Fact], notes: list[NoteInfo], actor: Actor
    ) -> list[str]:
        now = dict(now)
        for note in notes:
            if note.session not in ("", actor.session) and NOTE_FACT + note.path not in then:
                del now[NOTE_FACT + note.path]
        sees = self._store.contents.note_filter(actor.place)
        # A note that newer ones pushed off the list has not changed.
        for key in then.keys() - now.keys():
            if not key.startswith(NOTE_FACT):
                continue
            kept = self._store.copies.notes.at(key.removeprefix(NOTE_FACT))
            if kept and sees(kept.place):
                now[key] = Fact(then[key].where, note_line(kept, self._say))
        lines = []
        for key in then | now:
            old, new = then.get(key, _NO_FACT), now.get(key, _NO_FACT)
            if old == new:
                continue
            removed, added = [old.text], [new.text]
            if key.startswith(SECTION_FACT):  # a section changes a line at a time
                old_lines, new_lines = old.text.split("\n"), new.text.split("\n")
                removed = [line for line in old_lines if line not in new_lines]
                added = [line for line in new_lines if line not in old_lines]
            lines += self._told("model.no_longer", old.where, removed)
            lines += self._told("model.now", new.where, added)
        return lines

    def _told(self, phrase: str, where: str, texts: list[str]) -> list[str]:
        return [
            self._say(phrase, where=where, text=indented(text.removeprefix("- ")))
            for text in texts
            if text.strip()
        ]

    def _update(self, changes: list[str], frozen: FrozenSession, actor: Actor) -> tuple[str, int]:
        """Names a rejected request by its id only: nobody approved its text."""
        rows = self._store.audit.marked(marks.to_tell(actor.session), frozen.since)[
            -_DECISIONS_TOLD:
        ]
        lines = changes + list(map(self._decision, rows))
        update = "\n".join([self._say("model.update"), *lines]) if lines else ""
        return update, rows[-1].seq if rows else 0

    def _decision(self, row: AuditRow) -> str:
        name = "undone" if row.undone else row.outcome + "_why" * bool(row.reason)
        return self._say(f"model.was_{name}", id=row.request, reason=row.reason)
