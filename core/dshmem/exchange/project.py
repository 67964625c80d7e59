"""A project's memory as markdown that is safe to share, and that a later version updates.

Comments carry each item's key and tags, so the page reads as plain prose where it is rendered.
"""

import re
from pathlib import Path

import msgspec
from msgspec import Struct

from dshmem.domain.findings import ARCHIVED
from dshmem.domain.frontmatter import Document
from dshmem.domain.import_formats import Format
from dshmem.domain.items import Item, of_entry
from dshmem.domain.kinds import Layer
from dshmem.domain.moves import ABOUT_ME
from dshmem.domain.place import Place
from dshmem.domain.screening import masked, masked_item
from dshmem.domain.syncing import stays_here
from dshmem.domain.text import digest, trim
from dshmem.exchange.archived import ProjectNotes
from dshmem.exchange.claude import is_about_the_user
from dshmem.exchange.fragments import texts_for_model
from dshmem.exchange.incoming import Incoming, IncomingEntry, IncomingNote
from dshmem.exchange.local_paths import without_local_paths
from dshmem.exchange.payloads import bad_payload
from dshmem.store.store import Store

FILE = "project-memory.md"
OPENING = f"<!-- {Format.PROJECT} 1 -->"

_SOURCE = f"{Format.PROJECT}:"
_MARK = re.compile(r"^<!-- dshmem:(entry|note|heading) ?(.*?) -->[^\S\n]*$", re.MULTILINE)
_LIKE_A_MARK = re.compile(r"^(?=\\*<!-- dshmem:)", re.MULTILINE)
_ESCAPED_MARK = re.compile(r"^\\(?=\\*<!-- dshmem:)", re.MULTILINE)
_HEADING = "<!-- dshmem:heading -->"


class _Label(Struct, omit_defaults=True):
    key: str
    tags: tuple[str, ...] = ()
    hints: str = ""


def write(store: Store, place: Place) -> str:
    """Nothing about the person or other projects, no credentials and no local paths."""
    store.refresh_notes()
    say, project = store.say, place.project
    learned = [e for e in store.contents.entries(project) if e.layer is Layer.AGENT_PROJECT]
    texts = texts_for_model(learned)
    entries = [(of_entry(e)._replace(text=texts[e.id]), e.source) for e in learned]
    notes = [(note.item, note.source) for note in ProjectNotes(store, project).stored]
    notes.sort(key=lambda pair: pair[0].id)
    blocks = [f"{OPENING}\n# {say('exchange.project_title', name=place.name)}"]
    for heading, pairs in (
        ("exchange.project_entries", entries),
        ("exchange.project_notes", notes),
    ):
        shared = [_block(item, source, place) for item, source in pairs if _is_shared(item, source)]
        blocks += [f"{_HEADING}\n## {say(heading)}", *shared] if shared else []
    return "\n\n".join(blocks) + "\n"


def _is_shared(item: Item, source: str) -> bool:
    """A note that tidying has archived may have been an entry of "About me"."""
    is_personal = {ABOUT_ME, ARCHIVED} & set(item.tags) or is_about_the_user(source, item.tags)
    return item.place != Place() and not (is_personal or stays_here(item.tags))


def first_source(original: Item) -> str:
    """The source that its copies have, wherever they are imported."""
    return _SOURCE + digest(original.path)


def as_shared(stored: Item, place: Place) -> Item:
    item, folders = masked_item(stored), [stored.place.workspace, place.workspace]
    return item._replace(
        title=without_local_paths(item.title, folders),
        text=without_local_paths(item.text, folders),
        tags=tuple(without_local_paths(tag, folders) for tag in item.tags),
        hints=without_local_paths(masked(item.hints), folders),
    )


def _block(stored: Item, source: str, place: Place) -> str:
    """An item that was imported keeps its key, so that it can be passed on."""
    source = source if source.startswith(_SOURCE) else first_source(stored)
    item = as_shared(stored, place)
    label = _Label(source.removeprefix(_SOURCE), item.tags, item.hints)
    spelled = msgspec.json.encode(label).decode().replace(">", "\\u003e")
    if item.layer:
        return f"<!-- dshmem:entry {spelled} -->\n- " + item.text.replace("\n", "\n  ")
    text = _LIKE_A_MARK.sub(r"\\", item.text)
    return f"<!-- dshmem:note {spelled} -->\n### {item.title}\n\n{text}"


def read(text: str, file: Path, place: Place) -> Incoming:
    if not text.lstrip().startswith(OPENING):
        raise bad_payload("exchange.not_project", str(file))
    marks, incoming = list(_MARK.finditer(text)), Incoming()
    for mark, end in zip(marks, [*(mark.start() for mark in marks), len(text)][1:], strict=True):
        kind, body = mark[1], trim(text[mark.end() : end])
        if kind == "heading" or not body:
            continue
        try:
            label = msgspec.json.decode(mark[2], type=_Label)
        except msgspec.DecodeError as error:
            line = text.count("\n", 0, mark.start()) + 1
            raise bad_payload("error.import_json", f"{file}:{line}", cause=str(error)) from None
        reader = _entry if kind == "entry" else _note
        incoming.items.append(reader(label, body, place.project))
    return incoming


def _entry(label: _Label, body: str, place: Place) -> IncomingEntry:
    text = body.removeprefix("- ").replace("\n  ", "\n")
    return IncomingEntry(Layer.AGENT_PROJECT, place, text, label.tags, _SOURCE + label.key)


def _note(label: _Label, body: str, place: Place) -> IncomingNote:
    heading, _, text = body.partition("\n")
    title = heading.removeprefix("### ")
    hints = Document(Document("").edited({"hints": label.hints or None})).front_matter
    text = _ESCAPED_MARK.sub("", trim(text)) or title
    return IncomingNote(place, title, text, label.tags, _SOURCE + label.key, hints)
