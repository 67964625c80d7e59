"""From ledger format 1 to the current one."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from dshmem.errors import newer_format
from dshmem.store.ledger.database import FORMAT, SIDE_FILES, connect
from dshmem.system import disk

_UPGRADE = f"""
BEGIN;
UPDATE audit SET detail = side_effect(action, kind, detail) WHERE detail != '';

ALTER TABLE notes RENAME COLUMN workspace TO project;
UPDATE notes SET project = iif(project = '', json_object(), json_object('workspace', project));
ALTER TABLE notes ADD COLUMN hints TEXT DEFAULT '';
CREATE INDEX notes_project ON notes (project, created, path);
ALTER TABLE folded ADD COLUMN project TEXT;
UPDATE folded SET project = (SELECT project FROM notes WHERE notes.path = folded.path);

ALTER TABLE audit ADD COLUMN message TEXT DEFAULT '';
CREATE TABLE session_names (
    id TEXT PRIMARY KEY, ts INTEGER, agent TEXT, title TEXT, title_digest TEXT) WITHOUT ROWID;
CREATE TABLE messages (id TEXT PRIMARY KEY, session TEXT, ts REAL, kept INTEGER, text TEXT);
CREATE INDEX messages_session ON messages (session, ts);
CREATE INDEX messages_passing ON messages (ts) WHERE kept = 0;

-- A proposal from dsh-memento is known by the end of its request's id.
INSERT OR IGNORE INTO marks SELECT 'proposal:' || substr(request, 5), seq FROM audit
    WHERE source = 'proposal' AND request != '';

-- With no language, a block is listed as before, and frozen anew at its session's next step.
UPDATE sessions SET state = json_object('language', '', 'facts', json_object(), 'place',
    json_object('workspace', json_extract(state, '$.view[0]'),
        'origin', json_extract(state, '$.view[1]'), 'preset', json_extract(state, '$.view[2]')))
    WHERE state IS NOT NULL;

PRAGMA user_version = {FORMAT};
COMMIT;
"""


def copy_upgraded(old: Path, new: Path, side_effect: Callable[[str, str, str], str]) -> None:
    """`side_effect` respells a row's detail, given its action, its kind and that detail."""
    for side in ("-journal", *SIDE_FILES):
        disk.remove(Path(f"{new}{side}"))
    disk.write(new, b"")
    with closing(connect(old)) as source:
        version = source.execute("PRAGMA user_version").fetchone()[0]
        if version > 1:
            raise newer_format(old, version, 1)
        source.execute("VACUUM INTO ?", (str(new),))
    if version:
        with closing(connect(new)) as db:
            db.create_function("side_effect", 3, side_effect)
            db.executescript(f"PRAGMA secure_delete = ON; {_UPGRADE} PRAGMA journal_mode = WAL;")
