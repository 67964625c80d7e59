"""The stored and pending items that are most like what is being written."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from dshmem.domain.kinds import Kind
from dshmem.domain.place import Place
from dshmem.domain.relation import Relation
from dshmem.domain.request import Request, Similar
from dshmem.domain.steps import overwritten_id
from dshmem.search.facts.notes import NoteFinder
from dshmem.search.facts.pool import Pool
from dshmem.search.facts.reading import read_fact
from dshmem.search.facts.relation import differences
from dshmem.search.facts.statements import Comparison, Statement, always_shown, compare, of_intent
from dshmem.search.facts.vectors import StatementVectors
from dshmem.search.retrieval import Retrieval
from dshmem.store.store import Store

if TYPE_CHECKING:
    from dshmem.search.meaning.arrays import Floats

_SHOWN = 3
_LOOKED_UP = 3  # statements of one write for which the archive is searched


class Match(NamedTuple):
    new: Statement
    old: Statement
    comparison: Comparison


class Resemblance(NamedTuple):
    similar: list[Similar]
    by_meaning: bool


class _Asked(NamedTuple):
    audience: Place
    statements: list[Statement]

    @classmethod
    def by(cls, request: Request) -> "_Asked":
        said = of_intent(request.intent)
        return cls(request.audience, [one._replace(request_id=request.id) for one in said])


class Likeness:
    """With `wait`, it waits for the model to load. Without, words decide until that has."""

    def __init__(self, store: Store, retrieval: Retrieval) -> None:
        self._store = store
        self.vectors = StatementVectors(store, retrieval.meaning)
        self._asked: dict[str, _Asked] = {}  # by the id of a request, whose text never changes
        self._notes = NoteFinder(store, retrieval)

    def of_requests(
        self, requests: Sequence[Request], pending: Sequence[Request], *, wait: bool
    ) -> list[Resemblance]:
        pools: dict[Place, Pool] = {}
        found = []
        for request in requests:
            place, said = request.actor.place, of_intent(request.intent)
            if said and place not in pools:
                pools[place] = self._pool(place, pending, wait)
            own = {request.id, *filter(None, map(overwritten_id, request.intent.steps))}
            found.append(
                self._like(said, place, pools[place], _other_than(own), wait)
                if said
                else Resemblance([], by_meaning=True)
            )
        return found

    def of_statements(
        self, said: Sequence[Statement], place: Place, own: Collection[str] = ()
    ) -> list[Similar]:
        """Among what is stored, less those statements themselves and the items with ids `own`."""
        if not said:
            return []
        is_other = _other_than(own)
        pool = self._pool(place, (), wait=False)
        return self._like(
            said, place, pool, lambda old: is_other(old) and old not in said, wait=False
        ).similar

    def among(
        self, said: Sequence[Statement], others: Sequence[Statement], *, wait: bool
    ) -> list[Match]:
        """Closest first."""
        if not (said and others):
            return []
        pool = Pool(others, self.vectors.of(others, wait=wait))
        vectors = self.vectors.of(said, wait=wait)
        return sorted(_matches(said, vectors, pool, lambda _: True), key=_closeness)

    def _pool(self, place: Place, pending: Sequence[Request], wait: bool) -> Pool:
        contents = self._store.contents
        statements, sees = always_shown(contents, place), contents.note_filter(place)
        known = self._asked
        asked = {request.id: known.get(request.id) or _Asked.by(request) for request in pending}
        if asked:
            self._asked = asked
        for audience, said in asked.values():
            if sees(audience):
                statements += said
        return Pool(statements, self.vectors.of(statements, wait=wait))

    def _like(
        self,
        said: Sequence[Statement],
        place: Place,
        pool: Pool,
        allowed: Callable[[Statement], bool],
        wait: bool,
    ) -> Resemblance:
        vectors = self.vectors.of(said, wait=wait)
        matches = list(_matches(said, vectors, pool, allowed))
        for at, new in enumerate(said[:_LOOKED_UP]):
            vector = None if vectors is None else vectors[at]
            for old, cosine in self._notes.near(new, vector, place, wait=wait):
                if allowed(old) and (comparison := compare(new, old, cosine)):
                    matches.append(Match(new, old, comparison))
        closest: dict[object, Match] = {}
        for match in sorted(matches, key=_closeness):
            closest.setdefault(_identity(match.old), match)
        similar = [_similar(match) for match in list(closest.values())[:_SHOWN]]
        return Resemblance(similar, by_meaning=vectors is not None)


def _other_than(ids: Collection[str]) -> Callable[[Statement], bool]:
    return lambda old: (old.item.id if old.item else old.request_id) not in ids


def _matches(
    said: Sequence[Statement],
    vectors: "Floats | None",
    pool: Pool,
    allowed: Callable[[Statement], bool],
) -> Iterator[Match]:
    for at, new in enumerate(said):
        vector = None if vectors is None else vectors[at]
        for alike in pool.like(new, vector, lambda place: allowed(pool.statements[place])):
            yield Match(new, pool.statements[alike.place], alike.comparison)


def _closeness(match: Match) -> tuple[int, float]:
    return list(Relation).index(match.comparison.relation), -match.comparison.strength


def _identity(old: Statement) -> object:
    """A section's lines each count, but a note or a request only once."""
    if old.item is None:
        return old.request_id
    return (old.item.id, old.whole) if old.item.kind is Kind.CORE else old.item.path


def _similar(match: Match) -> Similar:
    new, old, relation = match.new, match.old, match.comparison.relation
    text = old.shown if old.title else old.whole
    is_marked = relation is Relation.OVERLAPS
    return Similar(
        text,
        old.item,
        old.request_id,
        relation,
        differences(read_fact(old.shown), new.fact) if is_marked else (),
        new.shown,
        differences(new.fact, old.fact) if is_marked else (),
    )
