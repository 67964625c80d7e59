"""Notes, the archive: `notes/<id>.md`."""

import re
from collections.abc import Callable

from dshmem.domain import times
from dshmem.domain.files import id_of
from dshmem.domain.frontmatter import Document
from dshmem.domain.page import refuse_conflict_markers
from dshmem.domain.records import Note, NoteInfo
from dshmem.domain.text import decode, one_line
from dshmem.errors import DshmemError, invalid, unreadable
from dshmem.store.formats.places import project_fields, read_project

_HEADING = re.compile(r"^ {0,3}#{1,6}[^\S\n]+(\S.*)|^(\S.*)\n=+[^\S\n]*$", re.MULTILINE)
_CODE = re.compile(r"^(```|~~~).*?(?:^\1|\Z)", re.MULTILINE | re.DOTALL)
_CONFLICT_END = re.compile(r"^>{7}(?: |$)", re.MULTILINE)
_OWN_FIELDS = re.compile(r"^created: .*\n(?:.*\n){0,8}?workspace: \S", re.MULTILINE)
_STAMP = re.compile(r"(\d{8})-(\d{6})")


def parse_note(path: str, text: str, modified: int = 0) -> Note | None:
    """None for a tombstone. `modified` dates a note that gives no date of its own."""
    if line := _conflict_line(text):
        raise unreadable("store.note_markers", path=path, line=line)
    document = Document(text)
    if document.flag("deleted"):
        return None
    if not document.get("workspace") and _has_broken_front_matter(document):
        raise unreadable("store.broken_front_matter", path=path)
    note_id, body = id_of(path), document.body
    spelled = document.get("created") or document.get("date")
    given = times.parse(spelled)
    created = given or _stamp_in(note_id) or modified
    info = NoteInfo(
        note_id,
        path,
        document.get("title") or _first_heading(body) or note_id,
        document.items("tags") or document.items("tag"),
        created,
        times.parse(document.get("updated")) or created,
        read_project(document),
        document.get("session"),
        one_line(document.get("hints") or ", ".join(document.items("hints"))),
    )
    return Note(info, body, spelled if given is None else "")


def _has_broken_front_matter(document: Document) -> bool:
    """Read as plain text, it would lose its project and reach every other."""
    top = "" if document.get("created") else document.body[:4000]
    return "workspace:" in top and bool(_OWN_FIELDS.search(_CODE.sub("", top)))


def _conflict_line(text: str) -> int | None:
    """Only a whole conflict counts: a note about git may well show one marker."""
    if "<<<<<<<" in text and _CONFLICT_END.search(text):
        try:
            refuse_conflict_markers(text, "")
        except DshmemError as error:
            return int(error.details["line"])
    return None


def body_of(info: NoteInfo, data: bytes) -> str:
    return Document(decode(data, info.path)).body


def _first_heading(body: str) -> str:
    found = _HEADING.search(_CODE.sub("", body[:10_000]))
    return one_line(found[1] or found[2]) if found else ""


def _stamp_in(note_id: str) -> int | None:
    found = _STAMP.match(note_id)
    return times.parse(f"{found[1]}T{found[2]}") if found else None


def render_note(info: NoteInfo, text: str, front_matter: str = "") -> str:
    """`front_matter` holds the lines that an imported note came with, which are kept."""
    if line := _conflict_line(text):
        raise invalid("store.markers_in_text", line=line)
    fields = {
        "id": info.id,
        "title": info.title,
        "tags": info.tags,
        **({"hints": info.hints} if info.hints else {}),
        "created": times.iso(info.created),
        "updated": times.iso(info.updated),
        **project_fields(info.place),
        "session": info.session or None,
        "deleted": None,
    }
    return Document(f"---\n{front_matter}\n---\n" if front_matter else "").edited(fields, text)


def tombstone(note_id: str) -> str:
    return Document("").edited({"deleted": "true", "id": note_id})


def id_stem(title: str, moment: int) -> str:
    slug = "-".join(re.findall("[a-z0-9]+", title.lower()))[:32].rstrip("-")
    return times.local(moment, "%Y%m%d-%H%M%S") + (f"-{slug}" if slug else "")


def free_id(stem: str, taken: Callable[[str], bool]) -> str:
    """The stem, or the stem and a number after the last one in use."""

    def numbered(number: int) -> str:
        return stem if number == 1 else f"{stem}-{number}"

    # Doubling then halving keeps an import of thousands of like titles from going quadratic.
    used, free = 0, 1
    while taken(numbered(free)):
        used, free = free, free * 2
    while free - used > 1:
        middle = (used + free) // 2
        used, free = (middle, free) if taken(numbered(middle)) else (used, middle)
    return numbered(free)
