"""A folder of markdown, a note for each file: a vault, a memory bank, a folder of rules."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from dshmem.domain.frontmatter import Document
from dshmem.domain.import_formats import Format
from dshmem.domain.limits import MAX_TITLE_CHARS
from dshmem.domain.place import Place
from dshmem.domain.text import fold, one_line
from dshmem.errors import DshmemError
from dshmem.exchange.documents import as_note, home_of_notes
from dshmem.exchange.files import SourceFiles, files_under, is_markdown
from dshmem.exchange.incoming import Incoming, IncomingNote, WhyUnread
from dshmem.exchange.payloads import bad_payload, parse_json, read_text

# They say when a file applies, and a model is shown only the text.
_SAID_ABOVE = ("description", "globs", "paths", "aliases")
_TOOL_FOLDERS = (".serena", ".cursor", ".clinerules", "memory-bank")


def is_marked(folder: Path) -> bool:
    """Whether the tool that owns the folder has left its mark."""
    return (folder / ".obsidian").is_dir() or any(
        name in _TOOL_FOLDERS for name in (folder.name, folder.parent.name)
    )


def markdown_under(folder: Path) -> list[Path]:
    return list(filter(is_markdown, files_under(folder)))


def read_file(file: Path, place: Place) -> Incoming:
    files = SourceFiles(Format.MARKDOWN_FOLDER, file.parent, place)
    if note := _note(files, file, files.read_named(file)):
        files.incoming.items.append(note)
    return files.incoming


def read_folder(folder: Path, place: Place) -> Incoming:
    files, found = SourceFiles(Format.MARKDOWN_FOLDER, folder, place), markdown_under(folder)
    if not found:
        raise bad_payload("error.import_shape", folder, expected="*.md")
    templates = _templates_of(folder)
    notes: dict[Path, IncomingNote] = {}
    for file in found:
        text = files.read_found(file)
        if text is None:
            continue
        if templates and file.is_relative_to(templates):
            files.skip(files.name(file), WhyUnread.TEMPLATE)
        elif not (note := _note(files, file, text)):
            files.skip(files.name(file), WhyUnread.EMPTY)
        elif not files.screens_out(files.name(file), note.text, note.title):
            notes[file] = note
    titles = Counter(fold(note.title) for note in notes.values())
    for file, note in notes.items():
        is_unique = titles[fold(note.title)] == 1
        files.incoming.items.append(note if is_unique else _told_apart(note, files.name(file)))
    files.name_the_rest()
    return files.incoming


def _note(files: SourceFiles, file: Path, text: str) -> IncomingNote | None:
    document = Document(text)
    if document.flag("deleted") or not (document.body or document.front_matter.strip()):
        return None
    if document.body:
        values = {key: ", ".join(document.items(key)) for key in _SAID_ABOVE}
        values["description"] = document.get("description")
        above = [f"{key}: {value}" for key, value in values.items() if value]
        body = "\n\n".join(filter(None, ["\n".join(above), document.body]))
    else:
        body = document.front_matter  # in Obsidian, a note's properties may be all that it says
    return as_note(document, body, file.stem, home_of_notes(files.place), files.source(file))


def _told_apart(note: IncomingNote, name: str) -> IncomingNote:
    """Among notes with one title, it is the folder or the file that says what each is about."""
    *folders, file = name.split("/")
    stem = Path(file).stem
    parts = (
        [*folders, note.title] if fold(stem) == fold(note.title) else [*folders, stem, note.title]
    )
    return replace(note, title=one_line(" › ".join(parts), MAX_TITLE_CHARS))


def _templates_of(vault: Path) -> Path | None:
    file = vault / ".obsidian/templates.json"
    try:
        settings = parse_json(read_text(file), file)
    except DshmemError:
        return None
    name = str(settings.get("folder") or "").strip("/") if isinstance(settings, dict) else ""
    return vault / name if name else None
