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
_PLACED = f"""
SELECT (SELECT count(*) FROM notes WHERE (created, path) > (one.created, one.path)), {_LINE}
FROM notes AS one WHERE path IN (SELECT value FROM json_each(?)) {_NEWEST_FIRST}
"""
_HEAD, _BETWEEN, _TAIL = b'{"version": 1, "notes": [\n', b",\n", b"\n]}\n"


def render_index(ledger: Ledger) -> bytes:
    lines: list[bytes] = []
    last = (2**62, "")
    while batch := ledger.rows(f"{_OLDER} LIMIT 2000", *last):
        lines += [line.encode() for _, _, line in batch]
        last = batch[-1][:2]
    return _HEAD + _BETWEEN.join(lines) + _TAIL


def patch_index(ledger: Ledger, rendered: bytes, paths: Sequence[str]) -> bytes:
    """What `render_index` gave before only the notes at these paths came, changed or went."""
    sql = "SELECT json_quote(?)"
    stale = tuple(f'{{"id":{ledger.value(sql, id_of(path))},'.encode() for path in paths)
    lines = rendered[len(_HEAD) : -len(_TAIL)].split(_BETWEEN)
    lines = [line for line in lines if line and not line.startswith(stale)]
    for place, line in ledger.rows(_PLACED, json.dumps(paths, ensure_ascii=False)):
        lines.insert(place, line.encode())
    return _HEAD + _BETWEEN.join(lines) + _TAIL
