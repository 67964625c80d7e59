"""Takes a fact apart into the things that a correction would change."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from dshmem.domain.text import fold
from dshmem.search.facts.vocabulary import (
    Role,
    Sense,
    longest_from,
    senses,
)
from dshmem.search.stemming import stem

_HAN = "\u3400-\u9fff"
_LETTER = rf"[^\W_{_HAN}]"
# Compiled on first use, which takes long for so many characters.
_PIECE = (
    rf"(?P<han>[{_HAN}])|(?P<negated>(?i:[a-z]+n['’]t))|(?P<number>\d+(?:[.:,]\d+)*)"
    rf"|(?P<sign>[<>≤≥]=?|!=|(?<![\w-])--?[A-Za-z][\w-]*)|{_LETTER}+(?:[./_-]{_LETTER}+)*[+#]*"
)
_ENGLISH_NUMBERS = dict(
    zip(
        re.findall(
            r"\w+",
            """zero two three four five six seven eight nine ten eleven twelve fifteen twenty thirty
            forty fifty sixty ninety hundred twice""",
        ),
        (0, *range(2, 13), 15, 20, 30, 40, 50, 60, 90, 100, 2),
        strict=True,
    )
)
_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_POWERS = {"十": 10, "百": 100, "千": 1000}
_CHANGE = re.compile(
    r"(?i)\b(?:no longer|any ?more|now|switched|moved|dropped|migrated|upgraded|replaced|changed)\b"
    r"|不再|改[用为成到]|换[成到用]|迁到|迁移到|搬到|升级到|弃用|现在"
)
_HAN_WEIGHT = 0.5  # most Chinese words have two characters


class Term(NamedTuple):
    sense: Sense
    start: int
    end: int
    is_exact: bool = False  # a number or a name, which no rewording changes


class Fact(NamedTuple):
    terms: tuple[Term, ...]  # in order, filler included
    weights: dict[str, float]  # of each idea that carries content
    exact: frozenset[str]
    choices: dict[str, list[str]]  # the ideas that it takes from each set of alternatives
    negations: int
    is_chinese: bool
    tells_of_change: bool


@lru_cache(4096)
def read_fact(text: str) -> Fact:
    pieces = list(re.finditer(_PIECE, text))
    terms = _with_whole_words(list(_terms(pieces)), text)
    weights: dict[str, float] = {}
    choices: dict[str, list[str]] = {}
    for term in terms:
        idea, role, choice, _ = term.sense
        if role is Role.CONTENT and idea not in weights:
            weights[idea] = _HAN_WEIGHT if len(idea) == 1 and not idea.isascii() else 1
            if choice:
                choices.setdefault(choice, []).append(idea)
    return Fact(
        terms,
        weights,
        frozenset(term.sense.idea for term in terms if term.is_exact),
        choices,
        sum(term.sense.role is Role.NEGATION for term in terms),
        any(piece["han"] for piece in pieces),
        bool(_CHANGE.search(text)),
    )


def for_the_model(text: str) -> str:
    """To the model, all that begins "The user prefers" is alike, so such a lead is left out. And a
    Chinese fact is nearer to its English twin once the listed words are in English."""
    terms = read_fact(text).terms
    at = next((term.start for term in terms if term.sense.role is not Role.FILLER), 0)
    parts = []
    for (idea, role, *_), start, end, _ in terms:
        written = text[start:end]
        if role is Role.CONTENT and idea.isascii() and len(written) > 1 and not written.isascii():
            parts += [text[at:start], f" {idea} "]
            at = end
    return ("".join(parts) + text[at:]).strip()


def _terms(pieces: Sequence[re.Match[str]]) -> Iterator[Term]:
    words = [piece[0] if piece["han"] else stem(fold(piece[0])) for piece in pieces]
    at = 0
    while at < len(pieces):
        piece = pieces[at]
        length, sense = _longest_known(words, at, is_chinese=bool(piece["han"]))
        numerals = _count_numerals(words, at)
        if numerals > length:
            number = _chinese_number(words[at : at + numerals])
            yield Term(Sense(str(number)), piece.start(), pieces[at + numerals - 1].end(), True)
        elif sense:
            yield Term(sense, piece.start(), pieces[at + length - 1].end(), sense.is_product)
        else:
            sense, is_exact = _unlisted(piece[0], piece.lastgroup, is_first=at == 0)
            yield Term(sense, piece.start(), piece.end(), is_exact)
        at += max(numerals, length, 1)


def _with_whole_words(terms: list[Term], text: str) -> tuple[Term, ...]:
    """A listed character beside an unlisted one is most likely half of some other word."""
    lone = {
        at: term
        for at, term in enumerate(terms)
        if term.end - term.start == 1 and text[term.start] >= "\u3400"
    }
    unlisted = {term.start for term in lone.values() if term.sense == Sense(text[term.start])}
    for at, (sense, start, end, is_exact) in lone.items():
        is_listed_word = start not in unlisted and sense.role is Role.CONTENT and not is_exact
        if is_listed_word and (start - 1 in unlisted or end in unlisted):
            terms[at] = Term(Sense(text[start]), start, end)
    return tuple(terms)


def _longest_known(words: Sequence[str], at: int, *, is_chinese: bool) -> tuple[int, Sense | None]:
    known, joiner = senses(), "" if is_chinese else " "
    for length in range(min(longest_from().get(words[at], 0), len(words) - at), 0, -1):
        if sense := known.get(joiner.join(words[at : at + length])):
            return length, sense
    return 0, None


def _count_numerals(words: Sequence[str], at: int) -> int:
    end = at
    while end < len(words) and (words[end] in _DIGITS or words[end] in _POWERS):
        end += 1
    return end - at


def _chinese_number(numerals: Sequence[str]) -> int:
    total = digits = 0
    for numeral in numerals:
        if numeral in _POWERS:
            total, digits = total + (digits or 1) * _POWERS[numeral], 0
        else:
            digits = digits % 10**9 * 10 + _DIGITS[numeral]
    return total + digits


@lru_cache(8192)
def _unlisted(written: str, group: str | None, *, is_first: bool) -> tuple[Sense, bool]:
    """Also tells whether it is exact. `group` is the one of `_PIECE` that it matched."""
    folded = fold(written)
    if group == "negated":
        return senses()["not"], False
    if group == "number" or folded in _ENGLISH_NUMBERS:
        number = str(_ENGLISH_NUMBERS.get(folded, folded))
        return Sense(number.replace(",", "").removesuffix(":00")), True
    if group == "sign":
        return Sense(written), True
    if not written.replace("-", "").isalpha():
        return Sense(folded), True
    is_name = any(map(str.isupper, written[1:] if is_first else written))
    return Sense(written if group == "han" else stem(folded)), is_name
