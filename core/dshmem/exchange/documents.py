"""A markdown file as things to import: an entry for each section, or the whole as one note."""

import re
from collections.abc import Iterable
from pathlib import Path

from dshmem.domain import times
from dshmem.domain.frontmatter import Document
from dshmem.domain.kinds import Layer
from dshmem.domain.limits import MAX_TITLE_CHARS
from dshmem.domain.place import Place
from dshmem.domain.text import one_line
from dshmem.exchange.files import SourceFiles
from dshmem.exchange.incoming import (
    Incoming,
    IncomingEntry,
    IncomingNote,
    MarkdownSection,
    Unread,
    WhyUnread,
    tagged,
)
from dshmem.exchange.payloads import moment_in
from dshmem.system.projects import is_project

# Three words or six Chinese characters: "Never push to main" is a rule, "Feedback" is a label.
_STATEMENT = re.compile(r"\S+\s+\S+\s+\S|[\u4e00-\u9fff]{6}")
_TOP_HEADING = re.compile(r"#[^\S\n]+(\S.*)")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def add_sections(
    incoming: Incoming, sections: Iterable[MarkdownSection], layer: Layer, place: Place, source: str
) -> None:
    for section in sections:
        if not section.body and not _STATEMENT.search(section.trail[-1]):
            incoming.unread.append(Unread(f"# {section.caption}", WhyUnread.EMPTY))
            continue
        whole = (
            section
            if section.body
            else MarkdownSection(section.trail[-1], section.trail[:-1], section.headings)
        )
        entry = IncomingEntry(layer, layer.home(place), whole.text, source=source, section=whole)
        incoming.items.append(entry)


def home_of_notes(place: Place) -> Place:
    """The project, or everywhere for an import that is made in none."""
    return place if is_project(place) else Place()


def is_note(text: str) -> bool:
    document = Document(text)
    return any(document.get(key) for key in ("title", "tags", "created", "date", "name"))


def as_note(
    document: Document, body: str, stem: str, place: Place, source: str, label: str = ""
) -> IncomingNote:
    heading = _TOP_HEADING.match(document.body)
    title = one_line(
        document.get("title") or document.get("name") or (heading and heading[1]) or stem
    )
    if len(title) > MAX_TITLE_CHARS:
        body = f"{title}\n\n{body}"
    text, tags = tagged(body or title, [*(document.items("tags") or document.items("tag")), label])
    # The store writes these keys anew, so what it cannot take over is kept under another.
    displaced = {
        f"original_{key}": document.get(key)
        for key in ("created", "updated")
        if document.get(key) and not moment_in(document.get(key))
    }
    displaced |= {f"original_{k}": document.get(k) for k in ("id", "workspace") if document.get(k)}
    day = _DAY.match(stem)
    created = document.get("created") or document.get("date")
    return IncomingNote(
        place,
        one_line(title, MAX_TITLE_CHARS),
        text,
        tags,
        source,
        Document(document.edited(displaced)).front_matter,
        document.body,
        moment_in(created or (day and times.parse(day[0]))),
        moment_in(document.get("updated") or document.get("modified")),
    )


def add_note(files: SourceFiles, file: Path, place: Place) -> None:
    text = files.read_found(file)
    if text is None:
        return
    document = Document(text)
    if document.body or document.get("title"):
        note = as_note(document, document.body, file.stem, place, files.source(file))
        if not files.screens_out(files.name(file), note.text, note.title):
            files.incoming.items.append(note)
    else:
        files.skip(files.name(file), WhyUnread.EMPTY)
