"""From a forget to its marker, and from another machine's marker to what it names here."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress

from dshmem.domain import times
from dshmem.domain.files import TOP_FILES
from dshmem.domain.markers import Marker, created_of, fact_of, name_of, version_of
from dshmem.domain.page import PAGE
from dshmem.domain.parts import Part, parts_of, section_data
from dshmem.domain.screening import masked_item
from dshmem.domain.syncing import stays_here
from dshmem.errors import DshmemError
from dshmem.gate.forgetting.sweep import Sweep
from dshmem.store.past.lineage import Life, Lineage
from dshmem.store.store import Store


def marker_of(sweep: Sweep, told: Collection[str] = ()) -> Marker | None:
    """`told` are the names that other machines have a marker for already."""
    store, lineage = sweep.store, sweep.lineage
    if not store.markers.wanted:
        return None
    versions = [pair for life in sweep.family for pair in _own_versions(store, lineage, life)]
    parts = [Part(life.path) for life in sweep.family if life.path != PAGE]
    names = frozenset(map(name_of, [*parts, *(part for part, _ in versions)])).difference(told)
    if not names:
        return None
    staying = [item for n, item in lineage.page.now.items() if Life(PAGE, n) not in sweep.family]
    spared = names.intersection(name_of(Part.of_section(item.id)) for item in staying)
    known = frozenset(filter(None, (version_of(part, data) for part, data in versions)))
    dated = all(created_of(part, data) for part, data in versions if part.path not in TOP_FILES)
    facts = frozenset(_facts(sweep))
    # The next sync narrows `synced` to what the remote had.
    return Marker(
        os.urandom(8).hex(), names, names - spared, spared, known, dated, facts, times.now()
    )


def _facts(sweep: Sweep) -> Iterator[str]:
    """As each entry and note last stood. A credential could be guessed from its digest."""
    for life in sweep.family:
        for item in sweep.lineage.versions(life)[-1:] if life.path not in TOP_FILES else ():
            if masked_item(item) == item and not stays_here(item.tags):
                yield fact_of(item)


def marked_lives(store: Store, lineage: Lineage, marker: Marker) -> list[Life]:
    """Those that have had one of the marker's versions."""
    paths = [path for path in store.copies.changed_since(0) if name_of(Part(path)) in marker.names]
    lives = [Life(path) for path in paths if path != PAGE] + lineage.sections()
    marked = []
    for life in lives:
        versions = list(_versions(store, lineage, life))
        if versions and lineage.now(life) and name_of(versions[-1][0]) in marker.spared:
            versions = versions[-1:]
        if any(marker.knows(part, data) for part, data in versions):
            marked.append(life)
    return [life for life in marked if not holds_another(store, life, marker)]


def holds_another(store: Store, life: Life, marker: Marker) -> bool:
    """A file is forgotten whole, and so not at all once another item lives in it."""
    if life.path in TOP_FILES or store.copies.problem(life.path):
        return False
    stored = parts_of(life.path, store.copies.get(life.path).data)
    return any(marker.rules_out(part, data) for part, data in stored.items())


def life_of(lineage: Lineage, part: Part) -> Life | None:
    if part.path != PAGE:
        return Life(part.path)
    number = lineage.page.titled(part.section) if part.section else next(iter(lineage.page.now))
    return Life(PAGE, number) if number else None


def _own_versions(store: Store, lineage: Lineage, life: Life) -> list[tuple[Part, bytes]]:
    """Less those of an item that had its id before it."""
    versions = list(_versions(store, lineage, life))
    return [pair for pair in versions if created_of(*pair) in ("", created_of(*versions[-1]))]


def _versions(store: Store, lineage: Lineage, life: Life) -> Iterator[tuple[Part, bytes]]:
    """The stored one comes last."""
    if life.section:
        for item in filter(None, [*lineage.versions(life), lineage.now(life)]):
            yield Part.of_section(item.id), section_data(item.title, item.text)
        return
    changes = [logged.change for logged in store.audit.changes_to(life.path)]
    sides = [side for change in changes for side in (change.before, change.after)]
    for data in [*dict.fromkeys(sides), store.copies.get(life.path).data]:
        with suppress(DshmemError):  # what is not text was never sent
            yield from parts_of(life.path, data).items()
