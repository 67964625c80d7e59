"""One ranking from word scores and nearness in meaning.

Both are on scales of their own that do not depend on the other documents, so the sum means the
same among five notes as among ten thousand, which z-scores would not.
"""

from math import log
from typing import NamedTuple

import numpy as np

from dshmem.search.meaning.arrays import Flags, Floats, Places
from dshmem.search.meaning.nearness import Nearness

_WORD_WEIGHT = 0.16
_STRAY_SHARE = 0.35  # a best match that has less of the query's words than this counts for less
_LENGTH_WEIGHT = 0.01  # the best of many passages is higher by luck alone

# What it takes to be a hit with no word in common.
_FLOOR = 0.10
_SMALL_STORE = 100  # passages; among more, luck reaches higher, and the floor rises
_FLOOR_PER_SIZE = 0.012
_PLAIN_SURPRISE = 3.7  # past this the query looks less and less like language
_FLOOR_PER_SURPRISE = 0.08
_MOST_SURPRISE = 5.0
_BELOW_BEST = 0.15
_MOST_BY_MEANING = 20


class WordScores(NamedTuple):
    scores: Floats  # in the order of the listings; zero where no word matches
    rarity: float  # the summed idf of the query's terms, also of those that nothing holds


class Fused(NamedTuple):
    """Arrays are in the order of the listings."""

    scores: Floats
    is_hit: Flags
    by_meaning_alone: Flags

    def best_first(self, count: int) -> Places:
        """The places of the best hits. Among equals, the later listing comes first."""
        places = np.flatnonzero(self.is_hit)
        if count < len(places):
            scores = self.scores[places]
            places = places[scores >= np.partition(scores, -count)[-count]]
        return places[np.argsort(self.scores[places], kind="stable")[::-1]][:count]


def fuse(words: WordScores, nearness: Nearness, allowed: Flags) -> Fused:
    layout = nearness.layout
    word_scores = np.where(allowed, words.scores, 0)
    word_share = word_scores / max(word_scores.max(), _STRAY_SHARE * words.rarity, 1e-9)

    luck = _LENGTH_WEIGHT * layout.log_lengths
    near = nearness.scores - luck
    meaning = layout.best_by_document(nearness.by_row - layout.head_start) - luck
    if not layout.has_vectors.all():
        # A note written a moment ago is taken to be as near in meaning as it is in words.
        known = meaning[layout.has_vectors]
        guess = known.mean() + (known.max() - known.mean()) * word_share
        meaning = np.where(layout.has_vectors, meaning, guess)

    by_words = word_scores > 0
    by_meaning = _near_enough(np.where(allowed & layout.has_vectors, near, -1), nearness)
    scores = (meaning + _WORD_WEIGHT * word_share).astype(np.float32, copy=False)
    return Fused(scores, by_words | by_meaning, by_meaning & ~by_words)


def _near_enough(near: Floats, nearness: Nearness) -> Flags:
    passages = int(nearness.layout.passage_counts.sum())
    oddness = max(0, min(nearness.surprise, _MOST_SURPRISE) - _PLAIN_SURPRISE)
    floor = (
        _FLOOR
        + _FLOOR_PER_SIZE * log(max(1, passages / _SMALL_STORE))
        + _FLOOR_PER_SURPRISE * oddness
    )
    last = max(0, len(near) - _MOST_BY_MEANING)
    return near >= max(
        floor, float(near.max()) - _BELOW_BEST, float(np.partition(near, last)[last])
    )
