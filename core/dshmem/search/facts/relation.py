"""Whether one fact repeats another, bears on it, or is only near it.

Cosine finds the subject, but cannot tell a repeat from a correction. Numbers, names, negation and
exchanged words can. When in doubt, two facts overlap, which only shows them side by side.
"""

from collections import Counter

from dshmem.domain.diff import CharRange
from dshmem.search.facts.reading import Fact
from dshmem.search.facts.vocabulary import Role, listed_ideas

# Strength is 0 where two facts begin to overlap, and about 0.3 for a repeat.
NEAR_STRENGTH = -0.06

_OVERLAP_COSINE = 0.795
_SHARED_WEIGHT = 0.12
_TITLE_WEIGHT = 0.08
_OTHER_LANGUAGE = 0.06  # what a change of language alone takes off a cosine
_OVERLAP_SHARED = 0.47  # by words alone
_WORDS_SCALE = 0.45  # which puts words alone on the scale of cosines
_CHANGE_BONUS = 0.1
_RIVAL_BONUS = 0.08
_OTHER_QUESTION_PENALTY = 0.09
_RIVAL_WEIGHT = 0.7
_UNTRANSLATED_WEIGHT = 0.4
_TRANSLATION_COSINE = 0.865
_INSERTION_COSINE = 0.94
_BARE = 4  # ideas; such a fact is little more than the name in it
_LONG = 12  # ideas; past this, texts on different subjects grow alike
_LONGEST = 36
_LENGTH_PENALTY = 0.05


def strength(one: Fact, other: Fact, cosine: float | None) -> float:
    """Without a cosine it goes by words, and sees less."""
    if cosine is None:
        shared = _shared(one, other, _RIVAL_WEIGHT)
        return (shared - _OVERLAP_SHARED) * _WORDS_SCALE + _by_choices(one, other)
    length = min(len(one.weights), len(other.weights), _LONGEST)
    return (
        cosine
        + _SHARED_WEIGHT * _shared(one, other, 0)
        + _by_choices(one, other)
        + _OTHER_LANGUAGE * (one.is_chinese != other.is_chinese)
        - _LENGTH_PENALTY * max(0, length - _LONG) / (_LONGEST - _LONG)
        - _OVERLAP_COSINE
    )


def _by_choices(one: Fact, other: Fact) -> float:
    """What the model cannot know: which names compete, and that a short fact withdraws one."""
    if max(len(one.weights), len(other.weights)) > _LONG:
        return 0
    names = {name for name in one.exact & other.exact if not name[0].isdigit()}
    rivals = _rivals(one, other)
    if (one.tells_of_change or other.tells_of_change) and (names or rivals):
        return _CHANGE_BONUS
    shared = len(one.weights.keys() & other.weights.keys())
    is_bare = max(len(one.weights), len(other.weights)) <= _BARE
    if (shared or is_bare) and any(one.choices[choice][0] in one.exact for choice in rivals):
        return _RIVAL_BONUS
    # "Reply in Chinese" and "Keep replies short" answer different questions.
    is_other_question = one.choices.keys().isdisjoint(other.choices)
    if shared == 1 and one.choices and other.choices and is_other_question:
        return -_OTHER_QUESTION_PENALTY
    return 0


def title_bonus(one: Fact, other: Fact) -> float:
    """Two procedures for one job may have little in common but what their titles say."""
    return 0 if corrects(one, other) else _TITLE_WEIGHT * _shared(one, other, 0)


def _shared(one: Fact, other: Fact, rival_weight: float) -> float:
    """From 0 to 1. Across languages, a word that is not in the vocabulary could not have met."""
    common = sum(weight for idea, weight in one.weights.items() if idea in other.weights)
    if not common:
        return 0
    common += rival_weight * len(_rivals(one, other))
    across, total = one.is_chinese != other.is_chinese, 0.0
    for fact in (one, other):
        for idea, weight in fact.weights.items():
            is_foreign = across and idea not in listed_ideas() and idea not in fact.exact
            total += weight * _UNTRANSLATED_WEIGHT if is_foreign else weight
    return min(1, 2 * common / max(2, total))


def _rivals(one: Fact, other: Fact) -> list[str]:
    """The sets of alternatives from which each takes another."""
    return [
        choice
        for choice, ideas in one.choices.items()
        if choice in other.choices and set(ideas).isdisjoint(other.choices[choice])
    ]


