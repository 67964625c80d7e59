"""Steps on the layers."""

import re

from dshmem.domain.files import entry_path
from dshmem.domain.items import of_entry
from dshmem.domain.limits import checked_tags, checked_text, checked_title
from dshmem.domain.records import Entry
from dshmem.domain.steps import AddEntry, EditEntry, RemoveEntry, Tags
from dshmem.errors import not_found
from dshmem.gate.draft import Draft
from dshmem.gate.planners.overwriting import Fields, check_removal, edit_document, with_more_tags
from dshmem.store.formats.entries import layer_fields
from dshmem.store.formats.parsing import parse_file

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def add(draft: Draft, step: AddEntry) -> None:
    actor, provenance = draft.actor, step.provenance
    text, tags = checked_text(step.text), checked_tags(step.tags)
    if twin := draft.entry_saying(text, step.layer, step.place):
        _add_tags(draft, twin, tags)
        return
    entry_id = provenance.id
    if not _UUID.fullmatch(entry_id) or draft.read(entry_path(entry_id)):
        from uuid import uuid4

        entry_id = str(uuid4())
    created = provenance.created or draft.next_moment()
    entry = Entry(
        entry_id,
        entry_path(entry_id),
        step.layer,
        draft.identified(step.layer.home(step.place)),
        text,
        tags,
        checked_title(provenance.source or actor.label or actor.source, "source"),
        provenance.version,
        created,
        provenance.updated or created,
        provenance.session or actor.session,
    )
    draft.add_entry(entry, step.place)


def _add_tags(draft: Draft, entry: Entry, tags: Tags) -> None:
    item = of_entry(entry)
    if more := with_more_tags(item, tags):
        edit_document(draft, EditEntry(entry.id, tags=more), item, {}, {})
    else:
        draft.existing.append(item)


def edit(draft: Draft, step: EditEntry) -> None:
    entry = _find(draft, step.entry_id)
    fields = layer_fields(step.layer, draft.identified(step.place)) if step.layer else {}
    stamps: Fields = {"version": str(entry.version + 1), "session": draft.actor.session or None}
    edit_document(draft, step, of_entry(entry), fields, stamps)
    draft.existing.append(of_entry(entry))


def remove(draft: Draft, step: RemoveEntry) -> None:
    entry = _find(draft, step.entry_id)
    check_removal(draft, step, of_entry(entry))
    draft.write(entry.path, None)


def _find(draft: Draft, entry_id: str) -> Entry:
    known = (entry.path for entry in draft.store.contents.entries() if entry.id == entry_id)
    path = next(known, None)
    entry = parse_file(path, draft.read(path)) if path else None
    if not isinstance(entry, Entry):
        raise not_found("error.no_entry", id=entry_id)
    return entry
