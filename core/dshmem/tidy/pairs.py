"""Duplicates and overlaps, among things that some session sees together."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from dshmem.domain.findings import Finding, FindingKind
from dshmem.domain.text import fold
from dshmem.tidy.digest import Neighbour, Partners
from dshmem.tidy.projects import Projects
from dshmem.tidy.stock import Shelf, Short
from dshmem.tidy.verdicts import Judge

_NOTE_PAIRS = 100  # the next come up as these are settled


class _NotePair(NamedTuple):
    one: str
    other: str
    cosine: float | None


class Pairs:
    """Makes findings of the things that were found to be near each other."""

    def __init__(
        self,
        shelf: Shelf,
        projects: Projects,
        judge: Judge,
        is_accepted: Callable[[Finding], bool],
    ) -> None:
        self._shelf, self._notes = shelf, shelf.notes()
        self._projects, self._judge, self._is_accepted = projects, judge, is_accepted

    def among(self, shorts: Sequence[Short], partners: Partners) -> Iterator[Finding]:
        """In the order of `shorts`, whichever of a pair was compared first."""
        places = {short.name: place for place, short in enumerate(shorts)}
        cosines = {
            tuple(sorted((places[name], places[partner.name]))): partner.cosine
            for name, own in partners.items()
            for partner in own
        }
        for (first, second), cosine in sorted(cosines.items()):
            yield from self._judge.findings(shorts[first], shorts[second], cosine)

    def with_notes(
        self, shorts: Sequence[Short], nearest: Mapping[str, Neighbour]
    ) -> Iterator[Finding]:
        near = [(short, nearest[short.name]) for short in shorts if short.name in nearest]
        closest = sorted(near, key=lambda pair: -(pair[1].cosine or 0))[:_NOTE_PAIRS]
        opened = self._shelf.openings(neighbour.name for _, neighbour in closest)
        for short, neighbour in closest:
            if note := opened.get(neighbour.name):
                yield from self._judge.findings(short, note, neighbour.cosine)

    def of_notes(self, neighbours: Mapping[str, Neighbour]) -> Iterator[Finding]:
        def pair_of(one: str, other: str) -> _NotePair:
            for path, partner in ((one, other), (other, one)):
                if path in neighbours and neighbours[path].name == partner:
                    return _NotePair(one, other, neighbours[path].cosine)
            return _NotePair(one, other, None)

        closest = sorted(neighbours, key=lambda path: (-(neighbours[path].cosine or 0), path))
        twins = (pair_of(*paths) for paths in self._plain_twins())
        near = (pair_of(neighbours[path].name, path) for path in closest)
        pairs = [
            pair
            for candidates in (twins, near)
            for pair in islice(filter(self._is_unsettled, candidates), _NOTE_PAIRS)
        ]
        opened = self._shelf.openings(path for pair in pairs for path in (pair.one, pair.other))
        for pair in pairs:
            if (one := opened.get(pair.one)) and (other := opened.get(pair.other)):
                yield from self._judge.findings(one, other, pair.cosine)

    def _plain_twins(self) -> list[tuple[str, str]]:
        """Notes with one text, then notes with one title, which takes no model at any size."""
        twins = []
        parts = [note.part for note in self._notes.values()]
        for names in ([part.version for part in parts], [fold(part.text) for part in parts]):
            counts = Counter(names)
            last: dict[str, dict[int, str]] = {}
            for path, part, name in zip(self._notes, parts, names, strict=True):
                if counts[name] == 1:
                    continue
                named = last.setdefault(name, {})
                twins += [
                    (earlier, path)
                    for earlier in named.values()
                    if self._projects.meet(self._notes[earlier].part.place, part.place)
                ]
                named[self._projects.number(part.place)] = path
        return list(dict.fromkeys(twins))

    def _is_unsettled(self, pair: _NotePair) -> bool:
        one, other = self._notes.get(pair.one), self._notes.get(pair.other)
        if one is None or other is None:
            return False
        return not self._is_accepted(Finding(FindingKind.OVERLAP, (one.part, other.part)))
