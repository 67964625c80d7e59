"""Entries, the short facts of a layer: `entries/<uuid>.md`."""

import re

from dshmem.domain import times
from dshmem.domain.files import id_of
from dshmem.domain.frontmatter import Document, Value
from dshmem.domain.kinds import Layer, Scope
from dshmem.domain.page import refuse_conflict_markers
from dshmem.domain.place import Place, preset_key
from dshmem.domain.records import Entry
from dshmem.errors import unreadable
from dshmem.store.formats.places import project_fields, read_project


def parse_entry(path: str, text: str) -> Entry | None:
    """None for one that has been emptied."""
    refuse_conflict_markers(text, path)
    document = Document(text)
    if not document.body:
        return None
    scope = re.sub(r"[\s_]", "-", document.get("scope").lower())
    layer = Layer.named(document.get("track").lower(), scope)
    place = read_project(document).with_preset(preset_key(document.get("preset")))
    if layer is None:
        raise unreadable("error.entry_layer", path=path)
    if layer.scope is Scope.PROJECT and not (place.workspace or place.origin):
        raise unreadable("error.entry_workspace", path=path)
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
        **project_fields(home),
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
