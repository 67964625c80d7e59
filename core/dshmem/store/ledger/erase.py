"""Applies an erasure to the ledger."""

from dshmem.domain.files import PERSONA
from dshmem.domain.intent import Action
from dshmem.domain.page import PAGE
from dshmem.domain.text import fold
from dshmem.store.erasure import Erasure
from dshmem.store.ledger.database import Ledger

_DISTINCT_QUERY_BYTES = 8
_COMPARED_CHARS = 20_000


def erase_from_ledger(ledger: Ledger, erasure: Erasure) -> None:
    for path in erasure.paths:
        ledger.run("DELETE FROM changes WHERE path = ?", path)
        if path != PERSONA:  # the one file that outlives its text
            for table in ("files", "notes", "folded"):
                ledger.run(f"DELETE FROM {table} WHERE path = ?", path)
    for edit in erasure.page_edits:
        ledger.run("DELETE FROM changes WHERE seq = ? AND path = ?", edit.seq, PAGE)
        if change := edit.change:
            sql = "INSERT INTO changes VALUES (?, ?, ?, ?)"
            ledger.run(sql, edit.seq, PAGE, change.before, change.after)
    for row in erasure.rows:
        ledger.run(
            "UPDATE audit SET text = ?, item = ?, reason = ?, unreviewed = ?,"
            " detail = iif(?, detail, '') WHERE seq = ?",
            row.text,
            row.item,
            row.reason,
            row.unreviewed,
            bool(row.detail),
            row.seq,
        )
    for item_id in erasure.item_ids:
        ledger.run("DELETE FROM recalls WHERE id = ?", item_id)
        ledger.run("UPDATE audit SET item = '' WHERE kind = 'read' AND item = ?", item_id)
    _erase_from_reads(ledger, erasure)
    ledger.run("UPDATE sessions SET block = NULL, state = NULL")
    ledger.bump("forgets")
    ledger.bump("notes-changed")


def _erase_from_reads(ledger: Ledger, erasure: Erasure) -> None:
    """Reads are logged without the lock, so they cannot be planned ahead like the other rows."""
    said = fold("\n".join(text[:_COMPARED_CHARS] for text in erasure.texts))
    sql = "SELECT seq, action, text FROM audit WHERE kind = 'read' AND text != ''"
    for seq, action, text in ledger.rows(sql):
        kept = erasure.redaction.applied_to(text)
        if action != Action.SNAPSHOT and len(text.encode()) >= _DISTINCT_QUERY_BYTES:
            kept = "" if fold(text) in said else kept
        if kept != text:
            ledger.run("UPDATE audit SET text = ? WHERE seq = ?", kept, seq)
