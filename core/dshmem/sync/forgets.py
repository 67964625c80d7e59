"""The forgets that cross in one sync, in both directions."""

from functools import cached_property

from msgspec.structs import replace

from dshmem.domain.files import TOP_FILES
from dshmem.domain.markers import Marker, name_of, version_of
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

    def settle(self) -> None:
        """Obey the markers that are new here, and make ready those that are new there."""
        obeyed = self._known.ids()
        for marker in self._arrived:
            if marker.id not in obeyed:
                from dshmem.gate.forgetting.obeying import obey

                synced = self._named_parts([marker])
                covered = [part for part, data in synced.items() if marker.covers(part, data)]
                self.erased += obey(self._gate, marker, covered)
        unsent = sorted(name for name in self._known.ids() if name not in self._head.marker_ids)
        self.unsent = [self._narrowed(self._known.get(marker_id)) for marker_id in unsent]

    def has_twin(self, part: Part, data: bytes) -> bool:
        """Whether an entry or note that is new here says just what was forgotten here."""
        if part.path in TOP_FILES or not self._with_facts:
            return False
        items = items_in(part.path, data)
        return any(one.is_for_twin(item, data) for item in items for one in self._with_facts)

    @cached_property
    def _with_facts(self) -> list[Marker]:
        return [marker for marker in map(self._known.get, self._known.ids()) if marker.facts]

    def paths(self) -> set[str]:
        """The files that the markers may bear on."""
        markers = self._arrived + self.unsent
        return self._named_paths(markers, self._base, self._head)

    def ended(self, part: Part, data: bytes) -> bool:
        """Whether a part of the base has been forgotten since."""
        return any(marker.covers(part, data) for marker in self._arrived + self.unsent)

    def surviving(self, remote_parts: dict[Part, bytes]) -> dict[Part, bytes]:
        """Those that have not been forgotten here."""
        return {
            part: data
            for part, data in remote_parts.items()
            if not any(marker.covers(part, data) for marker in self.unsent)
        }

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
