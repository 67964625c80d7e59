"""The MCP reference memory server's graph. Each entity becomes a note, with its relations."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dshmem.domain.import_formats import Format
from dshmem.domain.limits import MAX_TITLE_CHARS
from dshmem.domain.place import Place
from dshmem.domain.text import one_line
from dshmem.errors import Json
from dshmem.exchange.documents import home_of_notes
from dshmem.exchange.files import SourceFiles
from dshmem.exchange.incoming import Incoming, IncomingNote, WhyUnread, tagged
from dshmem.exchange.lines import bullet
from dshmem.exchange.payloads import bad_payload, json_values, moment_in, text_in

_LISTS = ("entities", "relations")


@dataclass
class _Entity:
    kinds: list[str] = field(default_factory=list)
    labels: list[object] = field(default_factory=list)
    observations: list[str] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)
    created: int | None = None
    updated: int | None = None


def recognises(first: object) -> bool:
    """By the first line, or by the whole graph as the server's `read_graph` gives it."""
    first = first[0] if isinstance(first, list) and first else first
    return _is_entity(first) or _is_relation(first) or _is_graph(first)


def _is_entity(row: object) -> bool:
    return isinstance(row, dict) and (row.get("type") == "entity" or "entityType" in row)


def _is_relation(row: object) -> bool:
    return isinstance(row, dict) and (row.get("type") == "relation" or "relationType" in row)


def _is_graph(row: object) -> bool:
    return isinstance(row, dict) and all(isinstance(row.get(name), list) for name in _LISTS)


def _rows(text: str, file: Path) -> list[tuple[str, Any]]:
    """Each with the place that a message gives for it."""
    rows = []
    for line, value in json_values(text, file):
        if _is_graph(value):
            for name in _LISTS:
                rows += [(f"{name} #{n}", row) for n, row in enumerate(value[name], 1)]
        elif isinstance(value, list):
            rows += [(f"{line} #{n}", row) for n, row in enumerate(value, 1)]
        else:
            rows.append((str(line), value))
    return rows


def read_text_of(text: str, file: Path, place: Place) -> Incoming:
    files = SourceFiles(Format.MCP_GRAPH, file.parent, place)
    rows = _rows(text, file)
    entities: dict[str, _Entity] = {}
    for at, row in rows:
        if _is_entity(row):
            name = one_line(text_in(row, "name", f"{file}:{at}"))
            _merge(entities.setdefault(name, _Entity()), row, f"{file}:{at}")
    for at, row in rows:
        if _is_relation(row):
            _relate(entities, row, f"{file}:{at}")
        elif not _is_entity(row):
            files.skip(f"{files.name(file)}:{at}", WhyUnread.NOT_MEMORY)
    if not entities:
        raise bad_payload("error.import_shape", file, expected='{"type": "entity", ...}')
    source, home = files.source(file), home_of_notes(place)
    for name, entity in entities.items():
        entity.observations = [
            text
            for number, text in enumerate(entity.observations, 1)
            if not files.screens_out(f"{name} #{number}", text, name)
        ]
        files.incoming.items.append(_note(name, entity, home, f"{source}#{name}"))
    return files.incoming


def _merge(entity: _Entity, row: Json, where: str) -> None:
    observations = row.get("observations") or []
    if not isinstance(observations, list):
        raise bad_payload("error.import_shape", where, expected='"observations": [...]')
    for observation in observations:
        if isinstance(observation, str):
            entity.observations.append(observation)
        else:  # servers derived from this one keep a date beside each
            key = (
                "content" if isinstance(observation, dict) and "content" in observation else "text"
            )
            entity.observations.append(text_in(observation, key, where))
    if kind := one_line(str(row.get("entityType") or "")):
        entity.kinds.append(kind)
    if isinstance(row.get("tags"), list):
        entity.labels += row["tags"]
    entity.created = entity.created or moment_in(row.get("createdAt"))
    entity.updated = moment_in(row.get("updatedAt")) or entity.updated


def _relate(entities: dict[str, _Entity], row: Json, where: str) -> None:
    origin, verb, target = (
        one_line(text_in(row, key, where)) for key in ("from", "relationType", "to")
    )
    sentence = f"{origin} → {verb} → {target}"
    # The server lets a relation outlive its ends.
    for name in [name for name in (origin, target) if name in entities] or [origin]:
        entities.setdefault(name, _Entity()).relations.append(sentence)


def _note(name: str, entity: _Entity, place: Place, source: str) -> IncomingNote:
    """The text opens with the name, as observations seldom say whom they are about."""
    kinds = ", ".join(dict.fromkeys(entity.kinds))
    subject = f"{name} ({kinds})" if kinds else name
    said = dict.fromkeys(filter(None, map(str.strip, [*entity.observations, *entity.relations])))
    body = "\n".join([f"{subject}:", *map(bullet, said)]) if said else subject
    text, tags = tagged(body, [*entity.kinds, *entity.labels])
    title = one_line(name, MAX_TITLE_CHARS)
    return IncomingNote(
        place, title, text, tags, source, created=entity.created, updated=entity.updated
    )
