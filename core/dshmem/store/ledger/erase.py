"""Removes every trace of an item from the ledger and the private folder."""

import json
from contextlib import suppress
from pathlib import Path

from dshmem.domain.page import PAGE, Page
from dshmem.domain.text import decode, encode
from dshmem.errors import DshmemError, Json
from dshmem.store.ledger.database import Ledger
from dshmem.system import disk

# A shorter text turns up inside others by chance, so it counts only where it stands alone.
_DISTINCT_BYTES = 16


def _framed(text: str, before: str, after: str) -> str:
    return text if len(text.encode()) >= _DISTINCT_BYTES else before + text + after


def _in_json(text: str) -> str:
    return _framed(json.dumps(text, ensure_ascii=False)[1:-1], '"', '"')


def erase_from_ledger(ledger: Ledger, order: Json) -> None:
    """`order` names the item, every text that it has had, and the parts that logs may quote."""
    path, section = order["path"], order["section"]
    blank = "UPDATE audit SET text = '', reason = '', detail = '', item = '' WHERE"
    if section is None:
        ledger.run(f"{blank} seq IN (SELECT seq FROM changes WHERE path = ?)", path)
        for table in ("changes", "files", "notes", "folded"):
            ledger.run(f"DELETE FROM {table} WHERE path = ?", path)
        ledger.run("DELETE FROM recalls WHERE id = ?", order["item"])
    else:
        _cut_section(ledger, section)
    ledger.run(f"{blank} item = ?", order["item"])
    for quote in order["quotes"]:
        ledger.run(f"{blank} kind = 'read' AND instr(text, ?)", quote)
        ledger.run(
            f"{blank} kind = 'refused' AND instr(text || char(10), ?)", _framed(quote, " ", "\n")
        )
    for text in order["texts"]:
        alone = _framed(text, "\n", "\n")
        lines = "char(10) || text || char(10) || reason || char(10)"
        ledger.run(f"{blank} instr({lines}, ?) OR instr(detail, ?)", alone, _in_json(text))
        # Earlier homes of the text, such as the entry that a note was made from.
        ledger.run(
            "DELETE FROM changes WHERE (instr(before, ?1) OR instr(after, ?1)) AND NOT EXISTS"
            " (SELECT 1 FROM files WHERE path = changes.path AND instr(data, ?1))",
            alone.encode(),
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
    in_json = [_in_json(text).encode() for text in order["texts"]]
    raw = [text.encode() for text in order["texts"]]
    for pattern, needles in (
        ("queue/*.json", in_json),
        ("drafts/*.json", in_json),
        ("*.corrupt-*", raw),
    ):
        for file in private.glob(pattern):
            if any(map(file.read_bytes().__contains__, needles)):
                disk.remove(file)
