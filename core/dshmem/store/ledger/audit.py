"""The audit log's rows, the file changes that belong to each, and the marks that find them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from dshmem.domain import times
from dshmem.domain.audit import (
    AuditFilter,
    AuditKind,
    AuditRow,
    AuditView,
    FlagChange,
    RowDetail,
    Verdict,
)
from dshmem.domain.files import Change, LoggedChange, kind_of
from dshmem.domain.intent import Action
from dshmem.domain.kinds import Kind, Layer
from dshmem.domain.limits import MAX_PENDING
from dshmem.errors import Json, not_found
from dshmem.store.ledger.database import Ledger
from dshmem.store.marks import ACCEPTED

_SCAN_ROWS = 5000
_PAGE_ROWS = 256
_DETAIL: msgspec.json.Decoder[RowDetail] = msgspec.json.Decoder(RowDetail)


class SessionTally(NamedTuple):
    first: int
    last: int
    recalled: int
    looked_up: int
    saved: int


_ROW = (
    "seq, ts, action, kind, outcome, source, session, workspace, track, scope, item, files,"
    " request, via, gesture, unreviewed, undone, reason, text, detail, message"
)
_COLUMN_NAMES = _ROW.split(", ")


def _load(values: Sequence[Any]) -> AuditRow:
    fields = dict(zip(_COLUMN_NAMES, values, strict=True))
    fields["layer"] = Layer.named(fields.pop("track"), fields.pop("scope"))
    fields["via"] = fields["via"] or None
    fields["detail"] = _DETAIL.decode(fields["detail"]) if fields["detail"] else None
    return msgspec.convert(fields, AuditRow, strict=False)


def _columns(row: AuditRow) -> Json:
    columns = msgspec.structs.asdict(row)
    for name in ("seq", "layer", "detail"):
        del columns[name]
    return columns | {
        "ts": row.ts or times.now(),
        "track": row.layer.track if row.layer else "",
        "scope": row.layer.scope if row.layer else "",
        "via": row.via or "",
        "detail": msgspec.json.encode(row.detail).decode() if row.detail else "",
    }


class Audit:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def add(self, row: AuditRow, changes: Iterable[Change] = (), marks: Iterable[str] = ()) -> int:
        columns = _columns(row)
        sql = f"INSERT INTO audit ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        with self._ledger.transaction():
            seq = self._ledger.run(sql, *columns.values())
            self.attach(seq, changes)
            self._ledger.run_many(
                "INSERT OR IGNORE INTO marks VALUES (?, ?)", ((mark, seq) for mark in marks)
            )
        return seq

    def attach(self, seq: int, changes: Iterable[Change]) -> None:
        if rows := [(seq, change.path, change.before, change.after) for change in changes]:
            self._ledger.run_many("INSERT INTO changes VALUES (?, ?, ?, ?)", rows)
            self._ledger.run("UPDATE audit SET files = files + ? WHERE seq = ?", len(rows), seq)
            if any(kind_of(path) is Kind.NOTES for _, path, _, _ in rows):
                self._ledger.bump("notes-changed")

    def set_flag(self, change: FlagChange) -> None:
        sql = f"UPDATE audit SET {change.flag} = ? WHERE seq = ?"
        self._ledger.run(sql, change.value, change.seq)

    def _select(self, clause: str, *values: object) -> list[AuditRow]:
        return list(map(_load, self._ledger.rows(f"SELECT {_ROW} FROM {clause}", *values)))

    def get(self, seq: int) -> AuditRow:
        for row in self._select("audit WHERE seq = ?", seq if 0 < seq < 2**63 else 0):
            return row
        raise not_found("error.no_audit_row", seq=seq)

    def last_seq(self) -> int:
        return self._ledger.value("SELECT max(seq) FROM audit") or 0

    def changes(self, seq: int, limit: int = -1, path: str | None = None) -> list[Change]:
        sql = "SELECT path, before, after FROM changes WHERE seq = ? AND path = ifnull(?, path)"
        return [Change(*row) for row in self._ledger.rows(f"{sql} LIMIT ?", seq, path, limit)]

    def changes_to(self, path: str) -> list[LoggedChange]:
        """Oldest first."""
        sql = "SELECT seq, before, after FROM changes WHERE path = ? ORDER BY seq"
        return [
            LoggedChange(seq, Change(path, before, after))
            for seq, before, after in self._ledger.rows(sql, path)
        ]

    def renamings(self, change: Change) -> list[LoggedChange]:
        """Outside edits that made a file of the bytes that this one removed, or the reverse."""
        sql = (
            "SELECT seq, path FROM changes JOIN audit USING (seq)"
            " WHERE before IS ? AND after IS ? AND path != ? AND kind = 'external'"
        )
        rows = self._ledger.rows(sql, change.after, change.before, change.path)
        return [LoggedChange(seq, Change(path, change.after, change.before)) for seq, path in rows]

    def paths_that_held(self, text: str) -> list[str]:
        sql = (
            "SELECT path FROM changes WHERE instr(before, ?1) OR instr(after, ?1)"
            " UNION SELECT path FROM files WHERE instr(data, ?1)"
        )
        return [path for (path,) in self._ledger.rows(sql, text.encode())]

    def second_hand(self) -> list[AuditRow]:
        """The rows, other than reads, whose text is not taken from changes of their own."""
        return self._select("audit WHERE kind != 'read' AND (files = 0 OR action = 'undo')")

    def messages_beside(self, seqs: Iterable[int]) -> set[str]:
        """The ids of the messages that any other row follows."""
        sql = "SELECT DISTINCT message FROM audit WHERE seq NOT IN (SELECT value FROM json_each(?))"
        return {message for (message,) in self._ledger.rows(sql, json.dumps(list(seqs)))}

    def note_deletions(self, limit: int) -> list[LoggedChange]:
        """The last change of each note that is gone, newest first."""
        sql = (
            "SELECT max(seq), path, before, after FROM changes"
            " WHERE path > 'notes/' AND path < 'notes0' AND path NOT IN (SELECT path FROM notes)"
            " GROUP BY path ORDER BY 1 DESC LIMIT ?"
        )
        return [LoggedChange(seq, Change(*rest)) for seq, *rest in self._ledger.rows(sql, limit)]

    def marked(self, name: str, after: int = 0) -> list[AuditRow]:
        clause = "marks JOIN audit USING (seq) WHERE name = ? AND seq > ? ORDER BY seq"
        return self._select(clause, name, after)

    def rejections(self, limit: int) -> list[int]:
        """Those that a person made and has not taken back or forgotten, newest first."""
        sql = (
            "SELECT seq FROM audit WHERE kind = ? AND outcome = ? AND undone = 0 AND detail != ''"
            " ORDER BY seq DESC LIMIT ?"
        )
        return [
            seq for (seq,) in self._ledger.rows(sql, AuditKind.REFUSED, Verdict.REJECTED, limit)
        ]

    def numbered(self, seqs: Sequence[int]) -> list[AuditRow]:
        return self._select("audit WHERE seq IN (SELECT value FROM json_each(?))", json.dumps(seqs))

    def standing(self, prefix: str) -> list[str]:
        """The marks that begin so, of rows that have not been undone."""
        sql = "SELECT name FROM marks JOIN audit USING (seq) WHERE name GLOB ? AND undone = 0"
        return [name for (name,) in self._ledger.rows(sql, f"{prefix}*")]

    def last_reads(self) -> dict[str, int]:
        """When each item was last read by a session."""
        sql = "SELECT item, max(ts) FROM audit WHERE kind = ? AND item != '' GROUP BY item"
        return dict(self._ledger.rows(sql, AuditKind.READ))

    def has_worked_in(self, workspaces: Iterable[str]) -> bool:
        sql = "SELECT 1 FROM audit WHERE workspace = ? LIMIT 1"
        return any(self._ledger.value(sql, workspace) for workspace in workspaces)

    def touching(self, path: str, limit: int) -> list[AuditRow]:
        clause = "changes JOIN audit USING (seq) WHERE path = ? ORDER BY seq DESC LIMIT ?"
        return self._select(clause, path, limit)

    def items_known_to(self, session: str) -> set[str]:
        """The ids that a session was sent, read or wrote since its last compaction."""
        sql = """SELECT item FROM audit INDEXED BY audit_session
            WHERE session = ?1 AND kind IN ('recall', 'read', 'notes') AND seq > ifnull(
            (SELECT max(seq) FROM audit INDEXED BY audit_session
                WHERE session = ?1 AND action = ?2), 0)"""
        return {item for (item,) in self._ledger.rows(sql, session, Action.COMPACTED)}

    def recent_sessions(self, limit: int) -> list[str]:
        sql = "SELECT DISTINCT session FROM audit NOT INDEXED WHERE session != '' ORDER BY seq DESC"
        return [session for (session,) in self._ledger.rows(f"{sql} LIMIT ?", limit)]

    def sessions_with(self, part: str, limit: int) -> list[str]:
        """Those whose id holds this text."""
        sql = "SELECT DISTINCT session FROM audit WHERE instr(session, ?) LIMIT ?"
        return [session for (session,) in self._ledger.rows(sql, part, limit)]

    def tally(self, session: str) -> SessionTally:
        sql = """SELECT min(ts), max(ts), total(action = ?2), total(action = ?3),
            total(files > 0 AND undone = 0) FROM audit WHERE session = ?1"""
        ((first, last, *counts),) = self._ledger.rows(
            sql, session, Action.AUTO_RECALL, Action.RECALLED
        )
        return SessionTally(first or 0, last or 0, *map(int, counts))

    def unreviewed(self, limit: int) -> list[AuditRow]:
        """Less the rows that wrote only entries and notes which have since been removed."""
        clause = """audit WHERE unreviewed = 1 AND (action IN (?, ?) OR EXISTS (
            SELECT 1 FROM changes JOIN files USING (path) WHERE changes.seq = audit.seq
            AND after IS NOT NULL AND signature IS NOT NULL
            AND (path NOT LIKE 'notes/%' OR path IN (SELECT path FROM notes))
        )) ORDER BY seq LIMIT ?"""
        return self._select(clause, Action.REMOVE, Action.NOTE_DELETE, limit)

    def gestures(self) -> Iterator[list[AuditRow]]:
        """The rows of each action of a person that still stands, newest first."""
        clause = "audit WHERE gesture != '' AND undone = 0 AND seq < ? ORDER BY seq DESC LIMIT ?"
        top = 2**62
        while recent := self._select(clause, top, MAX_PENDING):
            rows = [row for row in recent if row.gesture == recent[0].gesture]
            yield rows
            top = rows[-1].seq

    def pass_over(self, gesture: str) -> None:
        """Keep an action from `gestures`. Its rows can still be undone by number."""
        sql = "UPDATE audit SET gesture = '' WHERE gesture = ? AND gesture != '' AND undone = 0"
        self._ledger.run(sql, gesture)

    def entry_changes_since(self, seq: int) -> list[Change]:
        """What all the rows from this one on have together done to each entry."""
        sql = (
            "SELECT path, before, after FROM changes"
            " WHERE seq >= ? AND path > 'entries/' AND path < 'entries0' ORDER BY seq"
        )
        net: dict[str, Change] = {}
        for path, before, after in self._ledger.rows(sql, seq):
            net[path] = Change(path, net[path].before if path in net else before, after)
        return list(net.values())

    def newest(self, wanted: AuditFilter, limit: int | None = None) -> Iterator[AuditRow]:
        """Newest first, a slice at a time, so that a long search never holds the connection."""
        tests, values = _conditions(wanted)
        clause = f"audit WHERE seq <= ? AND seq > ? {tests} ORDER BY seq DESC LIMIT ?"
        top = self.last_seq()
        left = top if limit is None else limit
        while top > 0 and left > 0:
            floor, asked = top - _SCAN_ROWS if wanted.text else 0, min(left, _PAGE_ROWS)
            rows = self._select(clause, top, floor, *values, asked)
            yield from rows
            top, left = rows[-1].seq - 1 if len(rows) == asked else floor, left - len(rows)

    def prune(self, days: int) -> None:
        cutoff = times.now() - days * times.DAY_MS
        # That a finding is fine holds until it changes, however long that is.
        lasting = f"SELECT seq FROM marks WHERE name GLOB '{ACCEPTED}*'"
        old = f"SELECT seq FROM audit WHERE ts < ? AND seq NOT IN ({lasting})"
        if days and self._ledger.value(old + " LIMIT 1", cutoff):
            with self._ledger.transaction():
                self._ledger.run(f"DELETE FROM changes WHERE seq IN ({old})", cutoff)
                self._ledger.run(f"DELETE FROM audit WHERE seq IN ({old})", cutoff)
                for table in ("sessions", "session_names", "messages"):
                    self._ledger.run(f"DELETE FROM {table} WHERE ts < ?", cutoff)


def _conditions(wanted: AuditFilter) -> tuple[str, list[str]]:
    tests: list[str] = []
    values: list[str] = []
    if wanted.kind == AuditView.WRITES:
        tests.append(f"kind != '{AuditKind.READ}'")
    elif wanted.kind != AuditView.ALL:
        tests.append("kind = ?")
        values.append(wanted.kind)
    if wanted.session:
        tests.append("session = ?")
        values.append(wanted.session)
    if wanted.text:
        columns = ("text", "reason", "item")
        tests.append("(" + " OR ".join(f"{name} LIKE ? ESCAPE '\\'" for name in columns) + ")")
        escaped = wanted.text[:1000].replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_")
        values += [f"%{escaped}%"] * len(columns)
    return "".join(f" AND {test}" for test in tests), values
