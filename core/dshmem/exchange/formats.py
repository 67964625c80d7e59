"""Recognises the format of a file, a folder or a text, and hands it to that format's reader."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from dshmem.domain.import_formats import MARKDOWN_FORMATS, Format
from dshmem.domain.kinds import Layer
from dshmem.domain.place import Place
from dshmem.errors import AmbiguousFormatError, Code, DshmemError
from dshmem.exchange import (
    backup,
    claude,
    foreign,
    graph,
    hermes,
    letta,
    mem0,
    memento,
    project,
    vault,
)
from dshmem.exchange.documents import is_note
from dshmem.exchange.files import is_markdown
from dshmem.exchange.incoming import Incoming, IncomingEntry, IncomingNote
from dshmem.exchange.payloads import (
    MAX_DATA_BYTES,
    MAX_MARKDOWN_BYTES,
    check_size,
    json_values,
    parse_json,
    read_text,
)

IMPORT_FORMATS = tuple(Format)

_PAYLOAD_READERS: dict[str, Callable[[object, str, Place], Incoming]] = {
    Format.BACKUP: backup.read,
    Format.MEMENTO_EXPORT: memento.read,
    Format.MEM0: mem0.read,
    Format.HERMES: hermes.read,
    Format.CLAUDE: claude.read,
}
_DATA_FILE_READERS = {Format.MCP_GRAPH: graph.read_text_of, Format.LETTA: letta.read_text_of}
_FILE_READERS = {
    Format.HERMES: hermes.read_file,
    Format.CLAUDE: claude.read_file,
    Format.MARKDOWN_FOLDER: vault.read_file,
}
_FOLDER_READERS = {
    Format.HERMES: hermes.read_folder,
    Format.CLAUDE: claude.read_folder,
    Format.MARKDOWN_FOLDER: vault.read_folder,
    Format.MEMENTO_DATABASE: memento.read_database,
}
_TOOLS_STEMS = ("user", "memory", "claude", "agents", "gemini")
_JSON_START = re.compile(r'\s*(?:\{|"\{|\[\s*[{"\]])')


class Recognised(NamedTuple):
    format: Format
    incoming: Incoming


def unknown_format(name: str, known: Sequence[str]) -> DshmemError:
    return DshmemError(
        Code.ADAPTER_NOT_FOUND, "error.no_format", adapterId=name, known=", ".join(known)
    )


def read_path(path: Path, name: str | None, place: Place) -> Recognised:
    if name and name not in IMPORT_FORMATS:
        raise unknown_format(name, IMPORT_FORMATS)
    named = Format(name) if name else None
    if path.is_dir() and (named is None or named in _FOLDER_READERS):
        named = named or _recognise_folder(path)
        return Recognised(named, _FOLDER_READERS[named](path, place))
    check_size(path, MAX_DATA_BYTES)
    if not named:
        foreign.refuse_by_suffix(path)
    with path.open("rb") as stream:
        is_database = stream.read(15) == b"SQLite format 3"
    if named is Format.MEMENTO_DATABASE or (is_database and not named):
        return Recognised(Format.MEMENTO_DATABASE, memento.read_database(path, place))
    markdown = named in MARKDOWN_FORMATS or is_markdown(path)
    text = read_text(path, MAX_MARKDOWN_BYTES if markdown else MAX_DATA_BYTES)
    if named is Format.PROJECT or (not named and text.lstrip().startswith(project.OPENING)):
        return Recognised(Format.PROJECT, project.read(text, path, place))
    is_json = _JSON_START.match(text) and not is_markdown(path)
    if is_json and not named:
        named = _recognise_data_file(text, path)
    if named in _DATA_FILE_READERS:
        return Recognised(named, _DATA_FILE_READERS[named](text, path, place))
    if is_json or (named and named not in MARKDOWN_FORMATS):
        return read_json(text, str(path), named, place)
    named = named or _recognise_text(text, path)
    return Recognised(named, _FILE_READERS[named](path, place))


def read_json(text: str, where: str, name: str | None, place: Place) -> Recognised:
    payload = parse_json(text, where)
    name = name or _recognise_json(payload, where)
    if name not in _PAYLOAD_READERS:
        raise unknown_format(name, list(_PAYLOAD_READERS))
    return Recognised(Format(name), _PAYLOAD_READERS[name](payload, where, place))


def entries_in(name: str, payload: object) -> list[IncomingEntry]:
    """For other plugins, whose protocol has entries only."""
    entries = []
    for item in _PAYLOAD_READERS[name](payload, name, Place()).items:
        if isinstance(item, IncomingNote):
            entries.append(IncomingEntry(Layer.AGENT_PROJECT, item.place, item.text, item.tags))
        elif isinstance(item, IncomingEntry):
            entries.append(item)
    return entries


def _recognise_json(payload: Any, where: str) -> Format:
    named = isinstance(payload, dict) and (payload.get("schema") or payload.get("plugin"))
    if named in list(_PAYLOAD_READERS):
        return Format(str(named))
    if mem0.recognises(payload):
        return Format.MEM0
    raise foreign.unread_json(where, payload, "JSON")


def _recognise_data_file(text: str, file: Path) -> Format:
    values = json_values(text, file)
    _, first = next(values)
    if graph.recognises(first):
        return Format.MCP_GRAPH
    if letta.recognises(first) or (isinstance(first, str) and file.suffix.lower() == ".af"):
        return Format.LETTA
    if following := next(values, None):
        # Some servers open the graph with a line of their own.
        if graph.recognises(following[1]):
            return Format.MCP_GRAPH
        raise foreign.unread_json(file, first, "JSON Lines")
    if file.suffix.lower() == ".jsonl":
        raise foreign.unread_json(file, first, "JSON Lines")
    return _recognise_json(first, str(file))


def _recognise_text(text: str, file: Path) -> Format:
    name = file.name.lower()
    if claude.GUIDE.fullmatch(name):
        return Format.CLAUDE
    if hermes.SEPARATOR.search(text) or (name == "user.md" and file.parent.name != "memory"):
        return Format.HERMES
    if name == "memory.md" and file.parent.name == "memories":
        return Format.HERMES
    is_index = name == "memory.md" and claude.INDEX_LINE.search(text)
    if is_index or claude.is_topic(text) or (name == "memory.md" and file.parent.name == "memory"):
        return Format.CLAUDE
    in_collection = file.parent.name == "memory" or any(map(vault.is_marked, file.parents))
    if is_note(text) or name.endswith(".mdc") or (in_collection and is_markdown(file)):
        return Format.MARKDOWN_FOLDER
    if name.endswith((".json", ".jsonl", ".af")):
        parse_json(text, file)  # says where it breaks
    raise AmbiguousFormatError(file, MARKDOWN_FORMATS)


def _recognise_folder(folder: Path) -> Format:
    if (folder / "memory.db").is_file():
        return Format.MEMENTO_DATABASE
    if vault.is_marked(folder):
        return Format.MARKDOWN_FOLDER
    markdown = vault.markdown_under(folder)
    own = {file: read_text(file) for file in hermes.files_in(folder)}
    # Claude Code's memory may have a topic called user.md.
    has_profile = folder.name != "memory" and any(
        file.name.lower() == "user.md" and not is_note(text) and _names_a_format(file, markdown)
        for file, text in own.items()
    )
    in_memories = own and (folder.name == "memories" or (folder / "memories").is_dir())
    if has_profile or in_memories or any(map(hermes.SEPARATOR.search, own.values())):
        return Format.HERMES
    index = claude.index_in(folder)
    if index and (_names_a_format(index, markdown) or _lists_topics(index)):
        return Format.CLAUDE
    is_checkout = (folder / ".git").exists()
    if any(is_checkout or _names_a_format(file, markdown) for file in claude.guides_in(folder)):
        return Format.CLAUDE
    if any(_is_topic_file(file) for file in markdown if file.parent == folder):
        return Format.CLAUDE
    if markdown:
        return Format.MARKDOWN_FOLDER
    raise AmbiguousFormatError(folder, list(_FOLDER_READERS))


def _names_a_format(file: Path, markdown: list[Path]) -> bool:
    """Tools write USER.md or AGENTS.md. Among other notes, user.md or Agents.md is one more."""
    return file.name.partition(".")[0].isupper() or all(
        other.stem.lower() in _TOOLS_STEMS for other in markdown
    )


def _lists_topics(index: Path) -> bool:
    return index.parent.name == "memory" or bool(claude.INDEX_LINE.search(read_text(index)))


def _is_topic_file(file: Path) -> bool:
    try:
        return claude.is_topic(read_text(file))
    except (DshmemError, OSError):  # the folder's reader names it, with the reason
        return False
