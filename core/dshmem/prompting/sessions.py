"""Freezes the block at a session's first step, and tells the session what has changed since."""

import json
from typing import NamedTuple

from dshmem.domain import times
from dshmem.gate.diff import diff
from dshmem.gate.intent import Actor
from dshmem.prompting.block import Block, Facts, build_block, indented, newest_notes, note_line
from dshmem.store.formats.notes import NoteInfo
from dshmem.store.ledger.audit import READ, Row
from dshmem.store.store import Store
from dshmem.system.projects import Place

MAX_UPDATE_CHARS = 2000
_DECISIONS_TOLD = 10


class Frozen(NamedTuple):
    id: str
    ts: int
    since: int  # decisions after this audit row belong in the update
    told: int  # the last decision that an update has carried
    block: str | None
    state: str | None

    @property
    def place(self) -> Place:
        return Place(*json.loads(self.state or "{}").get("view", [])[:3])


class Context(NamedTuple):
    block: str
    update: str


class Sessions:
    def __init__(self, store: Store) -> None:
        self._store, self._ledger, self._say = store, store.ledger, store.say

    def _get(self, session: str) -> Frozen | None:
        rows = self._ledger.rows("SELECT * FROM sessions WHERE id = ?", session)
        return Frozen(*rows[0]) if rows else None

    def recent(self, limit: int) -> list[Frozen]:
        sql = "SELECT * FROM sessions WHERE block IS NOT NULL ORDER BY ts DESC LIMIT ?"
        return [Frozen(*row) for row in self._ledger.rows(sql, limit)]

    def thaw(self, session: str) -> None:
        self._ledger.run("UPDATE sessions SET block = NULL, state = NULL WHERE id = ?", session)

    def step(self, actor: Actor, *, fork: bool) -> Context:
        notes = newest_notes(self._store)
        block = build_block(self._store, actor.place, notes)
        if not block.parts:
            return Context("", "")
        frozen = self._get(actor.session)
        if frozen is None and fork and (parent := self._get(actor.parent)) and parent.block:
            frozen = self._keep(parent._replace(id=actor.session), actor)
        if frozen and frozen.block and frozen.state:
            state = json.loads(frozen.state)
            if state["view"] == self._view(actor):
                changes = self._changes(state["facts"], block.facts, notes, actor)
                update, told = self._update(changes, frozen, actor)
                if len(update) <= MAX_UPDATE_CHARS:
                    return self._context(frozen, update, told)
        frozen = self._freeze(block, frozen, actor)
        return self._context(frozen, *self._update([], frozen, actor))

    def _view(self, actor: Actor) -> list[str]:
        return [*actor.place, self._store.contents.settings().language]

    def _context(self, frozen: Frozen, update: str, told: int) -> Context:
        if told > frozen.told:
            self._ledger.run("UPDATE sessions SET told = ? WHERE id = ?", told, frozen.id)
        return Context(frozen.block or "", update)

    def _freeze(self, block: Block, old: Frozen | None, actor: Actor) -> Frozen:
        since = old.told if old else 0
        state = json.dumps({"view": self._view(actor), "facts": block.facts}, ensure_ascii=False)
        return self._keep(Frozen(actor.session, 0, since, since, block.text, state), actor)

    def _keep(self, frozen: Frozen, actor: Actor) -> Frozen:
        frozen = frozen._replace(ts=times.now())
        row = Row(action="snapshot", kind=READ, source=actor.source, session=actor.session)
        with self._ledger.transaction():
            self._ledger.run("INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?)", *frozen)
            self._store.audit.add(
                row._replace(workspace=actor.place.workspace, text=frozen.block or "")
            )
        return frozen

    def _changes(self, then: Facts, now: Facts, notes: list[NoteInfo], actor: Actor) -> list[str]:
        now = dict(now)
        for note in notes:
            if note.session not in ("", actor.session) and f"note:{note.path}" not in then:
                del now[f"note:{note.path}"]
        # A note that newer ones pushed off the list has not changed.
        for key in then.keys() - now.keys():
            if key.startswith("note:") and (kept := self._store.copies.note_at(key[5:])):
                now[key] = [then[key][0], note_line(kept, actor.place, self._say)]
        lines = []
        for key in then | now:
            (was_at, was), (is_at, text) = then.get(key, ("", "")), now.get(key, ("", ""))
            if key.startswith("core:"):
                edits = [(line.sign, line.text) for line in diff(was, text)]
            else:
                edits = [] if (was_at, was) == (is_at, text) else [("-", was), ("+", text)]
            for sign, words in edits:
                if sign in "+-" and words.strip():
                    name, where = (
                        ("model.now", is_at) if sign == "+" else ("model.no_longer", was_at)
                    )
                    lines.append(
                        self._say(name, where=where, text=indented(words.removeprefix("- ")))
                    )
        return lines

    def _update(self, changes: list[str], frozen: Frozen, actor: Actor) -> tuple[str, int]:
        """Names a rejected request by its id only: nobody approved its text."""
        rows = self._store.audit.marked(f"tell:{actor.session}", frozen.since)[-_DECISIONS_TOLD:]
        lines = changes + list(map(self._decision, rows))
        update = "\n".join([self._say("model.update"), *lines]) if lines else ""
        return update, rows[-1].seq if rows else 0

    def _decision(self, row: Row) -> str:
        name = "undone" if row.undone else row.outcome + "_why" * bool(row.reason)
        return self._say(f"model.was_{name}", id=row.request, reason=row.reason)
