"""What a search gives back."""

import heapq
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from dshmem.domain.items import Item, of_note
from dshmem.domain.kinds import HitKind, Kind
from dshmem.domain.page import PAGE_INTRO
from dshmem.domain.records import Note, NoteInfo
from dshmem.domain.snippets import snippet
from dshmem.domain.text import fold, one_line
from dshmem.errors import Json
from dshmem.search.catalog import ShortItem
from dshmem.search.ranking import Order, Ranked
from dshmem.search.terms import Query
from dshmem.store.formats.notes import body_of
from dshmem.store.ledger.note_table import NoteTable

if TYPE_CHECKING:
    from dshmem.search.meaning.nearness import Winners

_ON_THE_SUBJECT = 0.15  # as a score of nearness


class Scene(NamedTuple):
    """What was searched, as it was then."""

    query: Query
    keys: Sequence[str]
    short_items: Mapping[str, ShortItem]
    notes: NoteTable
    searched: int
    winners: "Winners | None" = None


class Hit:
    """`info` is None for a section or an entry. A note's text is read when it is first used."""

    def __init__(
        self, scene: Scene, ranked: Ranked, info: NoteInfo | None, read: Callable[[], Item]
    ) -> None:
        self._scene, self._ranked, self._read = scene, ranked, read
        self.info, self.query, self.key = info, scene.query, scene.keys[ranked.place]
        self.score, self.by_meaning = ranked.score, ranked.by_meaning_alone
        named = info or self.item
        self.id = named.id or PAGE_INTRO
        self.title, self.tags, self.place = named.title, named.tags, named.place

    @cached_property
    def item(self) -> Item:
        return self._read()

    @property
    def text(self) -> str:
        return self.item.text

    @property
    def kind(self) -> HitKind:
        if self.info:
            return HitKind.NOTE
        return HitKind.SECTION if self.item.kind is Kind.CORE else HitKind.ENTRY

    @cached_property
    def snippet(self) -> str:
        """The passage nearest in meaning, unless the words that matched are a better guide."""
        winners, needles = self._scene.winners, self.query.needles
        row = winners.row(self._ranked.place) if winners and not self._ranked.literal else None
        if winners and row is not None and (span := winners.span(row)):
            passage, lead = self.text[slice(*span)], "…" * bool(span.start)
            if any(map(fold(passage).__contains__, needles)):
                return lead + snippet(passage, needles, len(passage)).removeprefix(lead)
            if self.by_meaning or winners.scores[row] >= _ON_THE_SUBJECT:
                return lead + one_line(passage)
        return snippet(self.text, needles)

    def to_json(self) -> Json:
        named = {"id": self.id, "kind": self.kind, "title": self.title, "tags": list(self.tags)}
        found = {"snippet": self.snippet, "byMeaning": self.by_meaning}
        return named | (self.info.to_json() if self.info else {}) | found


class Results:
    """`hits` are the best `limit` of `total`. `page` reads any stretch of the ranking."""

    def __init__(
        self, scene: Scene, own: Order, others: Order | None, limit: int, elsewhere: int = 0
    ) -> None:
        self._scene, self._own, self._others = scene, own, others
        self.query, self.searched = scene.query, scene.searched
        self.used_meaning = scene.winners is not None
        self.total = own.total + (others.total if others else 0)
        self.elsewhere = elsewhere  # matches in other projects, which were left out
        self.hits = self.page(0, limit)

    def _best(self, count: int) -> list[Ranked]:
        """Another project's hit goes after this one's literal matches, and ahead of its other
        hits only by being far better."""
        own, others = self._own.best(count), self._others
        if not others or not others.total:
            return own
        mine = (((bool(r.literal), r.literal or r.score, True), r) for r in own)
        theirs = (
            ((bool(r.literal), 0 if r.literal else others.discounted(r.score), False), r)
            for r in others.best(count)
        )
        merged = heapq.merge(mine, theirs, key=lambda pair: pair[0], reverse=True)
        return [ranked for _, ranked in islice(merged, count)]

    def page(self, start: int, count: int) -> list[Hit]:
        scene = self._scene
        wanted = {
            scene.keys[r.place]: r for r in self._best(min(start + count, self.total))[start:]
        }
        stored = scene.notes.with_data([key for key in wanted if key not in scene.short_items])
        notes = {info.path: (info, data) for info, data in stored}
        hits = []
        for key, ranked in wanted.items():
            if key in notes:
                hits.append(_note_hit(scene, ranked, *notes[key]))
            elif key in scene.short_items:
                hits.append(_short_hit(scene, ranked, scene.short_items[key]))
        return hits

    def position(self, key: str) -> int | None:
        """Of the hit with that `key`."""
        count = 100
        while True:
            keys = [self._scene.keys[ranked.place] for ranked in self._best(count)]
            if key in keys:
                return keys.index(key)
            if count >= self.total:
                return None
            count *= 5

    def to_json(self) -> Json:
        return {"total": self.total, "hits": [hit.to_json() for hit in self.hits]}


def _note_hit(scene: Scene, ranked: Ranked, info: NoteInfo, data: bytes) -> Hit:
    return Hit(scene, ranked, info, lambda: of_note(Note(info, body_of(info, data))))


def _short_hit(scene: Scene, ranked: Ranked, short: ShortItem) -> Hit:
    return Hit(scene, ranked, None, lambda: short.item)
