"""What every edit and removal does: note what it destroys, and respect changes made meanwhile."""

from dshmem.domain import diff, times
from dshmem.domain.frontmatter import Document, Value
from dshmem.domain.items import Item
from dshmem.domain.kinds import Kind
from dshmem.domain.limits import MAX_TAGS, checked_tags, checked_text
from dshmem.domain.steps import Edit, EditEntry, EditNote, Removal, Tags
from dshmem.domain.text import trim
from dshmem.errors import CollisionError, conflict
from dshmem.gate.draft import Draft

Fields = dict[str, Value]


def check_removal(draft: Draft, step: Removal, item: Item) -> None:
    draft.overwritten.append(item)
    if step.base not in (None, item.text):
        raise conflict("error.changed_meanwhile")


def edited_text(draft: Draft, step: Edit, item: Item) -> str:
    draft.overwritten.append(item)
    if step.text is None:
        return item.text
    text = checked_text(step.text, may_be_empty=step.base is not None and item.kind is Kind.CORE)
    merged = text if step.base is None else diff.merge(step.base, item.text, text)
    if merged is None:
        raise CollisionError(item.text)
    return trim(merged)


def edit_document(
    draft: Draft, step: EditNote | EditEntry, item: Item, fields: Fields, stamps: Fields
) -> None:
    """`stamps` are written only if something else changes."""
    text = edited_text(draft, step, item)
    if step.tags is not None:
        fields["tags"] = checked_tags(step.tags)
    document = Document(draft.text(item.path))
    if document.edited(fields, text) != document.text:
        stamps["updated"] = times.iso(draft.next_moment())
        draft.write_text(item.path, document.edited(fields | stamps, text))


def with_more_tags(item: Item, tags: Tags) -> Tags | None:
    """What is saved a second time may still bring new tags."""
    merged = tuple(dict.fromkeys((*item.tags, *tags)))[:MAX_TAGS]
    return merged if len(merged) > len(item.tags) else None
