"""Undo: the inverse of a change, merged into whatever has happened since."""

import json
from collections.abc import Sequence

from dshmem.domain.page import PAGE
from dshmem.domain.text import decode
from dshmem.errors import conflict, invalid
from dshmem.gate.diff import merge
from dshmem.gate.draft import Draft
from dshmem.gate.gate import Gate, new_gesture
from dshmem.gate.intent import Actor, Intent
from dshmem.gate.plan import Plan
from dshmem.gate.requests import Outcome
from dshmem.store.files.journal import Commit
from dshmem.store.formats.frontmatter import Document
from dshmem.store.formats.paths import Change, kind_of
from dshmem.store.formats.settings import CONFIG
from dshmem.store.ledger.audit import REFUSED, Filter, Row

_INDIVISIBLE = ("consolidate", "move")  # half of one of these would lose the text
_STAMPS = ("updated", "version", "session")


def _revert(draft: Draft, change: Change) -> None:
    path, current = change.path, draft.read(change.path)
    if current in (change.after, change.before):
        draft.write(path, change.before)
        return
    sides = (change.after, current, change.before)
    merged = None
    if None not in sides or kind_of(path) in ("core", "settings"):
        base, now, wanted = (decode(side or b"", path) for side in sides)
        if path not in (PAGE, CONFIG):
            # Every edit changes these, and they must not make two edits collide.
            stamps = {key: Document(now).get(key) or None for key in _STAMPS}
            base, wanted = (Document(text).edited(stamps) for text in (base, wanted))
        merged = merge(base, now, wanted)
    if merged is None:
        raise conflict("error.undo_collides", path=path)
    draft.write_text(path, merged)


class Undo:
    def __init__(self, gate: Gate) -> None:
        self._gate, self._store = gate, gate.store

    def rows(self, seqs: Sequence[int], via: str, path: str | None = None) -> Outcome:
        """Take back audit rows, all or none. With a path, only what they did to that file."""
        audit = self._store.audit
        return self._gate.exclusively(
            lambda: self._undo(
                [audit.get(seq) for seq in sorted(seqs, reverse=True)], via, new_gesture(), path
            )
        )

    def last(self, via: str) -> Outcome:
        """Take back the person's latest action. Repeating this goes further back."""

        def work() -> Outcome:
            if rows := self._store.audit.last_gesture():
                return self._undo(rows, via, "")
            raise invalid("error.nothing_to_undo")

        return self._gate.exclusively(work)

    def session(self, session: str, via: str) -> Outcome:
        rows = self._store.audit.newest(Filter(session=session)) if session else ()
        seqs = [row.seq for row in rows if row.files and not row.undone]
        if not seqs:
            raise invalid("error.nothing_to_undo")
        return self.rows(seqs, via)

    def _undo(self, rows: list[Row], via: str, gesture: str, path: str | None = None) -> Outcome:
        draft, commit = Draft(self._store, Actor(via)), Commit(Row())
        for row in rows:
            only = None if row.action in _INDIVISIBLE else path
            changes = self._store.audit.changes(row.seq, path=only)
            if row.undone:
                raise conflict("error.already_undone", seq=row.seq)
            if not (changes or row.detail):
                raise invalid("error.cannot_undo", seq=row.seq)
            for change in reversed(changes):
                _revert(draft, change)
            if len(changes) >= row.files or not only:
                commit.flags += [("undone", row.seq, 1), ("unreviewed", row.seq, 0)]
                self._restore_queue_and_flags(row, commit)
        plan = Plan(draft, Intent("undo", ()))
        self._check(plan)
        described = plan.row("saved") if plan.changes else rows[0]
        commit.changes = plan.changes
        commit.row = Row(
            action="undo",
            kind=described.kind if plan.changes else "entry",
            outcome="saved",
            source=via,
            via=via,
            gesture=gesture,
            item=described.item,
            track=described.track,
            scope=described.scope,
            text=rows[0].text,
            reason=" ".join(f"#{row.seq}" for row in rows[:20]),
            detail=json.dumps(commit.flags) if plan.changes else "",
        )
        return self._gate.commit(commit)

    def _check(self, plan: Plan) -> None:
        if plan.changes and all(change.path != CONFIG for change in plan.changes):
            self._gate.check_settings()
        if error := plan.budget_error():
            raise error

    def _restore_queue_and_flags(self, row: Row, commit: Commit) -> None:
        if not row.detail:
            return
        if row.kind == REFUSED:
            commit.enqueue.append(json.loads(row.detail))
        elif row.action == "keep":
            commit.flags += [("unreviewed", int(seq), 1) for seq in row.detail.split()]
        elif row.action == "undo":
            flags = json.loads(row.detail)
            commit.flags += [
                (flag, seq, 1 - value) for flag, seq, value in flags if flag == "undone"
            ]
        elif row.action == "import":
            commit.resolve += row.detail.split()
