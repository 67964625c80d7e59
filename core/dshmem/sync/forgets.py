"""The forgets that cross in one sync, in both directions."""

from collections.abc import Iterable

from msgspec.structs import replace

from dshmem.domain.markers import Marker, name_of, new_marker_id, version_of
from dshmem.domain.page import PAGE
from dshmem.domain.parts import Part
from dshmem.gate.gate import Gate
from dshmem.store.formats.parsing import items_in
from dshmem.sync.remote import Snapshot, travels


class Forgets:
    """A marker acts once on each machine, so that a title can be used again afterwards."""

    def __init__(self, gate: Gate, base: Snapshot, head: Snapshot) -> None:
        self._gate, self._known = gate, gate.store.markers
        self._base, self._head = base, head
        self._arrived = [] if head is base else head.markers(head.marker_ids - base.marker_ids)
        self.unsent: list[Marker] = []
        self.erased = 0

    def settle(self, arriving: Iterable[str]) -> None:
        """Obey the markers that are new here, and make ready those that are new there."""
        obeyed = self._known.ids()
        for marker in self._arrived:
            if marker.id not in obeyed:
                from dshmem.gate.forgetting.obeying import obey

                synced = self._named_parts([marker])
                covered = [part for part, data in synced.items() if marker.covers(part, data)]
                self.erased += obey(self._gate, marker, covered)
        self._mark_twins(arriving)
        unsent = sorted(name for name in self._known.ids() if name not in self._head.marker_ids)
        self.unsent = [self._narrowed(self._known.get(marker_id)) for marker_id in unsent]

    def _mark_twins(self, arriving: Iterable[str]) -> None:
        """What would have become one with a forgotten item, had it come sooner, goes like it."""
        copies = self._gate.store.copies
        new = [p for p in arriving if p not in self._base.tree and copies.get(p).data is None]
        markers = list(map(self._known.get, self._known.ids())) if new else []
        if not any(marker.facts for marker in markers):
            return
        for path in new:
            part, data = Part(path), self._head.file(path)
            if data is None or any(marker.knows(part, data) for marker in markers):
                continue
            items = items_in(path, data)
            if any(marker.is_for_twin(item, data) for item in items for marker in markers):
                names = frozenset([name_of(part)])
                versions = frozenset(filter(None, [version_of(part, data)]))
                self._known.put(Marker(new_marker_id(), names, versions=versions, dated=True))

    def paths(self) -> set[str]:
        """The files that the markers may bear on."""
        markers = self._arrived + self.unsent
        return self._named_paths(markers, self._base, self._head)

    def ended(self, part: Part, data: bytes) -> bool:
        """Whether a part of the base has been forgotten since."""
        return any(marker.covers(part, data) for marker in self._arrived + self.unsent)

    def refuses(self, part: Part, data: bytes) -> bool:
        """Whether a part of the remote has been forgotten here."""
        return any(marker.covers(part, data) for marker in self.unsent)

    def _narrowed(self, marker: Marker) -> Marker:
        """Under a name that was not synced, or was forgotten already, others have other things."""
        synced = [
            part
            for part, data in self._named_parts([marker]).items()
            if name_of(part) in marker.synced
            and not any(other.covers(part, data) for other in self._arrived)
        ]
        # Another machine may know a section only as it was before this one merged it.
        sections = (part for part in synced if part.path == PAGE)
        past = (version_of(part, data) for part in sections for data in self._base.past_of(part))
        versions = marker.versions.union(filter(None, past))
        narrowed = replace(marker, synced=frozenset(map(name_of, synced)), versions=versions)
        if narrowed != marker:
            self._known.put(narrowed)
        return narrowed

    def _named_parts(self, markers: list[Marker]) -> dict[Part, bytes]:
        paths = sorted(self._named_paths(markers, self._base))
        return {part: data for path in paths for part, data in self._base.parts(path).items()}

    @staticmethod
    def _named_paths(markers: list[Marker], *sides: Snapshot) -> set[str]:
        if not markers:
            return set()
        paths = {path for side in sides for path in side.tree}
        names = {name for marker in markers for name in marker.names}
        return {PAGE, *filter(travels, (path for path in paths if name_of(Part(path)) in names))}
