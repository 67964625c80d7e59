"""Which notes are nearest in meaning, by the vectors of their openings."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from dshmem.search.meaning.arrays import Floats
from dshmem.search.meaning.index import MeaningIndex
from dshmem.tidy.digest import Digest, Neighbour
from dshmem.tidy.projects import EVERYWHERE, Projects
from dshmem.tidy.stock import Shelved

_LEAST_COSINE = 0.68
_ROWS_AT_ONCE = 256


class NoteVectors:
    """Of the notes that have vectors, with those that are yet to be compared last."""

    def __init__(
        self,
        index: MeaningIndex,
        notes: Mapping[str, Shelved],
        digest: Digest,
        projects: Projects,
    ) -> None:
        paths = sorted(notes, key=digest.uncompared.__contains__)
        places, self._vectors = index.openings([notes[path].content_key for path in paths])
        self.paths, self._digest = [paths[place] for place in places], digest
        self._projects = np.array([projects.number(notes[path].part.place) for path in self.paths])

    def compare_what_is_new(self) -> None:
        """Each with all before it, so that every two meet once."""
        digest, count = self._digest, len(self.paths)
        first = count - len(digest.uncompared.intersection(self.paths))
        for start in range(first, count, _ROWS_AT_ONCE):
            end = min(start + _ROWS_AT_ONCE, count)
            cosines = self._cosines(
                self._vectors[start:end], self._projects[start:end].tolist(), end
            )
            cosines[:, start:] = np.tril(cosines[:, start:], -1)
            for row, neighbour in self._best(cosines):
                digest.neighbours[self.paths[start + row]] = neighbour
        digest.uncompared.difference_update(self.paths)

    def nearest_to(self, vectors: Floats, projects: Sequence[int]) -> dict[int, Neighbour]:
        """By row."""
        nearest: dict[int, Neighbour] = {}
        for start in range(0, len(vectors) if self.paths else 0, _ROWS_AT_ONCE):
            some = slice(start, start + _ROWS_AT_ONCE)
            cosines = self._cosines(vectors[some], projects[some], len(self.paths))
            nearest |= {start + row: neighbour for row, neighbour in self._best(cosines)}
        return nearest

    def _cosines(self, vectors: Floats, projects: Sequence[int], end: int) -> Floats:
        """With the notes up to `end`. It is 0 where no session sees both."""
        cosines: Floats = vectors @ self._vectors[:end].T
        theirs = self._projects[:end]
        seen = {one: (theirs == one) | (theirs == EVERYWHERE) for one in set(projects)}
        for row, project in enumerate(projects):
            if project != EVERYWHERE:
                cosines[row] *= seen[project]
        return cosines

    def _best(self, cosines: Floats) -> Iterator[tuple[int, Neighbour]]:
        for row, column in enumerate(cosines.argmax(axis=1).tolist()):
            if (cosine := float(cosines[row, column])) >= _LEAST_COSINE:
                yield row, Neighbour(self.paths[column], cosine)
