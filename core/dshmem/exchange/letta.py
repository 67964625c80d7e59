"""Letta's agent file: labelled blocks of memory, among much that only runs the agent."""

from collections import Counter
from pathlib import Path

from dshmem.domain.import_formats import Format
from dshmem.domain.kinds import Layer
from dshmem.domain.limits import MAX_TITLE_CHARS
from dshmem.domain.place import Place
from dshmem.domain.text import line_feeds, one_line, trim
from dshmem.errors import Json
from dshmem.exchange.documents import add_sections, home_of_notes
from dshmem.exchange.files import SourceFiles
from dshmem.exchange.incoming import Incoming, IncomingNote, MarkdownSection, WhyUnread
from dshmem.exchange.payloads import bad_payload, parse_json, text_in

# A file of today lists blocks beside its agents. The first ones were one agent, with its blocks.
_BLOCK_LISTS = ("blocks", "core_memory", "memory_blocks")
_NOT_MEMORY = ("system", "messages", "tools", "files", "skills")
_ABOUT_THE_USER = ("human", "user", "about_user")


def recognises(payload: object) -> bool:
    if not isinstance(payload, dict):
        return False
    return "core_memory" in payload or ("agents" in payload and "blocks" in payload)


def read_text_of(text: str, file: Path, place: Place) -> Incoming:
    payload = parse_json(text, file)
    if isinstance(payload, str):  # some of Letta's exports are encoded twice
        payload = parse_json(payload, file)
    if not recognises(payload):
        raise bad_payload("error.import_shape", file, expected='{"agents": [...], "blocks": [...]}')
    files = SourceFiles(Format.LETTA, file.parent, place)
    agents = _objects(payload, "agents", file)
    seen: Counter[tuple[str, ...]] = Counter()
    for holder in (payload, *agents):
        blocks = [block for name in _BLOCK_LISTS for block in _objects(holder, name, file)]
        for number, block in enumerate(blocks, 1):
            label = one_line(text_in(block, "label", f"{file} #{number}"))
            owners = [agent for agent in agents if block.get("id") in _block_ids(agent)]
            owner = one_line(str((owners[0] if owners else holder).get("name") or file.stem))
            seen[owner, label] += 1
            if seen[owner, label] > 1:
                owner = f"{owner} ({seen[owner, label]})"
            _add_block(files, file, block, owner, label)
    for name in _NOT_MEMORY:
        if any(holder.get(name) for holder in (payload, *agents)):
            files.skip(f"{files.name(file)} › {name}", WhyUnread.NOT_MEMORY)
    return files.incoming


def _objects(holder: Json, name: str, file: Path) -> list[Json]:
    rows = holder.get(name) or []
    if not (isinstance(rows, list) and all(isinstance(row, dict) for row in rows)):
        raise bad_payload("error.import_shape", file, expected=f'"{name}": [{{...}}]')
    return rows


def _block_ids(agent: Json) -> list[object]:
    ids = agent.get("block_ids")
    return ids if isinstance(ids, list) else []


def _add_block(files: SourceFiles, file: Path, block: Json, owner: str, label: str) -> None:
    """What is known of the user is always wanted. Another agent's persona must not become ours."""
    value = block.get("value") or ""
    if not isinstance(value, str):
        raise bad_payload("error.import_field", f"{file} › {label}", field="value")
    section = MarkdownSection(trim(line_feeds(value)), (owner, label))
    if not section.body:
        files.skip(section.caption, WhyUnread.EMPTY)
    elif files.screens_out(section.caption, section.body, label):
        return
    elif any(part in _ABOUT_THE_USER for part in label.lower().split("/")):
        source = files.source(file)
        add_sections(files.incoming, [section], Layer.USER_EVERYWHERE, files.place, source)
    else:
        purpose = one_line(str(block.get("description") or ""))
        heading = f"{section.caption} ({purpose})" if purpose else section.caption
        note = IncomingNote(
            home_of_notes(files.place),
            one_line(section.caption, MAX_TITLE_CHARS),
            f"{heading}:\n{section.body}",
            source=f"{files.source(file)}#{section.caption}",
        )
        files.incoming.items.append(note)
