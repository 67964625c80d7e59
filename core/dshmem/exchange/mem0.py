"""mem0: rows with a `memory` field."""

from collections.abc import Sequence

from dshmem.domain import times
from dshmem.domain.import_formats import Format
from dshmem.domain.kinds import Layer, Scope
from dshmem.domain.place import Place
from dshmem.errors import Json
from dshmem.exchange.incoming import Incoming, IncomingEntry, tagged
from dshmem.exchange.payloads import bad_payload, moment_in, text_in
from dshmem.system.projects import locate_recorded

_LISTS = ("facts", "results", "memories")


def recognises(payload: object) -> bool:
    if isinstance(payload, dict):
        return any(key in payload for key in (*_LISTS, "messages"))
    return isinstance(payload, list) and (not payload or any(map(_is_row, payload)))


def _is_row(row: object) -> bool:
    return not isinstance(row, dict) or "memory" in row or "role" in row


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def read(payload: object, where: str, _place: Place) -> Incoming:
    rows = payload
    if isinstance(payload, dict):
        rows = next((payload[key] for key in (*_LISTS, "messages") if key in payload), None)
    if not isinstance(rows, list):
        raise bad_payload(
            "error.import_shape", where, expected='[...], {"facts": [...]}, {"results": [...]}'
        )
    incoming = Incoming()
    for number, given in enumerate(rows, 1):
        row = {"memory": given} if isinstance(given, str) else given
        if isinstance(row, dict) and "memory" not in row and "content" in row and "role" in row:
            raise bad_payload("error.import_messages", where)
        text = text_in(row, "memory", f"{where} #{number}")
        metadata = row["metadata"] if isinstance(row.get("metadata"), dict) else {}
        labels = (metadata.get("category"), metadata.get("tags"), row.get("categories"))
        layer = Layer.named(metadata.get("track"), metadata.get("scope"))
        place = locate_recorded(
            str(metadata.get("workspace_key") or ""), str(metadata.get("agent_key") or "")
        )
        if layer is None or (layer.scope == Scope.PROJECT and not place.workspace):
            layer = Layer.USER_EVERYWHERE
        text, tags = tagged(text, [label for value in labels for label in _listed(value)])
        incoming.items.append(
            IncomingEntry(
                layer,
                layer.home(place),
                text,
                tags,
                source=Format.MEM0.value,
                created=moment_in(row.get("created_at")),
                updated=moment_in(row.get("updated_at")),
            )
        )
    return incoming


def write(entries: Sequence[Json]) -> Json:
    facts = [
        {
            "id": entry.get("id"),
            "memory": entry["text"],
            "created_at": times.iso(entry.get("createdAt") or 0),
            "updated_at": times.iso(entry.get("updatedAt") or 0),
            "metadata": {
                "track": entry.get("track"),
                "scope": entry.get("scope"),
                "workspace_key": entry.get("workspaceKey"),
                "agent_key": entry.get("agentKey"),
                "tags": entry.get("tags", []),
            },
        }
        for entry in entries
    ]
    return {"facts": facts}
