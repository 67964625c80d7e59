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
from dshmem.system.projects import default_scope, locate_recorded

DAMAGE = (KeyError, TypeError, ValueError, AttributeError)  # what a damaged record raises


class OldRequests:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._places: dict[Place, Place] = {}

    def request(self, record: Json) -> Request:
        if record.get("format", 1) != 1:
            raise ValueError(record["format"])
        old_intent, old_actor = record["intent"], record["actor"]
        place = self._place(old_actor["place"])
        actor = Actor(**old_actor | {"source": Source(old_actor["source"]), "place": place})
        steps = tuple(self._step(old, place) for old in old_intent["steps"])
        intent = Intent(Action(old_intent["action"]), steps, old_intent["budgeted"])
        overwritten = [item for step in steps for item in _overwritten(self._root, step)]
        unchanged = record["seal"] == _old_seal(old_intent["steps"], steps, self._root)
        track, _, scope = record["target"].partition("/")
        layer = Layer.named(track, scope)
        return Request(
            id=record["id"],
            created=record["created"],
            intent=intent,
            actor=actor,
            seal=intent.seal(overwritten) if unchanged else record["seal"],
            kind=Kind.ENTRY if layer else Kind(record["target"]),
            layer=layer,
            summary=record["summary"],
            flags=list(map(Flag, record["flags"])),
            marks=tuple(record["marks"]),
        )

    def side_effect(self, action: str, kind: str, detail: str) -> SideEffect | None:
        if kind == AuditKind.REFUSED:
            return Rejected(self.request(json.loads(detail)))
        match action:
            case Action.KEEP:
                return Kept(tuple(map(int, detail.split())))
            case Action.UNDO:
                flags = json.loads(detail)
                return Undid(tuple(FlagChange(seq, RowFlag(f), bool(on)) for f, seq, on in flags))
            case Action.IMPORT:
                return Proposed(tuple(detail.split()))
        return None

    def _place(self, fields: list[str]) -> Place:
        """As a session there would name it today, so that a resend is the same request."""
        workspace, origin, preset = fields
        old = Place(workspace=workspace, origin=origin, preset=preset)
        if old not in self._places:
            today = locate_recorded(workspace, preset)
            same = (today.workspace, today.origin) == (workspace, origin)
            self._places[old] = today if same else old
        return self._places[old]

    def _step(self, old: Json, sender: Place) -> Step:
        """Only agents' steps were ever queued, so none has a base or moves an item."""
        name, text, extra = old["id"], old["text"], old["extra"] or {}
        tags, place = None if old["tags"] is None else tuple(old["tags"]), self._place(old["place"])
        match old["kind"], old["verb"]:
            case "core", "add":
                return AppendToSection(name, text)
            case "core", "replace":
                return EditSection(name, text)
            case "core", "remove":
                return RemoveSection(name)
            case "notes", "add":
                if place.workspace == sender.workspace:  # a note's step named only the folder
                    place = default_scope(sender).home(sender)
                created, updated = extra.get("created"), extra.get("updated")
                return AddNote(old["title"], text, tags or (), place, created, updated)
            case "notes", "remove":
                return RemoveNote(name)
            case "entry", "add":
                known = {key: extra[key] for key in Provenance.__struct_fields__ if key in extra}
                layer = Layer("/".join(old["layer"]))
                return AddEntry(layer, place, text, tags or (), Provenance(**known))
            case "entry", "replace":
                return EditEntry(name, text, tags)
            case "entry", "remove":
                return RemoveEntry(name)
            case "persona", "replace":
                preset = extra["preset"] and Preset(extra["preset"])
                return SetPersona(extra["enabled"], preset, text)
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
