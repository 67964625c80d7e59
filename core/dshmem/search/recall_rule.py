"""Which notes a message needs: their text when sure, a title when likely, and usually none.

This part goes by words and needs no numpy, whose import would double the time of a hook.
"""

from collections.abc import Callable, Sequence
from math import log
from typing import NamedTuple

from dshmem.domain.recall import Certainty, Ground
from dshmem.search.meaning.passages import Span
from dshmem.search.ranking import Ranking

MOST_NOTES = 3
CANDIDATES = 8
CROWD = slice(3, 11)  # not the very best, since a few notes may well be on one subject


class Chosen(NamedTuple):
    place: int  # in the index
    certainty: Certainty
    ground: Ground
    strength: float  # likely from 0, sure from 1
    passage: Span | None  # None where no part of the text stood out


class Candidate(NamedTuple):
    place: int
    strength: float
    ground: Ground
    passage: Span | None = None


class Bars(NamedTuple):
    likely: float
    sure: float

    def strength(self, evidence: float) -> float:
        return (evidence - self.likely) / (self.sure - self.likely)


_WORD_BARS = Bars(likely=1.12, sure=1.8)
_TERMS_POWER = 0.125

_BEHIND_BEST = 1.0  # in strength; a note this far behind the best is a step less certain
_DISMISSED_STRENGTH = 0.1  # what any dismissal costs, whatever the message


def unique_word(ranking: Ranking) -> float:
    """The score of one mention of a word that only one item holds: the unit of word evidence."""
    return log(1 + (len(ranking.allowed) - 0.5) / 1.5)


def crowd(best_first: Sequence[float]) -> float:
    """What a message scores with notes that it does not need. Missing ones count as zero."""
    return sum(max(0, score) for score in best_first[CROWD]) / (CROWD.stop - CROWD.start)


def by_words(ranking: Ranking) -> list[Candidate]:
    """The longer the message, the more words it shares with some note by chance."""
    best = ranking.best(CROWD.stop)
    by_chance, unit = crowd([ranked.score for ranked in best]), unique_word(ranking)
    scale = unit * (1 + ranking.rarity / unit) ** _TERMS_POWER
    return [
        Candidate(
            ranked.place, _WORD_BARS.strength((ranked.score - by_chance) / scale), Ground.WORDS
        )
        for ranked in best[:CANDIDATES]
    ]


def choose(
    candidates: Sequence[Candidate], dismissal: Callable[[int], float | None]
) -> list[Chosen]:
    """Strongest first.

    Leave notes that were already sent among the candidates and drop them afterwards, so that the
    runners-up do not take their place. For the note at a place, `dismissal` says how like this
    message, from 0 to 1, is one that the person called it not relevant to; None if they never did.
    """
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
