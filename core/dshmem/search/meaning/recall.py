"""How strongly the meaning of a message calls for each note."""

from math import log

import numpy as np

from dshmem.domain.recall import Ground
from dshmem.search.fused_order import flags, word_scores
from dshmem.search.meaning.arrays import Floats
from dshmem.search.meaning.nearness import Nearness
from dshmem.search.ranking import Ranking
from dshmem.search.recall_rule import (
    CANDIDATES,
    CROWD,
    Bars,
    Candidate,
    by_words,
    crowd,
    unique_word,
)

# Chosen so that few needless messages pass, on the sets in tests/bench, at 5 to 1,000 notes.
_BARS = Bars(likely=0.323, sure=0.413)
_WORD_WEIGHT = 0.04
_LENGTH_WEIGHT = 0.025  # the best of many passages is higher by luck alone
_COSINE_WEIGHT = 0.6
_ORDINARY_WEIGHT = 0.25
_CROWD_WEIGHT = 0.5
# The more passages, the higher luck reaches: the logarithm of their number, and by how much.
_BY_SIZE = ([log(8), log(80), log(80_000)], [-0.008, 0, 0.035])
_TELLING_WORDS = 1.0  # as much as one word that only this note holds


def candidates(ranking: Ranking, nearness: Nearness) -> list[Candidate]:
    """Among what the ranking allows. A note with no vectors yet goes by words."""
    has_vectors = nearness.layout.has_vectors
    unembedded = [found for found in by_words(ranking) if not has_vectors[found.place]]
    return _by_meaning(ranking, nearness) + unembedded


def _best(scores: Floats, count: int) -> list[int]:
    places = np.argpartition(-scores, min(count, len(scores)) - 1)[:count]
    return sorted(places.tolist(), key=lambda place: -scores[place])


def _by_meaning(ranking: Ranking, nearness: Nearness) -> list[Candidate]:
    layout = nearness.layout
    usable = flags(ranking.allowed) & layout.has_vectors
    word_counts = np.where(usable, word_scores(ranking).scores, 0) / unique_word(ranking)
    near = np.where(usable, nearness.scores, -1)
    scores = near + _WORD_WEIGHT * np.log1p(word_counts) - _LENGTH_WEIGHT * layout.log_lengths
    by_chance = (
        _CROWD_WEIGHT * crowd(near[_best(near, CROWD.stop)].tolist())
        + _ORDINARY_WEIGHT * nearness.ordinariness
        + float(np.interp(log(max(1, layout.passage_counts[usable].sum())), *_BY_SIZE))
    )
    found = []
    for place in _best(scores, CANDIDATES):
        if not usable[place] or (row := nearness.winners.row(place)) is None:
            continue
        evidence = float(scores[place]) + _COSINE_WEIGHT * nearness.cosine(row) - by_chance
        passage = nearness.winners.span(row)
        if passage is None and layout.passage_counts[place] > 1:
            ground = Ground.HINTS
        else:
            ground = Ground.BOTH if word_counts[place] >= _TELLING_WORDS else Ground.MEANING
        found.append(Candidate(place, _BARS.strength(evidence), ground, passage))
    return found
