"""The one search behind the TUI, the command line, the tools and recall."""

from collections.abc import Collection, Mapping, Sequence

from dshmem.domain.kinds import HitKind
from dshmem.domain.place import Place
from dshmem.domain.recall import Recollection
from dshmem.domain.text import fold
from dshmem.search.catalog import Catalog
from dshmem.search.corpus import Corpus
from dshmem.search.meaning.service import Meaning
from dshmem.search.ranking import Order
from dshmem.search.results import Results, Scene
from dshmem.search.terms import Query, parse_query
from dshmem.store.store import Store


class Retrieval:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.catalog = Catalog(store)
        self.meaning = Meaning(store, Corpus(store, self.catalog))

    def search(
        self,
        text: str,
        limit: int,
        tag: str = "",
        here: Place | None = None,
        *,
        only_here: bool = False,
        kinds: Sequence[HitKind] = (),
        meaning: bool = True,
    ) -> Results:
        """Without `kinds` it covers all three, but an empty query lists notes, newest first.

        `tag` must match a whole tag. What a session `here` sees comes first, or alone.
        """
        catalog = self.catalog
        if meaning and text.strip():
            self.meaning.prepare()
        with catalog.guard:
            catalog.catch_up()
            query = self._parsed(text, tag)
            # The model works on the query in its own process while the words are counted here.
            answer = self.meaning.ask(query.wording) if meaning and query.has_meaning else None
            kinds = kinds or (list(HitKind) if text.strip() else [HitKind.NOTE])
            wanted = catalog.of_kinds(kinds)
            ranking = catalog.index.rank(query, wanted)
            seen = catalog.seen_from(here) if here else None
            scene = Scene(
                query,
                catalog.index.keys,
                catalog.short_items,
                self._store.copies.notes,
                searched=wanted.count(1),
            )
        own: Order
        others: Order | None
        if answer and (nearness := answer()):
            from dshmem.search.fused_order import fused_orders

            scene = scene._replace(winners=nearness.winners)
            own, others = fused_orders(ranking, nearness, seen)
        else:
            own, others = ranking.split(seen) if seen is not None else (ranking, None)
        if only_here:
            return Results(scene, own, None, limit, elsewhere=others.total if others else 0)
        return Results(scene, own, others, limit)

    def _parsed(self, text: str, tag: str) -> Query:
        index = self.catalog.index
        query = parse_query(text, index.tag_pattern)
        if name := fold(tag.strip()):
            name = name if index.tag_pattern(name) else name.removeprefix("#")
            query = query._replace(tags=(*query.tags, f"\n{name}\n"))
        return query

    def warm(self) -> None:
        """Readies everything that `recall` needs. The model goes on loading after it returns."""
        self.meaning.warm()
        import dshmem.search.recalling

        if self.meaning.index():
            import dshmem.search.meaning.recall  # noqa: F401

        with self.catalog.guard:
            self.catalog.catch_up()

    def recall(
        self,
        message: str,
        here: Place,
        *,
        skip: Collection[str] = (),
        dismissed: Mapping[str, Sequence[str]] | None = None,
        wait: float | None = 0,
    ) -> list[Recollection]:
        """At most three notes that a session `here` sees, strongest first. It changes nothing.

        `skip` holds the ids of notes that were sent already. `dismissed` holds, by note id and
        oldest first, the messages that the person called it not relevant to. Words decide if the
        model is not loaded within `wait` seconds. With None, only a process that is not watching
        waits for it.
        """
        from dshmem.search.recalling import recall_notes

        self.meaning.prepare()
        notes = self._store.copies.notes
        found = recall_notes(
            self.catalog, self.meaning, notes, message, here, dismissed or {}, wait
        )
        return [recollection for recollection in found if recollection.note.id not in skip]
