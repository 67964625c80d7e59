"""The text of index.json, which SQLite builds several times faster than Python does."""

import json
from collections.abc import Sequence

from dshmem.domain.files import id_of
from dshmem.store.ledger.database import Ledger

_MOMENT = "strftime('%Y-%m-%dT%H:%M:%fZ', {} / 1000.0, 'unixepoch')"
_LINE = f"""json_object('id', id, 'title', title, 'tags', json(tags),
    'created', {_MOMENT.format("created")}, 'updated', {_MOMENT.format("updated")}, 'size', size)"""
_NEWEST_FIRST = "ORDER BY created DESC, path DESC"
_OLDER = f"SELECT created, path, {_LINE} FROM notes WHERE (created, path) < (?, ?) {_NEWEST_FIRST}"
_BESIDE_THE_NEXT = f"""
SELECT {_LINE}, (
    SELECT id FROM notes WHERE (created, path) < (one.created, one.path) {_NEWEST_FIRST} LIMIT 1)
FROM notes AS one WHERE path IN (SELECT value FROM json_each(?)) ORDER BY created, path
"""
_HEAD, _BETWEEN, _TAIL = b'{"version": 1, "notes": [\n', b",\n", b"\n]}\n"


def render_index(ledger: Ledger) -> bytes:
    lines: list[bytes] = []
    last = (2**62, "")
    while batch := ledger.rows(f"{_OLDER} LIMIT 2000", *last):
        lines += [line.encode() for _, _, line in batch]
        last = batch[-1][:2]
    return _HEAD + _BETWEEN.join(lines) + _TAIL


def patch_index(ledger: Ledger, rendered: bytes, paths: Sequence[str]) -> bytes | None:
    """What `render_index` gave before only the notes at these paths came, changed or went.

    None where an id may not name one line, as with `x.md` beside `x.MD`.
    """
    has_other_ending = ledger.value("SELECT 1 FROM notes WHERE path NOT GLOB '*.md' LIMIT 1")
    if has_other_ending or not all(path.endswith(".md") for path in paths):
        return None
    lines = bytearray(rendered[len(_HEAD) : -len(_TAIL)])
    lines += _BETWEEN if lines else b""  # so that every line ends alike

    def start_of(note_id: str) -> int:
        """Quotes inside a line are escaped, so nothing else begins so."""
        return lines.find(f'{{"id":{ledger.value("SELECT json_quote(?)", note_id)},'.encode())

    for path in paths:
        if (start := start_of(id_of(path))) >= 0:
            del lines[start : lines.index(_BETWEEN, start) + len(_BETWEEN)]
    for line, older in ledger.rows(_BESIDE_THE_NEXT, json.dumps(paths, ensure_ascii=False)):
        start = len(lines) if older is None else start_of(older)
        if start < 0:
            return None
        lines[start:start] = line.encode() + _BETWEEN
    return _HEAD + lines.removesuffix(_BETWEEN) + _TAIL
