"""Search results in the order in which they are listed."""

from typing import NamedTuple

from dshmem.memory import Hit, Results


class _Held(NamedTuple):
    hit: Hit
    shown_at: int
    ranked_at: int


class Listing(NamedTuple):
    """The ranking, but for one hit that stays where the person's cursor is."""

    results: Results
    held: _Held | None = None

    @classmethod
    def holding(cls, results: Results, key: str, at: int) -> "Listing":
        ranked_at = results.position(key)
        if ranked_at is None or not (hits := results.page(ranked_at, 1)):
            return cls(results)
        return cls(results, _Held(hits[0], min(at, results.total - 1), ranked_at))

    def page(self, start: int, count: int) -> list[Hit]:
        held = self.held
        if not held:
            return self.results.page(start, count)
        first_other = start - int(held.shown_at < start)
        first_ranked = first_other + int(held.ranked_at < first_other)
        hits = [
            hit for hit in self.results.page(first_ranked, count + 1) if hit.key != held.hit.key
        ]
        if held.shown_at >= start:
            hits.insert(held.shown_at - start, held.hit)
        return hits[:count]
