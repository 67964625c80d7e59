"""Word scores for plain documents, worked out the slow and obvious way."""

import re
from functools import cache
from math import log

import numpy as np

from dshmem.search.meaning.fusion import WordScores
from dshmem.search.terms import MAX_QUERY_CHARS, parse_query
from dshmem.store.text import fold

FUNCTION_WORDS = set(
    re.findall(
        r"\w+",
        """a an the we us our you your i me my he she it its they them their his her him to in on at
        of by for from with as and or but if so not no be am is are was were been this that these
        those there here can will may up out about into than then too all any some just also""",
    )
)


class WordIndex:
    def __init__(self, documents):
        self._fields = [
            (fold(d.title), fold(" ".join([*d.tags, d.hints])), fold(d.text)) for d in documents
        ]
        self._points = cache(self._count)

    def _count(self, term):
        at_word_start = len(term) <= 4 and term.isascii() and term.isalpha()
        pattern = re.compile("(?<![a-z])" * at_word_start + re.escape(term))
        counts = [
            [len(pattern.findall(field)) if term in field else 0 for field in fields]
            for fields in self._fields
        ]
        return np.array(
            [3 * bool(title) + 3 * bool(tags) + min(50, body) for title, tags, body in counts]
        )

    def scores(self, text):
        scores, rarity = np.zeros(len(self._fields), np.float32), 0
        for term in parse_query(text[:MAX_QUERY_CHARS], lambda word: None).terms:
            if term not in FUNCTION_WORDS:
                points = self._points(term)
                holders = np.count_nonzero(points)
                idf = log(1 + (len(points) - holders + 0.5) / (holders + 0.5))
                scores += idf * 2.2 * points / (points + 1.2)
                rarity += idf
        return WordScores(scores, rarity)
