"""Removes every trace of an item from the ledger and the private folder."""

import json
from contextlib import suppress
from pathlib import Path

from dshmem.errors import DshmemError, Json
from dshmem.store import disk
from dshmem.store.ledger import Ledger
from dshmem.store.page import PAGE, Page
from dshmem.store.text import decode, encode

# A text this short occurs by chance, so only the item's own rows go.
_DISTINCT_BYTES = 6


def erase_from_ledger(ledger: Ledger, order: Json) -> None:
    """`order` names the item's path, its section if it is one, and every text that it has had."""
    path, section, texts = order["path"], order["section"], order["texts"]
    blank = "UPDATE audit SET text = '', reason = '', detail = '', item = '' WHERE"
    if section is None:
        ledger.run(f"{blank} seq IN (SELECT seq FROM changes WHERE path = ?)", path)
        for table in ("changes", "files", "notes", "folded"):
            ledger.run(f"DELETE FROM {table} WHERE path = ?", path)
        ledger.run("DELETE FROM recalls WHERE id = ?", order["item"])
    else:
        _cut_section(ledger, section)
    ledger.run(f"{blank} item = ?", order["item"])
    for text in texts:
        if len(text.encode()) < _DISTINCT_BYTES:
            ledger.run(f"{blank} kind = 'read' AND instr(text, ?)", text)
            continue
        ledger.run(f"{blank} instr(text || reason, ?) OR instr(detail, ?)", text, _in_json(text))
        # Earlier homes of the text, such as the entry that a note was made from.
        ledger.run(
            "DELETE FROM changes WHERE (instr(before, ?1) OR instr(after, ?1)) AND NOT EXISTS"
            " (SELECT 1 FROM files WHERE path = changes.path AND instr(data, ?1))",
            text.encode(),
        )
    ledger.run("UPDATE sessions SET block = NULL, state = NULL")
    ledger.bump("forgets")
    ledger.bump("notes-changed")


def _cut_section(ledger: Ledger, title: str) -> None:
    """The page's history stays, less this section."""

    def cut(data: bytes | None) -> bytes | None:
        with suppress(DshmemError):
            page = Page(decode(data or b"", PAGE))
            section = page.find(title)
            return encode(page.without(section), data) if section else data
        return data

    sql = "SELECT rowid, before, after FROM changes WHERE path = ?"
    for rowid, *sides in ledger.rows(sql, PAGE):
        before, after = map(cut, sides)
        ledger.run("UPDATE changes SET before = ?, after = ? WHERE rowid = ?", before, after, rowid)
        if (before or b"").strip() == (after or b"").strip():
            ledger.run("DELETE FROM changes WHERE rowid = ?", rowid)


def erase_from_folder(private: Path, order: Json) -> None:
    """Requests, drafts and set-aside ledgers that hold the item."""
    needles = [
        form.encode()
        for text in order["texts"]
        if len(text.encode()) >= _DISTINCT_BYTES
        for form in (text, _in_json(text))
    ]
    for pattern in ("queue/*.json", "drafts/*.json", "*.corrupt-*"):
        for file in private.glob(pattern):
            if any(map(file.read_bytes().__contains__, needles)):
                disk.remove(file)


def _in_json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]
