"""Reads the requests of queue format 1, and what ledger format 1 kept for undo."""

import json
from collections.abc import Sequence
from pathlib import Path

from dshmem.domain.actor import Actor, Source
from dshmem.domain.audit import (
    AuditKind,
    FlagChange,
    Kept,
    Proposed,
    Rejected,
    RowFlag,
    SideEffect,
    Undid,
)
from dshmem.domain.files import PERSONA, entry_path, note_path
from dshmem.domain.flags import Flag
from dshmem.domain.intent import Action, Intent
from dshmem.domain.items import Item
from dshmem.domain.kinds import Kind, Layer
from dshmem.domain.page import PAGE, same_title
from dshmem.domain.place import Place
from dshmem.domain.records import Preset
from dshmem.domain.request import Request
from dshmem.domain.steps import (
    AddEntry,
    AddNote,
    AppendToSection,
    EditEntry,
    EditSection,
    Provenance,
    RemoveEntry,
    RemoveNote,
    RemoveSection,
    RestoreFile,
    SetPersona,
    Step,
)
from dshmem.domain.text import digest
from dshmem.errors import Json
from dshmem.store.formats.parsing import items_in
from dshmem.system import disk


def read_request(root: Path, record: Json) -> Request:
    """Raises KeyError, TypeError or ValueError for a damaged record."""
    old_steps, actor = record["intent"]["steps"], record["actor"]
    steps = tuple(map(_step, old_steps))
    intent = Intent(Action(record["intent"]["action"]), steps, record["intent"]["budgeted"])
    overwritten = [item for step in steps for item in _overwritten(root, step)]
    unchanged = record["seal"] == _old_seal(old_steps, steps, root)
    layer = Layer.named(*record["target"].partition("/")[::2])
    return Request(
        record["id"],
        record["created"],
        intent,
        Actor(**actor | {"source": Source(actor["source"]), "place": _place(actor["place"])}),
        intent.seal(overwritten) if unchanged else record["seal"],
        Kind.ENTRY if layer else Kind(record["target"]),
        layer,
        record["summary"],
        list(map(Flag, record["flags"])),
        tuple(record["marks"]),
    )


def read_side_effect(root: Path, action: str, kind: str, detail: str) -> SideEffect | None:
    if kind == AuditKind.REFUSED:
        return Rejected(read_request(root, json.loads(detail)))
    match action:
        case Action.KEEP:
            return Kept(tuple(map(int, detail.split())))
        case Action.UNDO:
            flags = json.loads(detail)
            return Undid(tuple(FlagChange(seq, RowFlag(flag), bool(on)) for flag, seq, on in flags))
        case Action.IMPORT:
            return Proposed(tuple(detail.split()))
    return None


def _place(fields: list[str]) -> Place:
    workspace, origin, preset = fields
    return Place(workspace=workspace, origin=origin, preset=preset)


def _step(old: Json) -> Step:
    """Only agents' steps were ever queued, so none has a base or moves an item."""
    name, text, extra = old["id"], old["text"], old["extra"] or {}
    tags, place = None if old["tags"] is None else tuple(old["tags"]), _place(old["place"])
    match old["kind"], old["verb"]:
        case "core", "add":
            return AppendToSection(name, text)
        case "core", "replace":
            return EditSection(name, text)
        case "core", "remove":
            return RemoveSection(name)
        case "notes", "add":
            dates = extra.get("created"), extra.get("updated")
            return AddNote(old["title"], text, tags or (), place, *dates)
        case "notes", "remove":
            return RemoveNote(name)
        case "entry", "add":
            layer = Layer("/".join(old["layer"]))
            return AddEntry(layer, place, text, tags or (), Provenance(**extra))
        case "entry", "replace":
            return EditEntry(name, text, tags)
        case "entry", "remove":
            return RemoveEntry(name)
        case "persona", "replace":
            return SetPersona(extra["enabled"], extra["preset"] and Preset(extra["preset"]), text)
        case "file", "add":
            return RestoreFile(name, extra["data"].encode("latin-1"))
    raise ValueError(old["kind"])


def _overwritten(root: Path, step: Step) -> list[Item]:
    def held(path: str) -> list[Item]:
        return items_in(path, disk.read(root, path).data)

    match step:
        case EditSection() | RemoveSection():
            names = (step.section, step.section.lstrip("# "))
            return [i for name in names for i in held(PAGE) if same_title(i.id, name)][:1]
        case RemoveNote():
            return held(note_path(step.note_id))
        case EditEntry() | RemoveEntry():
            return held(entry_path(step.entry_id))
        case SetPersona():
            return held(PERSONA)
        case RestoreFile():
            return held(step.path)
    return []


def _old_seal(old_steps: list[Json], steps: Sequence[Step], root: Path) -> str:
    """The seal that format 1 would give the request now, to tell whether it has gone stale."""
    spelled = []
    for step in steps:
        for item in _overwritten(root, step):
            at = item.place
            place = f"Place(workspace={at.workspace!r}, origin={at.origin!r}, preset={at.preset!r})"
            whole_file = isinstance(step, SetPersona | RestoreFile)
            spelled.append(item.shown if whole_file else f"{item.target} {place} {item.shown}")
    return digest(json.dumps([[list(step.values()) for step in old_steps], spelled]))
