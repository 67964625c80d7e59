"""dsh-memento: its `memory-export-v1` envelope, and its database."""

import json
import shutil
import sqlite3
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from dshmem.domain import times
from dshmem.domain.actor import Actor, Source
from dshmem.domain.audit import AuditKind, AuditRow, Verdict
from dshmem.domain.delivery import ForeignProposal, ForeignRow, RecallCount
from dshmem.domain.import_formats import Format
from dshmem.domain.intent import Action
from dshmem.domain.kinds import Layer, Scope
from dshmem.domain.place import Place
from dshmem.domain.screening import masked
from dshmem.domain.text import digest
from dshmem.errors import Code, DshmemError, Json, newer_format
from dshmem.exchange.foreign import unread_schema
from dshmem.exchange.incoming import Incoming, IncomingEntry, tagged
from dshmem.exchange.payloads import MAX_DATA_BYTES, bad_payload, check_size, moment_in, text_in
from dshmem.system import disk
from dshmem.system.projects import locate_recorded

_NEWEST_SCHEMA = 4
_COLUMNS = {
    "workspace_key": "workspaceKey",
    "agent_key": "agentKey",
    "created_at": "createdAt",
    "updated_at": "updatedAt",
    "last_recalled": "lastRecalled",
    "recall_count": "recallCount",
    "session_id": "sessionId",
}


def read(payload: object, where: str, place: Place) -> Incoming:
    if not isinstance(payload, dict) or payload.get("schema") != Format.MEMENTO_EXPORT:
        raise bad_payload(
            "error.import_shape", where, expected=f'"schema": "{Format.MEMENTO_EXPORT}"'
        )
    return read_entries(payload.get("entries"), where, place)


def _place_of(row: Json, fallback: Place) -> Place:
    workspace, preset = str(row.get("workspaceKey") or ""), str(row.get("agentKey") or "")
    place = locate_recorded(workspace, preset)
    return place if workspace else fallback.with_preset(place.preset)


def _count(value: object) -> int:
    return value if isinstance(value, int) and 0 < value < 10**9 else 0


def read_entries(rows: object, where: str, place: Place) -> Incoming:
    """Entries of dsh-memory-protocol v1, which is also what other plugins' adapters return."""
    if not isinstance(rows, list):
        raise bad_payload("error.import_shape", where, expected='"entries": [...]')
    incoming = Incoming(may_fill_layers=True)
    for number, row in enumerate(rows, 1):
        at = f"{where} #{number}"
        text = text_in(row, "text", at)
        layer = Layer.named(text_in(row, "track", at), text_in(row, "scope", at))
        tags = row.get("tags") or []
        if layer is None or not isinstance(tags, list):
            expected = "tags: [...]" if layer else ", ".join(Layer)
            raise bad_payload("error.import_shape", at, expected=expected)
        entry = IncomingEntry(
            layer,
            layer.home(_place_of(row, place)),
            *tagged(text, tags),
            id=str(row.get("id") or ""),
            source=str(row.get("source") or ""),
            session=str(row.get("sessionId") or ""),
            version=_count(row.get("version")),
            created=moment_in(row.get("createdAt")),
            updated=moment_in(row.get("updatedAt")),
        )
        incoming.items.append(entry)
        if count := _count(row.get("recallCount")):
            incoming.recalls.append(
                RecallCount(entry.id, count, moment_in(row.get("lastRecalled")))
            )
    return incoming


def write(entries: Sequence[Json]) -> Json:
    return {
        "plugin": "dsh-memento",
        "schema": Format.MEMENTO_EXPORT,
        "exportedAt": times.iso(times.now()),
        "budgets": [],
        "entries": list(entries),
    }


def read_database(file: Path, place: Place) -> Incoming:
    file = file / "memory.db" if file.is_dir() else file
    check_size(file, MAX_DATA_BYTES)
    try:
        tables = _tables(file)
        if not tables:
            raise unread_schema(file, "SQLite")
        version = next(
            (row["value"] for row in tables["meta"] if row["key"] == "schema_version"), 1
        )
        if int(version) > _NEWEST_SCHEMA:
            raise newer_format(file, version, _NEWEST_SCHEMA)
        entries = [row | {"tags": json.loads(row.get("tags") or "[]")} for row in tables["entries"]]
        incoming = read_entries(entries, str(file), place)
        incoming.history = list(map(_audit_row, tables.get("audit", [])))
        incoming.proposals = [
            ForeignProposal(
                row["id"],
                row["text"],
                Actor(Source.PROPOSAL, _place_of(row, place), row["sessionId"] or ""),
            )
            for row in tables.get("proposals", [])
            if row["status"] == "pending" and row["scope"] == Scope.PROJECT
        ]
    except (sqlite3.Error, KeyError, ValueError) as error:
        raise bad_payload("error.import_database", file, cause=str(error)) from None
    return incoming


def _tables(file: Path) -> dict[str, list[Json]]:
    """From a copy, as even a read-only connection leaves files beside a database in WAL mode."""
    sides = [file, file.with_name(f"{file.name}-wal")]
    with tempfile.TemporaryDirectory() as folder:
        copy, stamps = Path(folder, file.name), list(map(disk.stamp, sides))
        for side in filter(Path.exists, sides):
            shutil.copyfile(side, copy.with_name(side.name))
        if stamps != list(map(disk.stamp, sides)):
            raise DshmemError(Code.CONFLICT, "error.keeps_changing", path=str(file))
        with closing(sqlite3.connect(copy)) as db:
            db.row_factory = sqlite3.Row
            present = {row["name"] for row in db.execute("SELECT name FROM sqlite_master")}
            return {
                table: [
                    {_COLUMNS.get(key, key): value for key, value in dict(row).items()}
                    for row in db.execute(f"SELECT * FROM {table}")
                ]
                for table in present & {"meta", "entries", "audit", "proposals"}
            }


def _audit_row(old: Json) -> ForeignRow:
    action = Action(old["action"])
    kind = AuditKind.READ if action in (Action.SNAPSHOT, Action.RECALLED) else AuditKind.ENTRY
    row = AuditRow(
        action,
        AuditKind.REFUSED if action != action.attempted else kind,
        Source(old["source"] or ""),
        Verdict(old["outcome"] or ""),
        ts=int(old["ts"]),
        layer=Layer.named(old["track"], old["scope"]),
        item=old["entry_id"] or "",
        session=old["sessionId"] or "",
        text=masked(old["text"] or ""),
        via=Source.MEMENTO,
    )
    return ForeignRow("memento:" + digest(f"{old['seq']} {old['ts']} {action}"), row)
