"""Brings the digest up to date on what is near what: by meaning where it can, else by words."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from dshmem.domain.kinds import Kind
from dshmem.errors import DshmemError
from dshmem.search.facts.vectors import StatementVectors
from dshmem.search.meaning.service import Meaning
from dshmem.tidy.digest import Digest
from dshmem.tidy.partners import partners_among
from dshmem.tidy.projects import Projects
from dshmem.tidy.stock import Shelf, Short

if TYPE_CHECKING:
    from dshmem.search.meaning.arrays import Floats
    from dshmem.search.meaning.index import MeaningIndex

_NOTES_BY_WORDS = 200


class Comparing:
    def __init__(
        self, digest: Digest, shelf: Shelf, shorts: Sequence[Short], projects: Projects
    ) -> None:
        self._digest, self._shelf, self._shorts, self._projects = digest, shelf, shorts, projects

    @property
    def is_up_to_date(self) -> bool:
        """By meaning. The shorts are read after the revision, and so may be newer."""
        digest, names = self._digest, {short.name for short in self._shorts}
        return digest.embedded_revision == digest.revision and digest.partners.keys() == names

    def by_meaning(self, meaning: Meaning, vectors: StatementVectors, patience: float) -> None:
        """Spends up to `patience` seconds on what has not been embedded yet."""
        from dshmem.tidy.neighbours import NoteVectors

        digest, shorts, index = self._digest, self._shorts, meaning.index()
        if index is None:
            return self.shorts_by_words()
        if not index.has_all(self._keys_wanted()):
            _embed(meaning, index, patience)
        near = NoteVectors(index, self._shelf.notes(), digest, self._projects)
        near.compare_what_is_new()
        rows = vectors.of([short.statement for short in shorts], wait=True)
        self._pair_shorts(rows)
        if rows is not None:
            numbers = [self._projects.number(short.part.place) for short in shorts]
            nearest = near.nearest_to(rows, numbers)
            digest.nearest_notes = {shorts[row].name: note for row, note in nearest.items()}
        if not digest.uncompared and (rows is not None or not shorts):
            digest.embedded_revision = digest.revision
        return None

    def _keys_wanted(self) -> list[bytes]:
        notes = self._shelf.notes()
        keys = [notes[path].content_key for path in self._digest.uncompared if path in notes]
        return keys + [short.statement.vector_key for short in self._shorts]

    def shorts_by_words(self) -> None:
        self._pair_shorts(None)

    def _pair_shorts(self, vectors: "Floats | None") -> None:
        digest, by_meaning = self._digest, vectors is not None
        earlier = digest.partners if digest.partners_by_meaning == by_meaning else {}
        digest.partners = partners_among(self._shorts, vectors, earlier, self._meet)
        digest.partners_by_meaning = by_meaning
        digest.nearest_notes, digest.embedded_revision = {}, -1

    def notes_by_words(self, paths: Sequence[str]) -> list[Short]:
        """The last of these notes, with one another and with the shorts. Returns them all."""

        def may_pair(one: Short, other: Short) -> bool:
            return Kind.NOTES in (one.part.kind, other.part.kind) and self._meet(one, other)

        notes = self._shelf.openings(paths[-_NOTES_BY_WORDS:]).values()
        things = [*self._shorts, *notes] if notes else []
        digest = self._digest
        digest.partners_of_unread = partners_among(
            things, None, digest.partners_of_unread, may_pair
        )
        return things

    def _meet(self, one: Short, other: Short) -> bool:
        return self._projects.meet(one.part.place, other.part.place)


def _embed(meaning: Meaning, index: "MeaningIndex", patience: float) -> None:
    meaning.prepare()
    if patience:
        with suppress(DshmemError, OSError):  # words serve
            index.fill(seconds=patience)
