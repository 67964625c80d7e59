"""Steps on the archive."""

from dshmem.domain import times
from dshmem.domain.files import is_memory_path, note_path
from dshmem.domain.frontmatter import Document
from dshmem.domain.items import Item, of_note
from dshmem.domain.limits import checked_hints, checked_tags, checked_text, checked_title
from dshmem.domain.page import same_title
from dshmem.domain.place import Place
from dshmem.domain.records import Note, NoteInfo
from dshmem.domain.steps import AddNote, EditNote, RemoveNote
from dshmem.errors import not_found
from dshmem.gate.draft import Draft
from dshmem.gate.planners.overwriting import Fields, check_removal, edit_document, with_more_tags
from dshmem.store.formats.notes import free_id, id_stem, render_note, tombstone
from dshmem.store.formats.parsing import parse_file
from dshmem.store.formats.places import project_fields


def add(draft: Draft, step: AddNote) -> None:
    title, text = checked_title(step.title), checked_text(step.text, "content")
    if twin := _twin(draft, title, text, step.place):
        tags = with_more_tags(twin, checked_tags(step.tags)) or None
        hints = step.hints if step.hints and step.hints != twin.hints else None
        if tags or hints:
            edit(draft, EditNote(twin.id, tags=tags, hints=hints))
        draft.existing.append(twin)
        return
    created = step.created or times.now()
    note_id = free_id(id_stem(title, created), lambda name: draft.read(note_path(name)) is not None)
    info = NoteInfo(
        note_id,
        note_path(note_id),
        title,
        checked_tags(step.tags),
        created,
        step.updated or created,
        draft.identified(step.place.project),
        draft.actor.session,
        checked_hints(step.hints),
    )
    draft.write_text(info.path, render_note(info, text, step.front_matter))


def _twin(draft: Draft, title: str, text: str, place: Place) -> Item | None:
    """A stored note that says the same, to whoever would see the new one."""
    sees = draft.store.contents.note_filter(place)
    for info in draft.store.copies.notes.with_text(text):
        if same_title(info.title, title) and sees(info.place):
            note = parse_file(info.path, draft.read(info.path))
            if isinstance(note, Note) and note.text == text:
                return of_note(note)
    return None


def edit(draft: Draft, step: EditNote) -> None:
    item = _find(draft, step.note_id)
    fields: Fields = {} if step.title is None else {"title": checked_title(step.title)}
    if step.place is not None:
        fields |= project_fields(draft.identified(step.place))
    if step.hints is not None:
        fields["hints"] = checked_hints(step.hints) or None
    stamps: Fields = {}
    known = draft.store.copies.notes.at(item.path)
    if known and not Document(draft.text(item.path)).get("created"):
        # A note dated by its file's time would otherwise jump to the top.
        stamps["created"] = times.iso(known.created)
    edit_document(draft, step, item, fields, stamps)


def remove(draft: Draft, step: RemoveNote) -> None:
    item = _find(draft, step.note_id)
    check_removal(draft, step, item)
    draft.write_text(item.path, tombstone(item.id))


def _find(draft: Draft, note_id: str) -> Item:
    known = draft.store.copies.notes.starting(note_id, 1)
    path = known[0].path if known and known[0].id == note_id else note_path(note_id)
    note = parse_file(path, draft.read(path)) if is_memory_path(path) else None
    if not isinstance(note, Note):
        raise not_found("error.no_note", id=note_id)
    return of_note(note)
