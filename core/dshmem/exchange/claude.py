"""CLAUDE.md and its like, and Claude Code's auto-memory folder."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from dshmem.domain.clients import Client
from dshmem.domain.frontmatter import Document
from dshmem.domain.import_formats import Format
from dshmem.domain.kinds import Layer
from dshmem.domain.place import Place
from dshmem.domain.text import trim
from dshmem.errors import Json
from dshmem.exchange.documents import add_sections, as_note, is_note
from dshmem.exchange.files import SourceFiles, files_under, is_markdown, real
from dshmem.exchange.includes import with_includes
from dshmem.exchange.incoming import (
    Incoming,
    IncomingEntry,
    IncomingItem,
    MarkdownSection,
    WhyUnread,
    tagged,
)
from dshmem.exchange.lines import LIST_ITEM, bullet, is_lead_in, lead_ins_after, undecorated
from dshmem.exchange.payloads import bad_payload, markdown_in
from dshmem.exchange.sections import sections_in
from dshmem.system.clients import folder_of

GUIDE = re.compile(r"(?:claude|agents|gemini)\b.*\.md", re.IGNORECASE)
# Among other files, "Gemini API.md" is a note, and only these names are guides.
_GUIDE_IN_A_FOLDER = re.compile(r"(?:claude|agents|gemini)(?:\.\w+)*\.md", re.IGNORECASE)
INDEX_LINE = re.compile(
    r"^[ \t]*+(?:[-*+] ++)?\[([^\]\n]*+)\]\(([^):\n]+\.md)\)[ \t:：—–-]*+(.*)", re.MULTILINE
)

_LEARNED_HERE = Layer.AGENT_PROJECT
_ABOUT_THE_USER = ("user", "feedback")
_SHORT_TOPIC_CHARS = 600
_TOPIC_KEYS = dict.fromkeys(("name", "description", "type", "metadata", "originsessionid"))
_NO_BULLET_BEFORE = ("```", "~~~", "|", "    ")


def read(payload: object, where: str, place: Place) -> Incoming:
    """Text that is no file, so that it has nothing to include."""
    text, incoming = markdown_in(payload, where), Incoming()
    if is_note(text):
        incoming.items.append(_topic(text, where, [], place, Format.CLAUDE.value))
    else:
        add_sections(incoming, sections_in(text), _LEARNED_HERE, place, f"{Format.CLAUDE}:")
    return incoming


def read_file(file: Path, place: Place) -> Incoming:
    files = SourceFiles(Format.CLAUDE, file.parent, place)
    text = files.read_named(file)
    if file.name.lower() == "memory.md" and (
        INDEX_LINE.search(text) or file.parent.name == "memory"
    ):
        return read_folder(file.parent, place)
    if is_note(text) and not GUIDE.fullmatch(file.name):
        files.incoming.items.append(_topic(text, file.stem, [], place, files.source(file)))
    else:
        _add_guide(files, file, text)
    return files.incoming


def is_topic(text: str) -> bool:
    """Whether it has the front matter of a file of the auto-memory folder."""
    document = Document(text)
    return bool(document.get("name") and _kind_of(document))


def _kind_of(document: Document) -> str:
    return (document.get("type") or document.nested("metadata").get("type")).lower()


def index_in(folder: Path) -> Path | None:
    for home in (folder / "memory", folder / ".claude/memory", folder):
        for file in home.glob("*"):
            if file.name.lower() == "memory.md":
                return file
    return None


def guides_in(folder: Path) -> list[Path]:
    candidates = [*sorted(folder.glob("*")), *sorted(folder.glob(".claude/*"))]
    return [
        file for file in candidates if _GUIDE_IN_A_FOLDER.fullmatch(file.name) and file.is_file()
    ]


def read_folder(folder: Path, place: Place) -> Incoming:
    files = SourceFiles(Format.CLAUDE, folder, place)
    guides, index = guides_in(folder), index_in(folder)
    topics: list[Path] = []
    if index or not guides:
        home = index.parent if index else folder
        # Beside a guide lies a whole project, whose other markdown is not memory.
        is_project = bool(guides) and home == folder
        topics = [] if is_project else list(filter(is_markdown, files_under(home)))
    if not (guides or topics):
        raise bad_payload("error.import_shape", folder, expected="CLAUDE.md, AGENTS.md, MEMORY.md")
    for guide in guides:
        _add_guide(files, guide, files.read_main(guide))
    links = _add_index(files, index) if index else {}
    for file in dict.fromkeys([*topics, *links]):
        text, said = files.read_found(file), links.get(file, [])
        if text is None:
            continue
        if (text.strip() or said) and not Document(text).flag("deleted"):
            files.incoming.items.append(_topic(text, file.stem, said, place, files.source(file)))
        else:
            files.skip(files.name(file), WhyUnread.EMPTY)
    files.name_the_rest()
    return files.incoming


def _add_guide(files: SourceFiles, file: Path, text: str) -> None:
    personal = real(file.parent) in (real(folder_of(client)) for client in Client)
    layer = Layer.USER_EVERYWHERE if personal else _LEARNED_HERE
    sections = with_includes(text, file, files)
    add_sections(files.incoming, sections, layer, files.place, files.source(file))


def _add_index(files: SourceFiles, index: Path) -> dict[Path, list[str]]:
    """Adds the index's free text, and returns what it says of each file that it links to."""
    links: dict[Path, list[str]] = {}
    free_text = []
    for section in with_includes(files.read_main(index), index, files):
        kept: list[str] = []
        lead_ins: list[str] = []
        for line in section.body.split("\n"):
            link = INDEX_LINE.match(line)
            file = index.parent / unquote(link[2]).replace("\0", "") if link else index
            if link and file.is_file() and not files.leads_outside(file):
                label = link[1] if link[1] != file.name else ""
                caption = MarkdownSection("", (*section.trail, *map(undecorated, lead_ins))).caption
                said = ": ".join(filter(None, (caption, label, link[3].strip())))
                links.setdefault(file, []).append(said)
                continue
            if link:
                files.read_found(file, link[2])  # names it, with the reason
            kept.append(line)
            lead_ins = lead_ins_after(line, lead_ins)
        body = trim("\n".join(kept))
        if body == section.body or not all(is_lead_in(line) for line in kept if line.strip()):
            free_text.append(section._replace(body=body))
    add_sections(files.incoming, free_text, _LEARNED_HERE, files.place, files.source(index))
    return links


