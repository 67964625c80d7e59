"""Every item's folded text in memory, oldest first, and the points that a term earns in each."""

import re
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property, reduce
from itertools import accumulate, compress, repeat
from operator import and_, itemgetter, ne
from typing import Any, NamedTuple

from stringzilla import Str, contains, count

from dshmem.search.ranking import Ranking, mask, places
from dshmem.search.terms import Query, Reach

TITLE_POINTS = TAG_POINTS = 3
BODY_POINTS = 50
PHRASE_POINTS = 2

_CAPPED = bytes(min(number, BODY_POINTS) for number in range(256))
_CACHED_TERMS = 128
_CACHED_COLUMNS = 16
_ONCE = bytes([0] + [1] * 255)


class IndexRow(NamedTuple):
    """The ledger gives notes as plain tuples in this order, which is quicker for thousands."""

    created: int
    key: str
    title: bytes
    tags: bytes  # each between line feeds, and then the hints
    body: bytes
    home: Hashable  # whatever decides who sees it; many rows share one


class Index:
    def __init__(self, rows: Iterable[Sequence[Any]] = ()) -> None:
        ordered = sorted(rows, key=itemgetter(0, 1))
        self.keys: list[str] = [row[1] for row in ordered]
        self._created: list[int] = [row[0] for row in ordered]
        self._titles: list[bytes] = [row[2] for row in ordered]
        self._tags: list[bytes] = [row[3] for row in ordered]
        self._bodies: list[bytes] = [row[4] for row in ordered]
        self._home_set: dict[Hashable, Hashable] = {}
        self._homes = [self._home_set.setdefault(row[5], row[5]) for row in ordered]
        self._points: dict[tuple[str, Reach], bytes] = {}
        self._columns: dict[frozenset[Hashable], bytes] = {}

    def update(self, key: str, rows: Iterable[Sequence[Any]]) -> None:
        """Drop an item, and put in what it has become, if anything."""
        self.keys = list(self.keys)  # a ranking that is on screen keeps the list that it had
        columns: tuple[list[Any], ...] = (
            self._created,
            self.keys,
            self._titles,
            self._tags,
            self._bodies,
            self._homes,
        )
        if key in self.keys:
            at = self.keys.index(key)
            for column in columns:
                del column[at]
        for row in map(IndexRow._make, rows):
            at = bisect_left(
                range(len(self.keys)),
                (row.created, key),
                key=lambda place: (self._created[place], self.keys[place]),
            )
            self._home_set.setdefault(row.home, row.home)
            for column, value in zip(columns, row, strict=True):
                column.insert(at, value)
        for joined in ("_every_tag", "_every_title"):
            vars(self).pop(joined, None)
        self._columns.clear()
        self.forget_terms()

    @cached_property
    def _every_tag(self) -> bytes:
        return b"".join(self._tags)

    @cached_property
    def _every_title(self) -> Str:
        return Str(b"\n".join(self._titles))

    def column(self, wanted: Callable[[Hashable], bool]) -> bytes:
        """A byte for each item, which says whether its home is wanted."""
        chosen = frozenset(filter(wanted, self._home_set))
        if chosen not in self._columns:
            if len(self._columns) > _CACHED_COLUMNS:
                self._columns.clear()
            self._columns[chosen] = bytes(map(chosen.__contains__, self._homes))
        return self._columns[chosen]

    def forget_terms(self) -> None:
        self._points.clear()

    def tag_pattern(self, word: str) -> str | None:
        """The whole tag if there is one, or else any tag that starts so."""
        for pattern in (f"\n{word}\n", f"\n{word}"):
            if contains(self._every_tag, pattern.encode()):
                return pattern
        return None

    def rank(self, query: Query, *filters: bytes) -> Ranking:
        def points_for(term: str) -> bytes:
            return self._points_for(term, query.reach(term))

        literal = points_for(query.literal) if query.literal else None
        terms = [points_for(term) for term in query.terms if term != query.literal]
        phrase = self._phrase_points(query.phrase, terms) if query.phrase else None
        tagged = [_holders(self._tags, pattern.encode()) for pattern in query.tags]
        return Ranking(len(self.keys), literal, terms, phrase, [*filters, *tagged])

    def _points_for(self, term: str, reach: Reach) -> bytes:
        points = self._points.pop((term, reach), None)
        if points is None:
            points = self._count(term, reach)
        self._points[term, reach] = points
        if len(self._points) > _CACHED_TERMS:
            del self._points[next(iter(self._points))]
        return points

    def _count(self, term: str, reach: Reach) -> bytes:
        needle = term.encode()
        in_body = _narrowed(_counts(self._bodies, needle), self._bodies, needle, reach)
        in_title = _narrowed(self._in_title(needle), self._titles, needle, reach)
        points = int.from_bytes(in_body) + TITLE_POINTS * int.from_bytes(in_title.translate(_ONCE))
        if contains(self._every_tag, needle):
            in_tags = _narrowed(_holders(self._tags, needle), self._tags, needle, reach)
            points += TAG_POINTS * int.from_bytes(in_tags.translate(_ONCE))
        return points.to_bytes(len(in_body))

    def _in_title(self, needle: bytes) -> bytes:
        """Few titles hold a term, so this finds the matches and counts the lines between them."""
        found = bytearray(len(self.keys))
        *between, _ = self._every_title.split(needle)
        for at in accumulate(map(count, between, repeat(b"\n"))):
            found[at] = 1
        return bytes(found)

    def _phrase_points(self, phrase: str, terms: list[bytes]) -> bytes:
        """Only items that hold every term can hold the phrase."""
        size, needle = len(self.keys), phrase.encode()
        points = bytearray(size)
        candidates = list(compress(places(size), reduce(and_, map(mask, terms)).to_bytes(size)))
        for column in (self._bodies, self._titles):
            found = map(contains, map(column.__getitem__, candidates), repeat(needle))
            for at in compress(candidates, found):
                points[at] = PHRASE_POINTS
        return bytes(points)


def _holders(texts: list[bytes], needle: bytes) -> bytes:
    return bytes(map(contains, texts, repeat(needle)))


def _counts(texts: list[bytes], needle: bytes) -> bytes:
    try:
        return bytes(map(count, texts, repeat(needle))).translate(_CAPPED)
    except ValueError:  # some count does not fit a byte
        return bytes(map(min, map(count, texts, repeat(needle)), repeat(BODY_POINTS)))


def _narrowed(anywhere: bytes, texts: list[bytes], needle: bytes, reach: Reach) -> bytes:
    """From the counts of a substring, those within its reach. A whole word counts only once.

    Most words follow a space, which is quick to look for. The slow pattern decides the rest.
    """
    if reach is Reach.ANYWHERE:
        return anywhere
    holders = list(compress(places(len(texts)), anywhere))
    held = list(map(texts.__getitem__, holders))
    counts, at_start = anywhere, b"%b(?<![a-z]%b)" % (needle, needle)
    if reach is Reach.WHOLE_WORD:
        counts, pattern = anywhere.translate(_ONCE), re.compile(at_start + b"(?![a-z])")
        plain, most = _holders(held, b" %b " % needle), 1
    else:
        pattern, plain, most = re.compile(at_start), _counts(held, b" " + needle), BODY_POINTS
    narrowed = bytearray(counts)
    for at in compress(holders, map(ne, plain, counts.replace(b"\0", b""))):
        narrowed[at] = min(len(pattern.findall(texts[at])), most)
    return bytes(narrowed)
