"""A ranking by words, reordered and added to by meaning."""

import numpy as np

from dshmem.search.meaning.arrays import Flags
from dshmem.search.meaning.fusion import Fused, WordScores, fuse
from dshmem.search.meaning.nearness import Nearness
from dshmem.search.ranking import Ranked, Ranking

_OTHER_PROJECT = 0.07  # about what half of the query's words are worth
_LITERAL = 10  # a point of a literal match, which outweighs any fused score


def flags(column: bytes) -> Flags:
    return np.frombuffer(column, np.uint8) > 0


def word_scores(ranking: Ranking) -> WordScores:
    scores = np.zeros(len(ranking.allowed), np.float32)
    for term in ranking.terms:
        scores += np.array(term.worth, np.float32).take(np.frombuffer(term.points, np.uint8))
    return WordScores(scores, ranking.rarity)


class FusedOrder:
    def __init__(self, fused: Fused, literal: bytes | None) -> None:
        self._fused, self._literal = fused, literal or bytes(len(fused.scores))
        points = np.frombuffer(self._literal, np.uint8)
        self._sorting = fused._replace(
            scores=np.where(points, points * np.float32(_LITERAL), fused.scores),
        )
        self.total = int(np.count_nonzero(fused.is_hit))

    def best(self, count: int) -> list[Ranked]:
        places = self._sorting.best_first(count) if count else np.empty(0, np.intp)
        scores, alone = self._fused.scores[places], self._fused.by_meaning_alone[places]
        return [
            Ranked(place, self._literal[place], score, by_meaning)
            for place, score, by_meaning in zip(
                places.tolist(), scores.tolist(), alone.tolist(), strict=True
            )
        ]

    def discounted(self, score: float) -> float:
        return score - _OTHER_PROJECT


def fused_orders(
    ranking: Ranking, nearness: Nearness, seen: bytes | None
) -> tuple[FusedOrder, FusedOrder | None]:
    """Among what is seen, and among the rest."""
    words, allowed = word_scores(ranking), flags(ranking.allowed)
    if ranking.literal:
        words.scores[flags(ranking.literal)] += 1e-3  # a literal match is a match by words
    everything = fuse(words, nearness, allowed)
    if seen is None or not (others := allowed & ~flags(seen)).any():
        return FusedOrder(everything, ranking.literal), None
    # Hits elsewhere must not crowd out this project's own by meaning.
    own = fuse(words, nearness, allowed & ~others)
    return (
        FusedOrder(own._replace(scores=everything.scores), ranking.literal),
        FusedOrder(everything._replace(is_hit=everything.is_hit & others), ranking.literal),
    )
