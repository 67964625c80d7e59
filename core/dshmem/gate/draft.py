"""The files as they would be after a change, laid over the files as they are."""

from msgspec.structs import replace

from dshmem.domain import times
from dshmem.domain.actor import Actor
from dshmem.domain.files import Change
from dshmem.domain.items import Item
from dshmem.domain.kinds import Layer
from dshmem.domain.place import Place
from dshmem.domain.records import Entry
from dshmem.domain.text import decode, encode, one_line
from dshmem.store.formats.entries import render_entry
from dshmem.store.formats.parsing import parse_file
from dshmem.store.store import Store
from dshmem.system import disk
from dshmem.system.projects import first_commit


class Draft:
    def __init__(self, store: Store, actor: Actor) -> None:
        self.store = store
        self.actor = actor
        # What the change destroys. An approval holds only while this is what it was.
        self.overwritten: list[Item] = []
        # What it would have added, had that not been stored already.
        self.existing: list[Item] = []
        self._found: dict[str, bytes | None] = {}
        self._written: dict[str, bytes | None] = {}
        self._entries_by_text: dict[tuple[Layer, Place], dict[str, Entry]] = {}
        self._identified: dict[Place, Place] = {}
        self._moment = 0

    def read(self, path: str) -> bytes | None:
        if path not in self._found:
            reading = disk.read(self.store.root, path)
            if reading.fault:
                raise reading.fault
            self._found[path] = reading.data
        return self._written.get(path, self._found[path])

    def text(self, path: str) -> str:
        return decode(self.read(path) or b"", path)

    def write(self, path: str, data: bytes | None) -> None:
        self.read(path)
        self._written[path] = data

    def write_text(self, path: str, text: str) -> None:
        self.write(path, encode(text, self.read(path)))

    def entry_saying(self, text: str, layer: Layer, place: Place) -> Entry | None:
        """The entry with this text that a session at the place would see after the draft."""
        if (layer, place) not in self._entries_by_text:
            visible = (e for e in self.store.contents.entries(place) if e.layer is layer)
            self._entries_by_text[layer, place] = {one_line(e.text): e for e in visible}
        entry = self._entries_by_text[layer, place].get(one_line(text))
        if entry is None or entry.path not in self._written:
            return entry
        drafted = parse_file(entry.path, self._written[entry.path])
        return drafted if isinstance(drafted, Entry) and drafted.text == entry.text else None

    def add_entry(self, entry: Entry, place: Place) -> None:
        self.write_text(entry.path, render_entry(entry))
        self._entries_by_text[entry.layer, place][one_line(entry.text)] = entry

    def identified(self, place: Place) -> Place:
        """A place with all that is recorded of it. Git is asked once for each checkout."""
        if place.first_commit or not place.workspace:
            return place
        if place not in self._identified:
            recorded = (p for p in self.store.contents.projects() if p.checkout == place.checkout)
            commits = (other.first_commit for other in recorded if other.checkout)
            known = next(filter(None, commits), "")
            self._identified[place] = replace(place, first_commit=known or first_commit(place))
        return self._identified[place]

    def next_moment(self) -> int:
        """Now, or just after the newest entry, so that entries keep the order they came in."""
        if not self._moment:
            now, stored = times.now(), self.store.contents.entries()[-1:]
            recent = (entry.created for entry in stored if entry.created < now + 60_000)
            self._moment = max([now - 1, *recent])
        self._moment += 1
        return self._moment

    @property
    def changes(self) -> list[Change]:
        changes = (Change(path, self._found[path], data) for path, data in self._written.items())
        return [change for change in changes if change.before != change.after]
