"""The fate of a backup's file. What is stored is never overwritten."""

from dshmem.domain.files import NOTES, id_of, kind_of
from dshmem.domain.frontmatter import Document
from dshmem.domain.kinds import Kind
from dshmem.domain.page import PAGE
from dshmem.domain.place import Place
from dshmem.domain.text import decode, digest, line_feeds, trim
from dshmem.errors import DshmemError
from dshmem.exchange.incoming import IncomingFile, IncomingNote
from dshmem.exchange.plan import Fate, PlannedItem
from dshmem.store.formats.parsing import items_in
from dshmem.store.formats.places import read_project
from dshmem.store.store import Store
from dshmem.system import disk
from dshmem.words import LANGUAGES, say

_STEM_CHARS = 50


def restored(store: Store, file: IncomingFile) -> PlannedItem:
    current = disk.read(store.root, file.path).data
    if current is None or (current != file.data and _is_blank_page(file.path, current)):
        return PlannedItem(Fate.ADD, file)
    if current == file.data or _is_blank_page(file.path, file.data):
        return PlannedItem(Fate.KNOWN, file)
    items = items_in(file.path, file.data)
    text = trim(line_feeds("\n\n".join(item.shown for item in items)).replace("\0", ""))
    if not text:
        return PlannedItem(Fate.KNOWN, file)
    if kind_of(file.path) is Kind.NOTES:
        copy = _copy_of_note(store, file, items[0].title)
        is_there = disk.read(store.root, copy.path).data is not None
        return PlannedItem(Fate.KNOWN if is_there else Fate.DIFFERS, copy)
    place, name = Place(), file.path[:200]
    if kind_of(file.path) is Kind.ENTRY:
        # A damaged entry comes as raw text, which still names its project.
        place = items[0].place if items[0].layer else read_project(Document(text))
    title = store.say("common.from_backup", path=name)
    return PlannedItem(Fate.DIFFERS, IncomingNote(place, title, text))


def _copy_of_note(store: Store, file: IncomingFile, title: str) -> IncomingFile:
    """The file under a new name, so that it keeps its project, tags and dates at any size."""
    note_id = f"{id_of(file.path)[:_STEM_CHARS]}-{digest(file.data.decode('latin-1'))[:8]}"
    path = f"{NOTES}/{note_id}.md"
    try:
        document = Document(decode(file.data, file.path))
    except DshmemError:
        return IncomingFile(path, file.data)
    fields = {"id": note_id, "title": store.say("common.from_backup", path=title[:200])}
    return IncomingFile(path, document.edited(fields).encode())


def _is_blank_page(path: str, data: bytes) -> bool:
    templates = [say(language, "model.template").encode() for language in LANGUAGES]
    return path == PAGE and (data in templates or not data.strip())