def corrects(one: Fact, other: Fact) -> bool:
    """Whether one plainly corrects the other: by a negation, or a value exchanged for another."""
    exchanged = one.exact - other.weights.keys() and other.exact - one.weights.keys()
    negated = bool(one.negations) != bool(other.negations)
    return negated or bool(exchanged or _rivals(one, other))


def say_the_same(one: Fact, other: Fact, cosine: float | None) -> bool:
    if not (one.weights and other.weights and _particulars_agree(one, other)):
        return False
    only_one = one.weights.keys() - other.weights.keys()
    only_other = other.weights.keys() - one.weights.keys()
    if one.is_chinese == other.is_chinese:
        if _roles_swapped(one, other):
            return False
        if not (only_one or only_other):
            return True
        # In one language, a correction is most often the old sentence with a word exchanged.
        return len(only_one | only_other) == 1 and _only_inserts(one, other, cosine)
    if not (only_one or only_other):
        return True
    if cosine is None or cosine < _TRANSLATION_COSINE:
        return False
    in_chinese, in_english = (only_one, only_other) if one.is_chinese else (only_other, only_one)
    # What is left on one side must be able to be the translation of what is left on the other.
    listed = listed_ideas()
    return (
        not any(idea.isascii() and idea not in listed for idea in in_chinese)
        and not (in_chinese & listed and in_english & listed)
        and len(in_english) <= len(in_chinese) + 1
        and len(in_chinese) <= 3 * len(in_english) + 2
    )


def _particulars_agree(one: Fact, other: Fact) -> bool:
    return (
        one.negations == other.negations
        and one.choices == other.choices
        and one.exact <= other.weights.keys()
        and other.exact <= one.weights.keys()
        and _numbers(one) == _numbers(other)
        and not _fillers_clash(one, other)
    )


def _numbers(fact: Fact) -> list[str]:
    return [term.sense.idea for term in fact.terms if term.sense.idea.isdigit()]


def _fillers_clash(one: Fact, other: Fact) -> bool:
    """`to` may be left out, but not turned into `from`."""
    mine, theirs = ({term.sense for term in fact.terms} for fact in (one, other))
    gone, come = ({s.choice for s in side} for side in (mine - theirs, theirs - mine))
    return bool(gone & come - {""})


def _roles_swapped(one: Fact, other: Fact) -> bool:
    """Moving a phrase changes nothing. Two things that change sides about a third do."""
    mine, theirs = ([term.sense.idea for term in fact.terms] for fact in (one, other))
    counts = Counter(mine + theirs)
    order = [idea for idea in mine if counts[idea] == 2 and idea in theirs]
    places = [theirs.index(idea) for idea in order]
    content = [at for at, idea in enumerate(order) if idea in one.weights]
    return any(
        any(places[at] > place for at in content if at < pivot)
        and any(places[at] < place for at in content if at > pivot)
        for pivot, place in enumerate(places)
    ) or _negated(one) != _negated(other)


def _negated(fact: Fact) -> list[str]:
    """The idea that follows each negation, where a fact has clauses enough for it to matter."""
    telling = [term.sense for term in fact.terms if term.sense.role is not Role.FILLER]
    following = [sense.idea for sense in telling[1:]]
    return [
        idea
        for at, (sense, idea) in enumerate(zip(telling, following, strict=False))
        if sense.role is Role.NEGATION and at and len(telling) > 4
    ]


def _only_inserts(one: Fact, other: Fact, cosine: float | None) -> bool:
    mine, theirs = ({term.sense.idea for term in fact.terms} for fact in (one, other))
    return (mine <= theirs or theirs <= mine) and (cosine or 0) >= _INSERTION_COSINE


def differences(fact: Fact, other: Fact) -> tuple[CharRange, ...]:
    """Where a fact has what the other lacks. Across languages, only what can be told."""
    across = fact.is_chinese != other.is_chinese
    ranges: list[CharRange] = []
    for (idea, role, choice, _), start, end, is_exact in fact.terms:
        if role is Role.NEGATION:
            differs = fact.negations != other.negations
        else:
            is_telling = is_exact or bool(choice) or not across
            differs = role is Role.CONTENT and idea not in other.weights and is_telling
        if differs and ranges and start - ranges[-1][1] <= 1:
            ranges[-1] = (ranges[-1][0], end)
        elif differs:
            ranges.append((start, end))
    return tuple(ranges)
