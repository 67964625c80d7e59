"""Duplicates and overlaps, among things that some session sees together."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from dshmem.domain.findings import Finding, FindingKind, Part
from dshmem.domain.kinds import Kind
from dshmem.domain.relation import Relation
from dshmem.domain.text import fold
from dshmem.search.facts.pool import Pool
from dshmem.search.facts.relation import differences
from dshmem.search.facts.statements import Comparison, Statement, compare, of_passage
from dshmem.tidy.note_digest import Neighbour
from dshmem.tidy.projects import Projects
from dshmem.tidy.stock import Shelf, Short

if TYPE_CHECKING:
    from dshmem.search.meaning.arrays import Floats

# Every two things meet here, not one new thing and the rest, so chance has many more tries.
_LEAST_STRENGTH = 0.015
_LEAST_STRENGTH_IN_PASSING = 0.08
_PARTNERS = 2  # of each, among those before it
_NOTE_PAIRS = 100  # the next come up as these are settled
_NOTES_BY_WORDS = 200


class _NotePair(NamedTuple):
    one: str
    other: str
    cosine: float | None


class Pairs:
    def __init__(
        self, shelf: Shelf, projects: Projects, is_accepted: Callable[[Finding], bool]
    ) -> None:
        self._shelf, self._notes = shelf, shelf.notes()
        self._projects, self._is_accepted = projects, is_accepted

    def among(
        self, shorts: Sequence[Short], vectors: "Floats | None", start: int = 0
    ) -> Iterator[Finding]:
        """Each from `start` on, with those before it."""
        pool = Pool([short.statement for short in shorts], vectors)
        for at, short in enumerate(shorts[start:], start):

            def allowed(place: int, at: int = at, part: Part = short.part) -> bool:
                return place < at and self._projects.meet(shorts[place].part.place, part.place)

            alike = pool.like(short.statement, None if vectors is None else vectors[at], allowed)
            closest = sorted(alike, key=lambda one: -one.comparison.strength)[:_PARTNERS]
            for place, comparison in closest:
                yield from _finding(shorts[place], short, comparison)

    def by_words(self, shorts: Sequence[Short], paths: Sequence[str]) -> Iterator[Finding]:
        """The last of these notes, with one another and with the entries and the page."""
        notes = list(self._opened(paths[-_NOTES_BY_WORDS:]).values())
        return self.among([*shorts, *notes], None, len(shorts)) if notes else iter(())

    def with_notes(
        self, shorts: Sequence[Short], nearest: Mapping[int, Neighbour]
    ) -> Iterator[Finding]:
        closest = sorted(nearest, key=lambda at: -nearest[at].cosine)[:_NOTE_PAIRS]
        opened = self._opened([nearest[at].path for at in closest])
        for at in closest:
            if note := opened.get(nearest[at].path):
                comparison = compare(shorts[at].statement, note.statement, nearest[at].cosine)
                yield from _finding(shorts[at], note, comparison)

    def of_notes(self, neighbours: Mapping[str, Neighbour]) -> Iterator[Finding]:
        near = [_NotePair(one.path, path, one.cosine) for path, one in neighbours.items()]
        near.sort(key=lambda pair: -(pair.cosine or 0))
        cosines = {frozenset((pair.one, pair.other)): pair.cosine for pair in near}
        twins = [_NotePair(*paths, cosines.get(frozenset(paths))) for paths in self._plain_twins()]
        pairs: list[_NotePair] = []
        for candidates in (twins, near):
            unsettled = filter(self._is_unsettled, candidates)
            pairs += [pair for _, pair in zip(range(_NOTE_PAIRS), unsettled, strict=False)]
        opened = self._opened([path for pair in pairs for path in (pair.one, pair.other)])
        for pair in pairs:
            if (one := opened.get(pair.one)) and (other := opened.get(pair.other)):
                yield from _finding(
                    one, other, compare(one.statement, other.statement, pair.cosine)
                )

    def _plain_twins(self) -> list[tuple[str, str]]:
        """Notes with one text, then notes with one title, which takes no model at any size."""
        twins = []
        for name_of in (lambda part: part.version, lambda part: fold(part.text)):
            last: dict[str, dict[int, str]] = {}
            for path, (part, _) in self._notes.items():
                named = last.setdefault(name_of(part), {})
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

    def _opened(self, paths: Sequence[str]) -> dict[str, Short]:
        opened = {}
        for note in self._shelf.read(list(dict.fromkeys(paths))):
            statement = of_passage(note.title, note.text, note)
            part = self._notes[note.path].part._replace(text=statement.shown)
            opened[note.path] = Short(part, statement)
        return opened


def _finding(one: Short, other: Short, comparison: Comparison | None) -> Iterator[Finding]:
    if comparison is None:
        return
    older, newer = sorted((one, other), key=lambda short: short.part.updated)
    if comparison.relation is Relation.SAME:
        yield Finding(FindingKind.DUPLICATE, (older.part, newer.part))
    elif comparison.strength >= _least_strength(one, other) and not _are_rows_of_a_list(one, other):
        parts = _marked(older, newer.statement), _marked(newer, older.statement)
        yield Finding(FindingKind.OVERLAP, parts)


def _least_strength(one: Short, other: Short) -> float:
    """A note that touches on a fact among much else is no rival to it."""
    fewer, more = sorted(len(short.statement.fact.weights) for short in (one, other))
    is_mixed = (one.part.kind is Kind.NOTES) != (other.part.kind is Kind.NOTES)
    return _LEAST_STRENGTH_IN_PASSING if is_mixed and more > 2 * fewer else _LEAST_STRENGTH


def _are_rows_of_a_list(one: Short, other: Short) -> bool:
    """`staging: 10.0.0.1` above `prod: 10.0.0.2` corrects nothing."""
    if one.part.kind is not Kind.CORE or one.part.id != other.part.id:
        return False
    rows = [fold(short.part.text).partition(":") for short in (one, other)]
    return all(value.strip() for _, _, value in rows) and rows[0][0] != rows[1][0]


def _marked(short: Short, other: Statement) -> Part:
    return short.part._replace(marks=differences(short.statement.fact, other.fact))
