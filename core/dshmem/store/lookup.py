"""Finding an item by what a person types, and finding its past."""

from itertools import islice

from dshmem.domain.page import PAGE, same_title
from dshmem.domain.text import one_line
from dshmem.errors import DshmemError, not_found
from dshmem.store import items
from dshmem.store.contents import ambiguous
from dshmem.store.formats.paths import FOLDERS
from dshmem.store.items import Item
from dshmem.store.ledger.audit import Row
from dshmem.store.store import Store


def find_item(store: Store, reference: str, *, deleted: bool) -> Item:
    """With `deleted`, also an item that is left only in the history, by its whole name."""
    contents, reference = store.contents, reference.strip()
    found = [item for item in items.of_page(contents.page())[1:] if same_title(item.id, reference)]
    if not found and reference:
        found = [items.of_entry(e) for e in contents.entries() if e.id.startswith(reference)]
        try:
            found.append(items.of_note(contents.note(reference)))
        except DshmemError as error:
            if error.code != "ENTRY_NOT_FOUND" and not deleted:
                raise
    found = [item for item in found if item.id == reference] or found
    if len(found) > 1:
        raise ambiguous(
            reference, [f"[{item.id}] {one_line(item.shown, 80)}" for item in found[:8]]
        )
    for item in found or (_gone(store, reference) if deleted and reference else []):
        return item
    raise not_found("error.no_item", id=reference)


def _gone(store: Store, reference: str) -> list[Item]:
    for path in (*(f"{folder}/{reference}.md" for folder in FOLDERS), PAGE):
        for (data,) in store.ledger.rows("SELECT before FROM changes WHERE path = ?", path):
            if found := [i for i in items.items_in(path, data) if same_title(i.id, reference)]:
                return found
    return []


def history_of(store: Store, item: Item, limit: int) -> list[Row]:
    audit = store.audit
    if item.kind != "core":
        return audit.touching(item.path, limit)

    def concerns(row: Row) -> bool:
        effects = items.effects_of(audit.changes(row.seq, path=PAGE))
        return any(effect.item.id in (item.id, PAGE) for effect in effects)

    return list(islice(filter(concerns, audit.touching(PAGE, limit * 10)), limit))


def deleted_notes(store: Store, limit: int) -> list[tuple[int, Item]]:
    rows = store.ledger.rows(
        "SELECT max(seq), path, before FROM changes WHERE path > 'notes/' AND path < 'notes0'"
        " AND path NOT IN (SELECT path FROM notes) GROUP BY path ORDER BY 1 DESC LIMIT ?",
        limit,
    )
    return [(seq, item) for seq, path, data in rows for item in items.items_in(path, data)]