def _topic(text: str, stem: str, from_index: list[str], place: Place, source: str) -> IncomingItem:
    """A short fact about the user is always wanted. The rest is looked up, as it was before."""
    document = Document(text)
    kind = _kind_of(document)
    name, body = document.get("name") or stem, document.body
    for line in (*from_index, document.get("description")):
        body = body if line in body else f"{line}\n\n{body}".rstrip()
    # An entry has no place for other front matter.
    has_more = bool(Document(document.edited(_TOPIC_KEYS)).front_matter.strip())
    if kind in _ABOUT_THE_USER and len(body) <= _SHORT_TOPIC_CHARS and not has_more:
        fact = tagged(body or name, [kind, name])
        return IncomingEntry(Layer.USER_PROJECT, place, fact.text, fact.tags, source)
    return as_note(document, body, stem, place, source, kind)


def is_about_the_user(source: str, tags: Sequence[str]) -> bool:
    """Whether a note was such a topic, and too long for "About me"."""
    return source.startswith(Format.CLAUDE) and any(kind in tags for kind in _ABOUT_THE_USER)


def as_markdown(texts: Sequence[str]) -> str:
    """A bullet each. A list, a table or code stays as it is, after a rule."""
    bullets, others = [], []
    for text in texts:
        if LIST_ITEM.match(text) or text.startswith(_NO_BULLET_BEFORE):
            others.append(text)
        else:
            bullets.append(bullet(text))
    return "\n\n---\n\n".join(filter(None, ["\n".join(bullets), *others]))


def write(entries: Sequence[Json]) -> Json:
    return {"text": as_markdown([entry["text"] for entry in entries]) + "\n"}
