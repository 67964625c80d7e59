"""What was read out of the notes, kept so that a later look costs only what has changed."""

import msgspec
from msgspec import Struct

from dshmem.store.ledger.erase import TIDY_DIGEST
from dshmem.store.store import Store
from dshmem.tidy.citations import Citation, citations_in
from dshmem.tidy.stock import Shelf

_FORMAT = 2  # grows when the same notes would be read otherwise


class Neighbour(Struct, frozen=True, array_like=True):
    path: str
    cosine: float


class NoteDigest(Struct):
    """All by the notes' paths."""

    format: int = _FORMAT
    revision: int = -1
    citations: dict[str, list[Citation]] = {}
    neighbours: dict[str, Neighbour] = {}  # the nearest of the notes that were compared before it
    uncompared: set[str] = set()


class KeptDigest:
    def __init__(self, store: Store, shelf: Shelf) -> None:
        self._store, self._shelf = store, shelf
        self.revision = store.copies.revision()
        self._stored: bytes = store.ledger.get(TIDY_DIGEST) or b""
        self.digest = self._decoded()

    def _decoded(self) -> NoteDigest:
        try:
            digest = msgspec.msgpack.decode(self._stored, type=NoteDigest)
        except msgspec.DecodeError:
            return NoteDigest()
        return digest if digest.format == _FORMAT else NoteDigest()

    def catch_up(self) -> None:
        digest, notes = self.digest, self._shelf.notes()
        changed = set(self._store.copies.changed_since(digest.revision))
        for path, neighbour in list(digest.neighbours.items()):
            if path in changed or neighbour.path in changed:
                del digest.neighbours[path]
                digest.uncompared.add(path)
        digest.uncompared = (digest.uncompared | changed) & notes.keys()
        for path in changed:
            digest.citations.pop(path, None)
        for note in self._shelf.read(sorted(changed & notes.keys())):
            if citations := citations_in(note.text):
                digest.citations[note.path] = citations
        digest.revision = self.revision.number

    def keep(self) -> None:
        """Unless something has been forgotten meanwhile, which this may still tell of."""
        store, data = self._store, msgspec.msgpack.encode(self.digest, order="deterministic")
        if store.writable and data != self._stored:
            with store.ledger.transaction():
                if store.copies.revision().continues(self.revision):
                    store.ledger.put(TIDY_DIGEST, data)
