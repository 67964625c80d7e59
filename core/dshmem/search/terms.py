"""From what was typed to the substrings that are looked for."""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from dshmem.domain.limits import MAX_QUERY_CHARS
from dshmem.domain.text import fold
from dshmem.errors import invalid
from dshmem.search.stemming import stem

MAX_TERMS = 128

_CJK = "\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f"
# The marks of Indic and South-East Asian scripts are parts of words, though `\w` leaves them out.
_RUN = rf"([{_CJK}]+)|((?:[^\W_{_CJK}]|[\u0900-\u0963\u0966-\u0eff])+)"
_COMPOUND = re.compile(r"[a-z0-9]+(?:[._/-][a-z0-9]+)+|[a-z]+(?:\+\+|#)")
# The 3 and the 1 of 3.1 are in every port, date and count, and say nothing of that version.
_VERSION_DIGIT = re.compile(r"(?<=\d\.)\d(?![a-z0-9])|(?<![a-z0-9])\d(?=\.\d)")
# Notes state things, so the words that make a question are rare in them and would weigh heavily.
# The others are in nearly every note, and inside many longer words.
_FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        """what when where which who whom whose why how do does did is are was were has have had
        would could should a an the we us our you your i me my he she it its they them their his
        her him to in on at of by for from with as and or but if so not no be am been this that
        these those there here can will may up out about into than then too all any some just also
        什么 怎么 怎样 如何 哪里 哪些 哪个 多少 是谁 为什 为何 是否""",
    )
)
_SHORT_TERM = 4  # letters


class Reach(Enum):
    """Where a term may match: "we" is not in "webhook", nor "ci" in "decision"."""

    ANYWHERE = auto()
    WORD_START = auto()
    WHOLE_WORD = auto()


class Query(NamedTuple):
    terms: tuple[str, ...] = ()
    phrase: str = ""  # a query of several words, whole
    literal: str = ""  # a query of one word, whole
    tags: tuple[str, ...] = ()
    wording: str = ""  # as it was typed, less the tags

    @property
    def has_meaning(self) -> bool:
        """A letter or two, or a function word, is near to anything."""
        return len(self.wording.encode()) > 2 and self.literal not in _FUNCTION_WORDS

    def reach(self, term: str) -> Reach:
        if not (term.isascii() and term.isalpha()) or len(term) == 1:
            return Reach.ANYWHERE
        if term in _FUNCTION_WORDS:
            return Reach.WHOLE_WORD
        is_short = len(term) <= _SHORT_TERM and term != self.literal
        return Reach.WORD_START if is_short else Reach.ANYWHERE

    @property
    def needles(self) -> list[str]:
        return sorted({self.literal, *self.terms} - {""}, key=lambda term: (-len(term), term))


def checked_query(text: str) -> str:
    if len(text) > MAX_QUERY_CHARS:
        raise invalid("error.too_long", name="query", size=len(text), limit=MAX_QUERY_CHARS)
    return text.encode(errors="replace").decode()


def parse_query(text: str, tag_pattern: Callable[[str], str | None]) -> Query:
    """`tag_pattern` gives the filter for a `#word`, or None where it is only text, as in `#123`."""
    typed, tags = [], []
    for word in checked_query(text).split():
        name = fold(word)
        if name.startswith("#") and len(name) > 1 and (pattern := tag_pattern(name[1:])):
            tags.append(pattern)
        else:
            typed.append(word)
    query = Query(tags=tuple(tags), wording=" ".join(typed))
    words = fold(query.wording).split()
    phrase = " ".join(words)
    pieces = list(_pieces(phrase))
    terms = _telling(pieces) or pieces
    if len(words) == 1:
        return query._replace(terms=_distinct(terms), literal=phrase)
    return query._replace(terms=_distinct(map(_stem_prefix, terms or words)), phrase=phrase)


def message_terms(message: str) -> tuple[str, ...]:
    """Unlike a query, a message may have none."""
    return _distinct(map(_stem_prefix, _telling(_pieces(fold(message)))))


def _telling(pieces: Iterable[str]) -> list[str]:
    """A lone letter is in nearly every note, and says nothing beside other terms."""
    return [p for p in pieces if p not in _FUNCTION_WORDS and (len(p) > 1 or not "a" <= p <= "z")]


def _distinct(terms: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(terms))[:MAX_TERMS]


def _pieces(text: str) -> Iterator[str]:
    for run, word in re.findall(_RUN, _VERSION_DIGIT.sub(" ", text)):
        if run:
            yield from (run[at : at + 2] for at in range(len(run) - 1))
        yield run or word
    yield from _COMPOUND.findall(text)


def _stem_prefix(word: str) -> str:
    """Matching is by substring, so `libraries` must become `librar`, not `librari`."""
    if len(word) < 4 or not (word.isascii() and word.isalpha()):
        return word
    prefix = stem(word)
    if word.endswith(("ies", "ied")):
        prefix = prefix.removesuffix("i")
    while not word.startswith(prefix):
        prefix = prefix[:-1]
    return prefix if len(prefix) >= 3 and prefix not in _FUNCTION_WORDS else word
