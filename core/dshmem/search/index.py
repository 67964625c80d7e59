"""Every item's folded text in memory, oldest first, and the points that a term earns in each."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property, reduce
from itertools import accumulate, compress, repeat
from operator import and_, itemgetter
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
_LETTERS_OR_SPACE = bytes(byte if b"a" <= bytes([byte]) <= b"z" else 32 for byte in range(256))
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


class IndexRow(NamedTuple):
    """The ledger gives notes as plain tuples in this order, which is quicker for thousands."""

    created: int
    key: str
    title: bytes
    tags: bytes  # each between line feeds, and then the hints
    body: bytes
    home: Hashable  # whatever decides who sees it; many rows share one


class _Texts:
    """A title, tags and a body for each item."""

    def __init__(self, titles: list[bytes], tags: list[bytes], bodies: list[bytes]) -> None:
        self.titles, self.tags, self.bodies = titles, tags, bodies

    @property
    def columns(self) -> tuple[list[bytes], ...]:
        return self.titles, self.tags, self.bodies

    @cached_property
    def every_tag(self) -> bytes:
        return b"".join(self.tags)

    @cached_property
    def _every_title(self) -> Str:
        return Str(b"\n".join(self.titles))

    def points(self, needle: bytes) -> bytes:
        try:
            in_body = bytearray(map(count, self.bodies, repeat(needle))).translate(_CAPPED)
        except ValueError:  # some count does not fit a byte
            counts = map(count, self.bodies, repeat(needle))
            in_body = bytearray(map(min, counts, repeat(BODY_POINTS)))
        points = int.from_bytes(in_body) + TITLE_POINTS * int.from_bytes(self._in_title(needle))
        if contains(self.every_tag, needle):
            points += TAG_POINTS * int.from_bytes(_holders(self.tags, needle))
        return points.to_bytes(len(in_body))

    def _in_title(self, needle: bytes) -> bytes:
        """Few titles hold a term, so this finds the matches and counts the lines between them."""
        found = bytearray(len(self.titles))
        *between, _ = self._every_title.split(needle)
        for at in accumulate(map(count, between, repeat(b"\n"))):
            found[at] = 1
        return bytes(found)


def _latin_words(text: bytes) -> bytes:
    """With a space on both sides of each, so that a word's start or end is a plain substring."""
    return b" %b " % text.translate(_LETTERS_OR_SPACE, _CONTINUATION_BYTES)


class Index:
    def __init__(self, rows: Iterable[Sequence[Any]] = ()) -> None:
        ordered = sorted(rows, key=itemgetter(0, 1))
        created, keys, titles, tags, bodies, homes = (
            list(map(itemgetter(field), ordered)) for field in range(len(IndexRow._fields))
        )
        self.keys: list[str] = keys
        self._created: list[int] = created
        self._home_set: dict[Hashable, Hashable] = {}
        self._homes: list[Hashable] = list(map(self._home_set.setdefault, homes, homes))
        self._texts = _Texts(titles, tags, bodies)
        self._words: _Texts | None = None  # made when first needed
        self._points: dict[tuple[str, Reach], bytes] = {}
        self._columns: dict[frozenset[Hashable], bytes] = {}

    def update(self, key: str, rows: Iterable[Sequence[Any]]) -> None:
        """Drop an item, and put in what it has become, if anything."""
        self.keys = list(self.keys)  # a ranking that is on screen keeps the list that it had
        columns: list[list[Any]] = [self._created, self.keys, *self._texts.columns, self._homes]
        columns += self._words.columns if self._words else ()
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
            words = map(_latin_words, (row.title, row.tags, row.body))
            for column, value in zip(columns, [*row, *words], strict=False):
                column.insert(at, value)
        self._texts = _Texts(*self._texts.columns)
        self._words = self._words and _Texts(*self._words.columns)
        self._columns.clear()
        self.forget_terms()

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
            if contains(self._texts.every_tag, pattern.encode()):
                return pattern
        return None

    def rank(self, query: Query, *filters: bytes) -> Ranking:
        def points_for(term: str) -> bytes:
            return self._points_for(term, query.reach(term))

        literal = points_for(query.literal) if query.literal else None
        terms = [points_for(term) for term in query.terms if term != query.literal]
        phrase = self._phrase_points(query.phrase, terms) if query.phrase else None
        tagged = [_holders(self._texts.tags, pattern.encode()) for pattern in query.tags]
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
        if reach is Reach.ANYWHERE:
            return self._texts.points(term.encode())
        if self._words is None:
            self._words = _Texts(*(list(map(_latin_words, texts)) for texts in self._texts.columns))
        return self._words.points(f" {term}{' ' * (reach is Reach.WHOLE_WORD)}".encode())

    def _phrase_points(self, phrase: str, terms: list[bytes]) -> bytes:
        """Only items that hold every term can hold the phrase."""
        size, needle = len(self.keys), phrase.encode()
        points = bytearray(size)
        candidates = list(compress(places(size), reduce(and_, map(mask, terms)).to_bytes(size)))
        for column in (self._texts.bodies, self._texts.titles):
            found = map(contains, map(column.__getitem__, candidates), repeat(needle))
            for at in compress(candidates, found):
                points[at] = PHRASE_POINTS
        return bytes(points)


def _holders(texts: list[bytes], needle: bytes) -> bytes:
    return bytes(map(contains, texts, repeat(needle)))
