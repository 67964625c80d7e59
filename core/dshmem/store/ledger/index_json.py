"""The text of index.json, which SQLite builds several times faster than Python does."""

from dshmem.store.ledger.database import Ledger

_MOMENT = "strftime('%Y-%m-%dT%H:%M:%fZ', {} / 1000.0, 'unixepoch')"
_ROWS = f"""
SELECT created, path, json_object('id', id, 'title', title, 'tags', json(tags),
    'created', {_MOMENT.format("created")}, 'updated', {_MOMENT.format("updated")}, 'size', size)
FROM notes WHERE (created, path) < (?, ?) ORDER BY created DESC, path DESC LIMIT 2000
"""


def render_index(ledger: Ledger) -> bytes:
    lines: list[str] = []
    last = (2**62, "")
    while batch := ledger.rows(_ROWS, *last):
        lines += [row[2] for row in batch]
        last = batch[-1][:2]
    return ('{"version": 1, "notes": [\n' + ",\n".join(lines) + "\n]}\n").encode()
