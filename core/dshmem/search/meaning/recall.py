"""Which notes a message needs: their text when sure, a title when likely, and usually none."""

from collections.abc import Callable, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from dshmem.domain.recall import Certainty, Ground
from dshmem.search.meaning.arrays import Flags, Floats
from dshmem.search.meaning.fusion import WordScores
from dshmem.search.meaning.nearness import Nearness
from dshmem.search.meaning.passages import Span

MOST_NOTES = 3
_CANDIDATES = 8


class Chosen(NamedTuple):
    place: int  # among the listings
    certainty: Certainty
    ground: Ground
    strength: float  # likely from 0, sure from 1
    passage: Span | None  # None where no part of the text stood out


class _Candidate(NamedTuple):
    place: int
    strength: float
    ground: Ground
    passage: Span | None = None


class _Bars(NamedTuple):
    likely: float
    sure: float

    def strength(self, evidence: float) -> float:
        return (evidence - self.likely) / (self.sure - self.likely)


# Chosen so that few needless messages pass, on the sets in tests/bench, at 5 to 1,000 notes.
_MEANING_BARS = _Bars(likely=0.146, sure=0.226)
_WORD_WEIGHT = 0.04
_LENGTH_WEIGHT = 0.025  # the best of many passages is higher by luck alone
_COSINE_WEIGHT = 0.3
_ORDINARY_WEIGHT = 0.25
_CROWD_WEIGHT = 0.5
_CROWD = slice(3, 11)  # not the very best, since a few notes may well be on one subject
# The more passages, the higher luck reaches: the logarithm of their number, and by how much.
_BY_SIZE = ([log(8), log(80), log(80_000)], [-0.008, 0, 0.035])
_TELLING_WORDS = 1.0  # as much as one word that only this note holds

_WORD_BARS = _Bars(likely=1.12, sure=1.8)
_TERMS_POWER = 0.125

_BEHIND_BEST = 1.0  # in strength; a note this far behind the best is a step less certain
_DISMISSED_STRENGTH = 0.1  # what any dismissal costs, whatever the message


def recall(
    words: WordScores,
    nearness: Nearness | None,
    allowed: Flags,
    dismissal: Callable[[int], float | None] = lambda place: None,
) -> list[Chosen]:
    """Strongest first. Without `nearness` it goes by words, and says less.

    Leave notes that were already sent in `allowed` and drop them afterwards, so that the runners-up
    do not take their place. For the note at a place, `dismissal` says how like this message, from 0
    to 1, is one that the person called it not relevant to; None if they never did.
    """
    if not allowed.any():
        return []
    # In units of one mention of a word that only one note holds.
    unique_word = log(1 + (len(allowed) - 0.5) / 1.5)
    word_counts = np.where(allowed, words.scores / np.float32(unique_word), 0)
    by_words = _by_words(word_counts, words.rarity / unique_word)
    if nearness is None:
        candidates = by_words
    else:
        unembedded = [found for found in by_words if not nearness.layout.has_vectors[found.place]]
        candidates = _by_meaning(nearness, word_counts, allowed) + unembedded
    return _choose([found for found in candidates if found.strength >= 0], dismissal)


def _best(scores: Floats, count: int) -> list[int]:
    places = np.argpartition(-scores, min(count, len(scores)) - 1)[:count]
    return sorted(places.tolist(), key=lambda place: -scores[place])


def _crowd(scores: Floats) -> float:
    """What this message scores with notes that it does not need. Missing ones count as zero."""
    crowd = scores[_best(scores, _CROWD.stop)[_CROWD]]
    return float(crowd.clip(0).sum()) / (_CROWD.stop - _CROWD.start)


def _by_meaning(nearness: Nearness, word_counts: Floats, allowed: Flags) -> list[_Candidate]:
    layout = nearness.layout
    usable = allowed & layout.has_vectors
    near = np.where(usable, nearness.scores, -1)
    scores = near + _WORD_WEIGHT * np.log1p(word_counts) - _LENGTH_WEIGHT * layout.log_lengths
    by_chance = (
        _CROWD_WEIGHT * _crowd(near)
        + _ORDINARY_WEIGHT * nearness.ordinariness
        + float(np.interp(log(max(1, layout.passage_counts[usable].sum())), *_BY_SIZE))
    )
    candidates = []
    for place in _best(scores, _CANDIDATES):
        if not usable[place] or (row := nearness.winners.row(place)) is None:
            continue
        evidence = float(scores[place]) + _COSINE_WEIGHT * nearness.cosine(row) - by_chance
        passage = nearness.winners.span(row)
        if passage is None and layout.passage_counts[place] > 1:
            ground = Ground.HINTS
        else:
            ground = Ground.BOTH if word_counts[place] >= _TELLING_WORDS else Ground.MEANING
        candidates.append(_Candidate(place, _MEANING_BARS.strength(evidence), ground, passage))
    return candidates


def _by_words(word_counts: Floats, terms: float) -> list[_Candidate]:
    """The longer the message, the more words it shares with some note by chance."""
    above_crowd = word_counts - _crowd(word_counts)
    evidence = above_crowd / (1 + terms) ** _TERMS_POWER
    return [
        _Candidate(place, _WORD_BARS.strength(float(evidence[place])), Ground.WORDS)
        for place in _best(word_counts, _CANDIDATES)
    ]


def _choose(
    candidates: Sequence[_Candidate], dismissal: Callable[[int], float | None]
) -> list[Chosen]:
    best = max((found.strength for found in candidates), default=0)
    chosen = []
    for place, strength, ground, passage in candidates:
        standing = strength - (1 if best - strength > _BEHIND_BEST else 0)
        if standing >= 0 and (likeness := dismissal(place)) is not None:
            standing = standing * (1 - likeness) - likeness - _DISMISSED_STRENGTH
        if standing >= 0:
            certainty = Certainty.SURE if standing >= 1 else Certainty.LIKELY
            chosen.append(Chosen(place, certainty, ground, standing, passage))
    return sorted(chosen, key=lambda found: -found.strength)[:MOST_NOTES]
