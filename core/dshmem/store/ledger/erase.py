"""Applies an erasure to the ledger."""

from collections.abc import Callable, Sequence

from dshmem.domain.files import PERSONA
from dshmem.domain.intent import Action
from dshmem.domain.page import PAGE
from dshmem.domain.text import fold, one_line
from dshmem.store import marks
from dshmem.store.erasure import Erasure
from dshmem.store.ledger.database import Ledger

TIDY_DIGEST = "tidy"  # its key in `meta`

_DISTINCT_BYTES = 8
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
        about = "SELECT seq FROM marks WHERE name = ?"
        ledger.run(f"DELETE FROM marks WHERE seq IN ({about})", marks.about(item_id))
        ledger.run("UPDATE audit SET item = '' WHERE kind = 'read' AND item = ?", item_id)
    _erase_from_reads(ledger, erasure)
    _erase_from_conversations(ledger, erasure)
    ledger.run("UPDATE sessions SET block = NULL, state = NULL")
    ledger.run("DELETE FROM meta WHERE key = ?", TIDY_DIGEST)
    ledger.bump("forgets")
    ledger.bump("notes-changed")


def _erase_from_reads(ledger: Ledger, erasure: Erasure) -> None:
    """Reads are logged without the lock, so they cannot be planned ahead like the other rows."""
    tells_of_it = _telling_of(erasure)
    sql = "SELECT seq, action, text FROM audit WHERE kind = 'read' AND text != ''"
    for seq, action, text in ledger.rows(sql):
        if action == Action.SNAPSHOT:
            kept = erasure.redaction.applied_to(text)
        else:
            kept = "" if tells_of_it(text) else text
        if kept != text:
            ledger.run("UPDATE audit SET text = ? WHERE seq = ?", kept, seq)


def _erase_from_conversations(ledger: Ledger, erasure: Erasure) -> None:
    """A message keeps its row, so that a later write is not put down to the one before it."""
    tells_of_it, erased = _telling_of(erasure), []
    for name, kept, text in ledger.rows("SELECT id, kept, text FROM messages WHERE text != ''"):
        if name in erasure.messages or tells_of_it(text):
            erased.append(text)
        elif kept:
            continue
        ledger.run("UPDATE messages SET text = '' WHERE id = ?", name)
    # A host makes a title from the first message.
    is_taken_from_message = _taken_from(erased)
    for name, title in ledger.rows("SELECT id, title FROM session_names WHERE title != ''"):
        if tells_of_it(title) or is_taken_from_message(title):
            ledger.run("UPDATE session_names SET title = '' WHERE id = ?", name)


def _telling_of(erasure: Erasure) -> Callable[[str], bool]:
    """For a query, a message or a title: whether it quotes the text, or is a part of it."""
    flat = [fold(one_line(text)) for text in erasure.texts]
    is_taken_from_it = _taken_from(erasure.texts)

    def tells_of_it(text: str) -> bool:
        folded = fold(text)
        quotes = erasure.redaction.applied_to(text) != text or any(one in folded for one in flat)
        return quotes or is_taken_from_it(text)

    return tells_of_it


def _taken_from(texts: Sequence[str]) -> Callable[[str], bool]:
    whole = fold("\n".join(one_line(text[:_COMPARED_CHARS]) for text in texts))
    return lambda part: len(part.encode()) >= _DISTINCT_BYTES and fold(part.rstrip("….")) in whole
