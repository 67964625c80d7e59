"""A dsh-memento database of any schema version, with its rows left in the write-ahead log."""

import sqlite3

UUID = "00000000-0000-4000-8000-00000000000{}"


def memento_database(file, version, workspace, more=()):
    file.parent.mkdir(parents=True, exist_ok=True)
    db = sqlite3.connect(file, isolation_level=None)
    db.execute("PRAGMA journal_mode = WAL")

    def table(name, rows):
        db.execute(f"CREATE TABLE {name} ({', '.join(rows[0])})")
        for row in rows:
            db.execute(
                f"INSERT INTO {name} VALUES ({', '.join('?' * len(row))})", list(row.values())
            )

    def entry(number, scope, text):
        row = {
            "id": UUID.format(number),
            "track": "user",
            "scope": scope,
            "workspace_key": str(workspace),
        }
        row |= {"text": text, "source": "memory-tool", "session_id": "old-session"}
        row |= {"created_at": 1_790_000_000_000 + number, "updated_at": 1_790_000_000_009}
        if version > 2:
            row |= {"agent_key": "standard", "last_recalled": 1_790_000_000_010, "recall_count": 3}
        return row | ({"tags": '["build"]', "version": 2} if version > 3 else {})

    texts = [
        ("user-global", "回复用中文"),
        ("workspace", "Uses pnpm"),
        *(("workspace", text) for text in more),
    ]
    table("meta", [{"key": "schema_version", "value": str(version)}])
    table("entries", [entry(number, *pair) for number, pair in enumerate(texts)])
    logged = {
        "seq": 1,
        "ts": 1_790_000_000_001,
        "action": "add",
        "track": "user",
        "scope": "workspace",
    }
    logged |= {"entry_id": UUID.format(1), "text": "Uses pnpm", "outcome": "allowed-once"}
    table("audit", [logged | {"source": "memory-tool", "session_id": "old-session"}])
    if version > 1:
        proposal = {
            "track": "agent",
            "scope": "workspace",
            "workspace_key": str(workspace),
            "session_id": "other",
        }
        states = [("A summary", "pending"), ("An old one", "dismissed")]
        table(
            "proposals",
            [proposal | {"id": text, "text": text, "status": status} for text, status in states],
        )
    return db
