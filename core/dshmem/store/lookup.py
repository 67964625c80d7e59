"""Finding an item by what a person types, and finding its past."""

from collections import defaultdict
from itertools import islice

from dshmem.domain.audit import AuditRow
from dshmem.domain.items import DeletedItem, Item, OtherProject, of_entry, of_note, of_page
from dshmem.domain.kinds import Kind
from dshmem.domain.page import PAGE, PAGE_INTRO, same_title
from dshmem.domain.place import Place
from dshmem.domain.text import one_line
from dshmem.errors import Code, DshmemError, ambiguous, not_found
from dshmem.store.formats.parsing import effects_of, items_in
from dshmem.store.store import Store
from dshmem.system.identity import might_be_same_project


def find_item(store: Store, reference: str) -> Item:
    contents, reference = store.contents, reference.strip()
    if reference == PAGE_INTRO:
        return of_page(contents.page())[0]
    found = [item for item in of_page(contents.page())[1:] if same_title(item.id, reference)]
    if not found and reference:
        found = [of_entry(e) for e in contents.entries() if e.id.startswith(reference)]
        try:
            found.append(of_note(contents.note(reference)))
        except DshmemError as error:
            if error.code != Code.ENTRY_NOT_FOUND:
                raise
    found = [item for item in found if item.id == reference] or found
    if len(found) > 1:
        raise ambiguous(
            reference, [f"[{item.id}] {one_line(item.shown, 80)}" for item in found[:8]]
        )
    for item in found:
        return item
    raise not_found("error.no_item", id=reference)


def history_of(store: Store, item: Item, limit: int) -> list[AuditRow]:
    audit = store.audit
    if item.kind is not Kind.CORE:
        return audit.touching(item.path, limit)

    def concerns(row: AuditRow) -> bool:
        effects = effects_of(audit.changes(row.seq, path=PAGE))
        return any(effect.item.id in (item.id, PAGE) for effect in effects)

    return list(islice(filter(concerns, audit.touching(PAGE, limit * 10)), limit))


def deleted_notes(store: Store, limit: int) -> list[DeletedItem]:
    return [
        DeletedItem(logged.seq, item)
        for logged in store.audit.note_deletions(limit)
        for item in items_in(logged.change.path, logged.change.before)
    ]


def other_projects(store: Store, here: Place) -> list[OtherProject]:
    contents, sees = store.contents, store.contents.note_filter(here)
    recorded: dict[tuple[str, str], set[Place]] = defaultdict(set)
    for place in contents.projects():
        if not sees(place):
            recorded[place.workspace, place.origin].add(place)
    projects = [
        OtherProject(
            workspace,
            origin,
            [entry for entry in contents.entries() if entry.place.project in places],
            store.copies.notes.newest_of(places.__contains__),
            any(might_be_same_project(place, here) for place in places),
        )
        for (workspace, origin), places in sorted(recorded.items())
    ]
    return sorted(projects, key=lambda project: not project.maybe_this_one)
