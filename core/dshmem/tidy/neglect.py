"""Notes that nobody uses, and the memory of projects that are gone."""

import os
from collections import defaultdict
from collections.abc import Iterable

from dshmem.domain import times
from dshmem.domain.findings import Finding, FindingKind, Part
from dshmem.domain.place import Place
from dshmem.store.store import Store
from dshmem.tidy.projects import Projects

UNUSED_DAYS = 90


def unused(store: Store, notes: Iterable[Part]) -> list[Finding]:
    """Longest first. Use is a read or a recall: to be listed, or found by a search, is not."""
    used = {recall.item_id: recall.last or 0 for recall in store.recalls.all()}
    cutoff = times.now() - UNUSED_DAYS * times.DAY_MS
    idle = {
        note: max(note.updated, used.get(note.id, 0)) for note in notes if note.updated < cutoff
    }
    if idle:
        read = store.audit.last_reads()  # which earlier releases logged, and did not count
        idle = {note: max(since, read.get(note.id, 0)) for note, since in idle.items()}
    return [
        Finding(FindingKind.UNUSED, (note,), idle_since=since)
        for note, since in sorted(idle.items(), key=lambda pair: pair[1])
        if since < cutoff
    ]


def orphaned(store: Store, parts: Iterable[Part], projects: Projects) -> list[Finding]:
    gone = {
        number
        for number, places in projects.places.items()
        if number != projects.current
        and projects.folder(number) is None
        and _is_gone(store, places)
    }
    held: dict[int, list[Part]] = defaultdict(list)
    for part in parts if gone else ():
        if (number := projects.number(part.place)) in gone:
            held[number].append(part)
    return [Finding(FindingKind.ORPHANED, tuple(group)) for group in held.values()]


def _is_gone(store: Store, places: list[Place]) -> bool:
    """A repository with an origin that no session here has worked in lives on another machine."""
    folders = {place.workspace for place in places}
    if not all(map(os.path.isabs, folders)) or any(map(os.path.exists, folders)):
        return False
    return not any(place.origin for place in places) or store.audit.has_worked_in(folders)
