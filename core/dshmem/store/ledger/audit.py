"""The audit log: one row for each change, refusal, recall and injected block."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dshmem.domain import times
from dshmem.errors import DshmemError, Json, not_found
from dshmem.store.formats.paths import Change
from dshmem.store.ledger.database import Ledger

READ = "read"
REFUSED = "refused"
EXTERNAL = "external"
KINDS = ("core", "entry", "notes", "persona", "settings", EXTERNAL, REFUSED, READ)

_SCAN_ROWS = 5000


class Row(NamedTuple):
    seq: int = 0
    ts: int = 0
    action: str = ""
    kind: str = ""
    outcome: str = "ok"
    source: str = ""
    session: str = ""
    workspace: str = ""
    track: str = ""
    scope: str = ""
    item: str = ""
    files: int = 0
    request: str = ""
    via: str = ""  # where a person acted
    gesture: str = ""  # shared by the rows of one action of a person, which undo takes together
    unreviewed: int = 0
    undone: int = 0
    reason: str = ""
    text: str = ""
    detail: str = ""  # what undo needs besides the files

    def to_json(self) -> Json:
        return {
            "seq": self.seq,
            "ts": self.ts,
            "action": self.action,
            "track": self.track or None,
            "scope": self.scope or None,
            "entryId": self.item or None,
            "text": self.text,
            "outcome": self.outcome,
            "source": self.source,
            "sessionId": self.session or None,
            "kind": self.kind,
            "workspace": self.workspace,
            "requestId": self.request or None,
            "via": self.via or None,
            "reason": self.reason or None,
            "files": self.files,
            "unreviewed": bool(self.unreviewed),
            "undone": bool(self.undone),
        }


class Filter(NamedTuple):
    """With no kind, everything but reads; "all" includes them."""

    kind: str = ""
    session: str = ""
    text: str = ""


class Audit:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def add(self, row: Row, changes: Iterable[Change] = (), marks: Iterable[str] = ()) -> int:
        row = row._replace(ts=row.ts or times.now())
        with self._ledger.transaction():
            seq = self._ledger.run(
                f"INSERT INTO audit VALUES (NULL{', ?' * len(row[1:])})", *row[1:]
            )
            self.attach(seq, changes)
            self._ledger.run_many(
                "INSERT OR IGNORE INTO marks VALUES (?, ?)", ((mark, seq) for mark in marks)
            )
        return seq

    def attach(self, seq: int, changes: Iterable[Change]) -> None:
        if rows := [(seq, *change) for change in changes]:
            self._ledger.run_many("INSERT INTO changes VALUES (?, ?, ?, ?)", rows)
            self._ledger.run("UPDATE audit SET files = files + ? WHERE seq = ?", len(rows), seq)
            if any(path.startswith("notes/") for _, path, _, _ in rows):
                self._ledger.bump("notes-changed")

    def set_flag(self, flag: str, seq: int, value: int) -> None:
        column = {"unreviewed": "unreviewed", "undone": "undone"}[flag]
        self._ledger.run(f"UPDATE audit SET {column} = ? WHERE seq = ?", value, seq)

    def _select(self, clause: str, *values: object) -> list[Row]:
        return [Row(*row) for row in self._ledger.rows(f"SELECT audit.* FROM {clause}", *values)]

    def get(self, seq: int) -> Row:
        for row in self._select("audit WHERE seq = ?", seq if 0 < seq < 2**63 else 0):
            return row
        raise not_found("error.no_audit_row", seq=seq)

    def last_seq(self) -> int:
        return self._ledger.value("SELECT max(seq) FROM audit") or 0

    def changes(self, seq: int, limit: int = -1, path: str | None = None) -> list[Change]:
        sql = "SELECT path, before, after FROM changes WHERE seq = ? AND path = ifnull(?, path)"
        return [Change(*row) for row in self._ledger.rows(f"{sql} LIMIT ?", seq, path, limit)]

    def marked(self, name: str, after: int = 0) -> list[Row]:
        clause = "marks JOIN audit USING (seq) WHERE name = ? AND seq > ? ORDER BY seq"
        return self._select(clause, name, after)

    def touching(self, path: str, limit: int) -> list[Row]:
        clause = "changes JOIN audit USING (seq) WHERE path = ? ORDER BY seq DESC LIMIT ?"
        return self._select(clause, path, limit)

    def unreviewed(self, limit: int) -> list[Row]:
        return self._select("audit WHERE unreviewed = 1 ORDER BY seq LIMIT ?", limit)

    def last_gesture(self) -> list[Row]:
        """The rows of the person's latest action that still stands, newest first."""
        recent = self._select(
            "audit WHERE gesture != '' AND undone = 0 ORDER BY seq DESC LIMIT 500"
        )
        return [row for row in recent if row.gesture == recent[0].gesture]

    def newest(self, wanted: Filter) -> Iterator[Row]:
        """Newest first, a slice at a time, so that a long search never holds the connection."""
        tests, values = _conditions(wanted)
        clause = f"audit WHERE seq <= ? AND seq > ? {tests} ORDER BY seq DESC LIMIT 256"
        top = self.last_seq()
        while top > 0:
            floor = top - _SCAN_ROWS if wanted.text else 0
            rows = self._select(clause, top, floor, *values)
            yield from rows
            top = rows[-1].seq - 1 if len(rows) == 256 else floor

    def prune(self, days: int) -> None:
        cutoff = times.now() - days * times.DAY_MS
        if days and self._ledger.value("SELECT 1 FROM audit WHERE ts < ?", cutoff):
            with self._ledger.transaction():
                old = "SELECT seq FROM audit WHERE ts < ?"
                self._ledger.run(f"DELETE FROM changes WHERE seq IN ({old})", cutoff)
                self._ledger.run("DELETE FROM audit WHERE ts < ?", cutoff)
                self._ledger.run("DELETE FROM sessions WHERE ts < ?", cutoff)


def _conditions(wanted: Filter) -> tuple[str, list[str]]:
    tests, values = [], []
    if wanted.kind in KINDS:
        tests.append("kind = ?")
        values.append(wanted.kind)
    elif not wanted.kind:
        tests.append(f"kind != '{READ}'")
    elif wanted.kind != "all":
        known = ", ".join((*KINDS, "all"))
        raise DshmemError(
            "INVALID_INPUT", "error.choice", name="kind", value=wanted.kind, known=known
        )
    if wanted.session:
        tests.append("session = ?")
        values.append(wanted.session)
    if wanted.text:
        columns = ("text", "reason", "item")
        tests.append("(" + " OR ".join(f"{name} LIKE ? ESCAPE '\\'" for name in columns) + ")")
        escaped = wanted.text[:1000].replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_")
        values += [f"%{escaped}%"] * len(columns)
    return "".join(f" AND {test}" for test in tests), values
