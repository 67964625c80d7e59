"""Two files for one fact, and two facts for one file."""

from collections.abc import Iterable
from uuid import uuid4

from dshmem.domain.files import entry_path, id_of, kind_of, note_path
from dshmem.domain.frontmatter import Document
from dshmem.domain.kinds import Kind
from dshmem.domain.limits import MAX_TAGS
from dshmem.domain.markers import fact_of
from dshmem.domain.place import Place
from dshmem.domain.syncing import stays_here
from dshmem.domain.text import decode
from dshmem.gate.draft import Draft
from dshmem.store.formats.parsing import items_in
from dshmem.store.formats.places import project_fields

_WRITTEN_BY_DSHMEM = (
    "id",
    "title",
    "tags",
    "hints",
    "created",
    "updated",
    "session",
    "imported_from",
    "imported_digest",
    *project_fields(Place()),
)


def _own_fields(draft: Draft, path: str) -> set[str]:
    """The lines of a note's front matter that a person or another tool put there."""
    if kind_of(path) is not Kind.NOTES:
        return set()
    rest = Document(draft.text(path)).edited(dict.fromkeys(_WRITTEN_BY_DSHMEM))
    return set(Document(rest).front_matter.split("\n")) - {""}


def fold_twins(draft: Draft, arrived: Iterable[str], unsent: Iterable[str]) -> None:
    """Of a fact that both sides saved, the copy that reached the remote first stays."""
    theirs = {fact_of(item): item for path in arrived for item in items_in(path, draft.read(path))}
    for path in unsent if theirs else ():
        seen = draft.store.copies.usable(path)
        for mine in items_in(path, seen):
            twin = theirs.get(fact_of(mine))
            if twin is None or stays_here(mine.tags) or mine.hints not in ("", twin.hints):
                continue
            if draft.read(path) != seen:  # edited just now
                continue
            if not _own_fields(draft, path) <= _own_fields(draft, twin.path):
                continue
            tags = tuple(dict.fromkeys(twin.tags + mine.tags))
            if len(tags) > MAX_TAGS:
                continue
            if tags != twin.tags:
                draft.write_text(twin.path, Document(draft.text(twin.path)).edited({"tags": tags}))
                theirs[fact_of(mine)] = twin._replace(tags=tags)
            draft.write(path, None)


def move_aside(draft: Draft, path: str, data: bytes) -> None:
    """Gives this machine's item a new id, as another needs the one that it has."""
    fresh = uuid4()
    if kind_of(path) is Kind.ENTRY:
        draft.write(entry_path(str(fresh)), data)
    else:
        new_id, document = f"{id_of(path)}-{fresh.hex[:4]}", Document(decode(data, path))
        text = document.edited({"id": new_id}) if document.get("id") else document.text
        draft.write_text(note_path(new_id), text)
    draft.write(path, None)
