"""Forgets here what another machine has forgotten."""

from collections.abc import Iterable

from dshmem.domain.actor import Source
from dshmem.domain.markers import Marker
from dshmem.domain.parts import Part
from dshmem.gate.forgetting import erase
from dshmem.gate.forgetting.marking import holds_another, life_of, marked_lives
from dshmem.gate.forgetting.sweep import Sweep
from dshmem.gate.gate import Gate
from dshmem.store.past.lineage import Lineage


def obey(gate: Gate, marker: Marker, synced: Iterable[Part]) -> int:
    """Returns how many items went. `synced` are the parts that it covers. Needs the lock."""
    store, count = gate.store, 0
    # Each erasure rewrites the past, so the next begins with a new lineage.
    for part in synced:
        lineage = Lineage(store)
        life = life_of(lineage, part)
        if life and not holds_another(store, life, marker):
            erase(gate, Sweep(store, lineage, life), Source.SYNC, marker.names)
            count += 1
    for _ in marked_lives(store, Lineage(store), marker):
        lineage = Lineage(store)
        for life in marked_lives(store, lineage, marker)[:1]:
            erase(gate, Sweep(store, lineage, life), Source.SYNC, marker.names)
            count += 1
    store.markers.put(marker)
    return count
