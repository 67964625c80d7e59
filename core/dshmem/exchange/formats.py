"""The formats by name: recognising, reading and writing them."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from dshmem.errors import DshmemError, Json
from dshmem.exchange import backup, claude, hermes, mem0, memento
from dshmem.exchange.base import (
    MAX_DATA_BYTES,
    MAX_MARKDOWN_BYTES,
    Found,
    bad_payload,
    check_size,
    json_text,
    parse_json,
    read_text,
)
from dshmem.gate.budgets import layer_usage
from dshmem.store.items import of_page
from dshmem.store.store import Store
from dshmem.system.projects import Place

READERS: dict[str, Callable[[object, str, Place], Found]] = {
    backup.NAME: backup.read,
    memento.ENVELOPE: memento.read,
    mem0.NAME: mem0.read,
    hermes.NAME: hermes.read,
    claude.NAME: claude.read,
}
ADAPTERS: dict[str, Callable[[Sequence[Json]], Json]] = {
    memento.ENVELOPE: memento.write,
    mem0.NAME: mem0.write,
    hermes.NAME: hermes.write,
    claude.NAME: claude.write,
}
IMPORT_FORMATS = (*READERS, memento.DATABASE)
EXPORT_FORMATS = tuple(READERS)

_FOLDER_READERS = {hermes.NAME: hermes.read_folder, claude.NAME: claude.read_folder}
_JSON_START = re.compile(r'\s*(?:\{|\[\s*[{"\]])')


def unknown_format(name: str, known: Sequence[str]) -> DshmemError:
    return DshmemError(
        "ADAPTER_NOT_FOUND", "error.no_format", adapterId=name, known=", ".join(known)
    )


def _ambiguous(where: object, choices: Sequence[str]) -> DshmemError:
    return bad_payload("error.import_ambiguous", where, known=", ".join(choices))


def read_path(path: Path, name: str | None, place: Place) -> tuple[str, Found]:
    if name and name not in IMPORT_FORMATS:
        raise unknown_format(name, IMPORT_FORMATS)
    if path.is_dir():
        name = name or _recognise_folder(path)
    else:
        check_size(path, MAX_DATA_BYTES)
        with path.open("rb") as stream:
            name = name or (memento.DATABASE if stream.read(15) == b"SQLite format 3" else None)
    if name == memento.DATABASE:
        return name, memento.read_database(path, place)
    if name in _FOLDER_READERS and path.is_dir():
        return name, _FOLDER_READERS[name](path, place)
    markdown = name in _FOLDER_READERS or path.suffix.lower() in (".md", ".markdown")
    text = read_text(path, MAX_MARKDOWN_BYTES if markdown else MAX_DATA_BYTES)
    if path.name.lower() == "memory.md" and name != hermes.NAME and claude.INDEX_LINE.search(text):
        return claude.NAME, claude.read_folder(path.parent, place)
    return read_document(text, str(path), name, place)


def read_document(text: str, where: str, name: str | None, place: Place) -> tuple[str, Found]:
    is_json = bool(_JSON_START.match(text)) and not where.lower().endswith(".md")
    payload = parse_json(text, where) if is_json or (name and name not in _FOLDER_READERS) else text
    name = name or (
        _recognise_text(text, where)
        if isinstance(payload, str)
        else _recognise_json(payload, where)
    )
    if name not in READERS:
        raise unknown_format(name, list(READERS))
    return name, READERS[name](payload, where, place)


def _recognise_json(payload: Any, where: str) -> str:
    named = isinstance(payload, dict) and (payload.get("schema") or payload.get("plugin"))
    if named in list(READERS):
        return str(named)
    if mem0.recognises(payload):
        return mem0.NAME
    raise _ambiguous(where, IMPORT_FORMATS)


def _recognise_text(text: str, where: str) -> str:
    name = Path(where).name
    if claude.GUIDE.fullmatch(name) or claude.is_topic(text):
        return claude.NAME
    if hermes.SEPARATOR.search(text) or name.lower() == "user.md":
        return hermes.NAME
    if name.lower().endswith(".json"):
        parse_json(text, where)  # says where it breaks
    raise _ambiguous(where, list(_FOLDER_READERS))


def _recognise_folder(folder: Path) -> str:
    if (folder / "memory.db").is_file():
        return memento.DATABASE
    own = {file.name.lower(): read_text(file) for file in hermes.files_in(folder)}
    if (
        claude.INDEX_LINE.search(own.get("memory.md", ""))
        or (folder / "memory/MEMORY.md").is_file()
    ):
        return claude.NAME
    if "user.md" in own or any(map(hermes.SEPARATOR.search, own.values())):
        return hermes.NAME
    files = sorted(folder.glob("*.md"))
    if any(claude.GUIDE.fullmatch(file.name) or claude.is_topic(read_text(file)) for file in files):
        return claude.NAME
    raise _ambiguous(folder, [*_FOLDER_READERS, memento.DATABASE])


def export(store: Store, name: str, place: Place) -> dict[str, str]:
    """The files of an export, by name."""
    contents = store.contents
    if name == backup.NAME:
        return {"dshmem-backup.json": json_text(backup.write(store))}
    if name not in ADAPTERS:
        raise unknown_format(name, EXPORT_FORMATS)
    if name in _FOLDER_READERS:
        # These formats have no workspaces, so they get what one workspace sees, page included.
        page = [item for item in of_page(contents.page())[1:] if item.text]
        entries = [{"track": "agent", "text": item.text, "tags": [item.title]} for item in page]
        entries += [entry.to_json() for entry in contents.entries(place)]
        if name == hermes.NAME:
            return hermes.write_files(entries)
        return {"CLAUDE.md": claude.write(entries)["text"]}
    entries = [entry.to_json() for entry in contents.with_recalls(contents.entries())]
    payload = ADAPTERS[name](entries)
    if name == memento.ENVELOPE:
        payload["budgets"] = [usage.to_json() for usage in layer_usage(contents, None)]
    return {f"{name}.json": json_text(payload)}


def as_one_text(files: dict[str, str]) -> str:
    return "§\n".join(text for text in files.values() if text.strip()).replace("§\n§\n", "§\n")
