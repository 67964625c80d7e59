"""What tidy has worked out, kept so that a later look costs only what has changed."""

import msgspec
from msgspec import Struct

from dshmem.domain.diff import CharRange
from dshmem.domain.findings import FindingKind
from dshmem.search.facts.vocabulary import edition
from dshmem.store.ledger.erase import TIDY_DIGEST
from dshmem.store.store import Store
from dshmem.tidy.citations import Citation, citations_in
from dshmem.tidy.stock import Shelf

_FORMAT = 3  # grows when the same memory would be read or judged otherwise


class Neighbour(Struct, frozen=True, array_like=True):
    name: str  # a note's path, or the name of a `Short`
    cosine: float | None


class Verdict(Struct, frozen=True, array_like=True):
    """On two things, in the order in which they were compared."""

    kind: FindingKind | None = None
    first_marks: tuple[CharRange, ...] = ()
    second_marks: tuple[CharRange, ...] = ()


# The closest few of each thing, among those that were compared before it.
Partners = dict[str, list[Neighbour]]


class Digest(Struct):
    edition: str
    revision: int = -1
    # By the paths of notes.
    citations: dict[str, list[Citation]] = {}
    neighbours: dict[str, Neighbour] = {}  # the nearest of the notes that were compared before it
    uncompared: set[str] = set()
    # By the names of shorts.
    partners: Partners = {}
    partners_by_meaning: bool = False
    partners_of_unread: Partners = {}  # of the notes that have no vectors
    nearest_notes: dict[str, Neighbour] = {}
    embedded_revision: int = -1  # the last at which everything was compared by meaning
    verdicts: dict[str, Verdict] = {}


class KeptDigest:
    def __init__(self, store: Store, shelf: Shelf) -> None:
        self._store, self._shelf = store, shelf
        self.revision = store.copies.revision()
        self._stored: bytes = store.ledger.get(TIDY_DIGEST) or b""
        self.digest = self._decoded()

    def _decoded(self) -> Digest:
        empty = Digest(f"{_FORMAT} {edition()}")
        try:
            digest = msgspec.msgpack.decode(self._stored, type=Digest)
        except msgspec.DecodeError:
            return empty
        return digest if digest.edition == empty.edition else empty

    def catch_up(self) -> None:
        digest, notes = self.digest, self._shelf.notes()
        changed = set(self._store.copies.changed_since(digest.revision))
        for path, neighbour in list(digest.neighbours.items()):
            if path in changed or neighbour.name in changed:
                del digest.neighbours[path]
                digest.uncompared.add(path)
        digest.uncompared = (digest.uncompared | changed) & notes.keys()
        for path in changed:
            digest.citations.pop(path, None)
        for note in self._shelf.read(sorted(changed & notes.keys())):
            if citations := citations_in(note.text):
                digest.citations[note.info.path] = citations
        digest.revision = self.revision.number

    def keep(self) -> None:
        """Unless something has been forgotten meanwhile, which this may still tell of."""
        store, data = self._store, msgspec.msgpack.encode(self.digest, order="deterministic")
        if store.writable and data != self._stored:
            with store.ledger.transaction():
                if store.copies.revision().continues(self.revision):
                    store.ledger.put(TIDY_DIGEST, data)
