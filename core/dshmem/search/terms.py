"""From what was typed to the substrings that are looked for."""

import re
import threading
from collections.abc import Callable, Iterator
from typing import NamedTuple

from dshmem.domain.limits import MAX_QUERY_CHARS
from dshmem.domain.text import fold
from dshmem.errors import invalid

MAX_TERMS = 128

_CJK = "\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f"
# The marks of Indic and South-East Asian scripts are parts of words, though `\w` leaves them out.
_RUN = rf"([{_CJK}]+)|((?:[^\W_{_CJK}]|[\u0900-\u0963\u0966-\u0eff])+)"
_COMPOUND = re.compile(r"[a-z0-9]+(?:[._/-][a-z0-9]+)+|[a-z]+(?:\+\+|#)")
# Notes state things, so the words that make a question are rare in them and would weigh heavily.
_ASKING = frozenset(
    [
        "what",
        "when",
        "where",
        "which",
        "who",
        "whom",
        "whose",
        "why",
        "how",
        "do",
        "does",
        "did",
        "is",
        "are",
        "was",
        "were",
        "has",
        "have",
        "had",
        "would",
        "could",
        "should",
        "什么",
        "怎么",
        "怎样",
        "如何",
        "哪里",
        "哪些",
        "哪个",
        "多少",
        "是谁",
        "为什",
        "为何",
        "是否",
    ]
)
_stemmers = threading.local()


class Query(NamedTuple):
    terms: tuple[str, ...] = ()
    phrase: str = ""  # a query of several words, whole
    literal: str = ""  # a query of one word, whole
    tags: tuple[str, ...] = ()

    @property
    def needles(self) -> list[str]:
        return sorted({self.literal, *self.terms} - {""}, key=lambda term: (-len(term), term))


def checked_query(text: str) -> str:
    if len(text) > MAX_QUERY_CHARS:
        raise invalid("error.too_long", name="query", size=len(text), limit=MAX_QUERY_CHARS)
    return text.encode(errors="replace").decode()


def parse_query(text: str, tag_pattern: Callable[[str], str | None]) -> Query:
    """`tag_pattern` gives the filter for a `#word`, or None where it is only text, as in `#123`."""
    words, tags = [], []
    for word in fold(checked_query(text)).split():
        if word.startswith("#") and len(word) > 1 and (pattern := tag_pattern(word[1:])):
            tags.append(pattern)
        else:
            words.append(word)
    if len(words) == 1:
        return Query(_terms(words[0], stem=False), literal=words[0], tags=tuple(tags))
    phrase = " ".join(words)
    return Query(_terms(phrase, stem=True) or tuple(dict.fromkeys(words)), phrase, tags=tuple(tags))


def _terms(text: str, *, stem: bool) -> tuple[str, ...]:
    pieces = list(_pieces(text))
    # A lone letter is in nearly every note, and says nothing beside other terms.
    telling = [p for p in pieces if p not in _ASKING and (len(p) > 1 or not "a" <= p <= "z")]
    terms = map(_stem_prefix, telling or pieces) if stem else telling or pieces
    return tuple(dict.fromkeys(terms))[:MAX_TERMS]


def _pieces(text: str) -> Iterator[str]:
    for run, word in re.findall(_RUN, text):
        if run:
            yield from (run[at : at + 2] for at in range(len(run) - 1))
        yield run or word
    yield from _COMPOUND.findall(text)


def _stem_prefix(word: str) -> str:
    """Matching is by substring, so `libraries` must become `librar`, not `librari`."""
    if len(word) < 4 or not (word.isascii() and word.isalpha()):
        return word
    if not hasattr(_stemmers, "english"):
        import Stemmer

        _stemmers.english = Stemmer.Stemmer("english")
    stem: str = _stemmers.english.stemWord(word)
    if word.endswith(("ies", "ied")):
        stem = stem.removesuffix("i")
    while not word.startswith(stem):
        stem = stem[:-1]
    return stem if len(stem) >= 3 else word
