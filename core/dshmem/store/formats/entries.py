"""Entries, the short facts of a layer: `entries/<uuid>.md`."""

import re
from typing import NamedTuple

from dshmem.domain import times
from dshmem.domain.page import refuse_conflict_markers
from dshmem.errors import Json, unreadable
from dshmem.store.formats.frontmatter import Document, Value
from dshmem.store.formats.notes import id_of
from dshmem.system.projects import Place, preset_key

ENTRIES = "entries"
TRACKS = ("user", "agent")
GLOBAL, WORKSPACE = SCOPES = ("user-global", "workspace")


class Layer(NamedTuple):
    track: str
    scope: str

    def __str__(self) -> str:
        return f"{self.track}/{self.scope}"

    def home(self, place: Place) -> Place:
        """The part of a place that an entry of this layer records."""
        return place if self.scope == WORKSPACE else Place(preset=place.preset)

    def shows(self, home: Place, viewer: Place) -> bool:
        return home.preset in ("", viewer.preset) and (
            self.scope == GLOBAL or home.same_project(viewer)
        )


LAYERS = tuple(Layer(track, scope) for track in TRACKS for scope in SCOPES)


class Entry(NamedTuple):
    id: str
    path: str
    layer: Layer
    place: Place
    text: str
    tags: tuple[str, ...]
    source: str
    version: int
    created: int
    updated: int
    session: str
    recall_count: int = 0
    last_recalled: int | None = None

    def visible_from(self, place: Place) -> bool:
        return self.layer.shows(self.place, place)

    def to_json(self) -> Json:
        """The entry of dsh-memory-protocol v1."""
        return {
            "id": self.id,
            "track": self.layer.track,
            "scope": self.layer.scope,
            "workspaceKey": self.place.workspace,
            "agentKey": self.place.preset,
            "text": self.text,
            "source": self.source,
            "tags": list(self.tags),
            "version": self.version,
            "createdAt": self.created,
            "updatedAt": self.updated,
            "lastRecalled": self.last_recalled,
            "recallCount": self.recall_count,
            "sessionId": self.session or None,
        }


def parse_entry(path: str, text: str) -> Entry:
    refuse_conflict_markers(text, path)
    document = Document(text)
    scope = re.sub(r"[\s_]", "-", document.get("scope").lower())
    layer = Layer(document.get("track").lower(), scope)
    place = Place(
        document.get("workspace"), document.get("origin"), preset_key(document.get("preset"))
    )
    if layer not in LAYERS:
        raise unreadable("error.entry_layer", path=path)
    if layer.scope == WORKSPACE and not (place.workspace or place.origin):
        raise unreadable("error.entry_workspace", path=path)
    if not document.body:
        raise unreadable("error.entry_empty", path=path)
    created = times.parse(document.get("created")) or 0
    version = document.get("version")
    return Entry(
        id_of(path),
        path,
        layer,
        layer.home(place),
        document.body,
        document.items("tags"),
        document.get("source") or "external",
        max(1, int(version[:9])) if version.isdecimal() else 1,
        created,
        max(created, times.parse(document.get("updated")) or 0),
        document.get("session"),
    )


def layer_fields(layer: Layer, place: Place) -> dict[str, Value]:
    home = layer.home(place)
    return {
        "track": layer.track,
        "scope": layer.scope,
        "workspace": home.workspace or None,
        "origin": home.origin or None,
        "preset": home.preset or None,
    }


def render_entry(entry: Entry) -> str:
    fields = {
        **layer_fields(entry.layer, entry.place),
        "tags": entry.tags,
        "source": entry.source,
        "created": times.iso(entry.created),
        "updated": times.iso(entry.updated),
        "version": str(entry.version),
        "session": entry.session or None,
    }
    return Document("").edited(fields, entry.text)
