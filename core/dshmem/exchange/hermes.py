"""Hermes: USER.md and MEMORY.md, with entries between lines that hold only `§`."""

import re
from collections.abc import Sequence
from pathlib import Path

from dshmem.domain.frontmatter import Document
from dshmem.domain.import_formats import Format
from dshmem.domain.kinds import Layer
from dshmem.domain.place import Place
from dshmem.domain.text import trim
from dshmem.errors import Json
from dshmem.exchange.documents import add_note, add_sections, as_note, is_note
from dshmem.exchange.files import SourceFiles, files_under, is_markdown
from dshmem.exchange.incoming import Incoming, MarkdownSection
from dshmem.exchange.lines import LIST_ITEM, is_lead_in, is_pseudo_heading, undecorated
from dshmem.exchange.payloads import bad_payload, markdown_in
from dshmem.exchange.sections import sections_in

FILES = {"user": "USER.md", "agent": "MEMORY.md"}
SEPARATOR = re.compile(r"^[^\S\n]*§[^\S\n]*$", re.MULTILINE)

_HEADING = re.compile(r"(#{1,6})\s")
_PSEUDO_HEADING_LEVEL = 7


def files_in(folder: Path) -> list[Path]:
    folder = folder / "memories" if (folder / "memories").is_dir() else folder
    return sorted(file for file in folder.iterdir() if _is_own(file))


def _is_own(file: Path) -> bool:
    return file.name.lower() in (name.lower() for name in FILES.values())


def _heading_level(line: str) -> int | None:
    if marks := _HEADING.match(line):
        return len(marks[1])
    return _PSEUDO_HEADING_LEVEL if is_pseudo_heading(line) else None


def _between_separators(text: str) -> list[MarkdownSection]:
    """By hand, people also put a heading or a lead-in between two separators of its own."""
    sections = []
    headings: dict[int, str] = {}
    lead_in, lead_in_used = "", False
    parts = [trim(part) for part in SEPARATOR.split(text) if part.strip()]
    for number, part in enumerate(parts, 1):
        level = _heading_level(part.partition("\n")[0])
        is_label = "\n" not in part and number < len(parts)
        if level:
            headings = {above: words for above, words in headings.items() if above < level}
        if level or (lead_in_used and not LIST_ITEM.match(part)):
            lead_in = ""
        if is_label and level:
            headings[level] = undecorated(part)
        elif is_label and is_lead_in(part) and (lead_in_used or not lead_in):
            lead_in, lead_in_used = undecorated(part), False
        else:
            sections.append(
                MarkdownSection(part, tuple(filter(None, [*headings.values(), lead_in])))
            )
            lead_in_used = True
    return sections


def _add(incoming: Incoming, text: str, name: str, place: Place, source: str) -> None:
    layer = Layer.USER_EVERYWHERE if name.lower().startswith("user") else Layer.AGENT_EVERYWHERE
    sections = _between_separators(text) if SEPARATOR.search(text) else sections_in(text)
    add_sections(incoming, sections, layer, place, source)


def read(payload: object, where: str, place: Place) -> Incoming:
    incoming = Incoming()
    _add(incoming, markdown_in(payload, where), where, place, f"{Format.HERMES}:")
    return incoming


def read_file(file: Path, place: Place) -> Incoming:
    files = SourceFiles(Format.HERMES, file.parent, place)
    text, source = files.read_named(file), files.source(file)
    if is_note(text) and not _is_own(file):
        document = Document(text)
        files.incoming.items.append(as_note(document, document.body, file.stem, Place(), source))
    else:
        _add(files.incoming, text, file.name, place, source)
    return files.incoming


def read_folder(folder: Path, place: Place) -> Incoming:
    """The diary that OpenClaw keeps in `memory/` becomes notes, for everywhere like the rest."""
    files, own = SourceFiles(Format.HERMES, folder, place), files_in(folder)
    if not own:
        raise bad_payload("error.import_shape", folder, expected=", ".join(FILES.values()))
    for file in own:
        _add(files.incoming, files.read_main(file), file.name, place, files.source(file))
    for file in filter(is_markdown, files_under(folder / "memory")):
        add_note(files, file, Place())
    files.name_the_rest()
    return files.incoming


def joined(texts: Sequence[str]) -> str:
    """A closing `§` keeps a lone entry of several paragraphs in one piece."""
    escaped = [SEPARATOR.sub(r"\\§", text) for text in texts]
    return "\n§\n".join(escaped) + ("\n§\n" if len(texts) == 1 else "\n")


def write(entries: Sequence[Json]) -> Json:
    return {"text": joined([entry["text"] for entry in entries])}
