"""English stems, for search and for likeness."""

import threading
from functools import lru_cache

_stemmers = threading.local()


@lru_cache(8192)
def stem(word: str) -> str:
    if not hasattr(_stemmers, "english"):
        import Stemmer

        _stemmers.english = Stemmer.Stemmer("english")
    stemmed: str = _stemmers.english.stemWord(word)
    return stemmed
