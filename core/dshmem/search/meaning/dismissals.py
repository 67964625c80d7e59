"""How like a message is to those for which the person called a note "not relevant"."""

import re
from collections.abc import Sequence

import numpy as np

from dshmem.search.meaning.arrays import dot_rows
from dshmem.search.meaning.index import MeaningIndex
from dshmem.search.meaning.passages import query_parts

_LATEST = 8  # each costs a query's time
_UNRELATED_COSINE, _REWORDED_COSINE = 0.66, 0.82
_UNRELATED_OVERLAP, _REWORDED_OVERLAP = 0.2, 0.6
_TERM = re.compile(r"[a-z0-9]{3,}|(?=([^\W\x00-\x7f]{2}))")  # a word, or any two other letters


def likeness(message: str, dismissed: Sequence[str], index: MeaningIndex | None) -> float | None:
    """From 0 for unrelated to 1 for a rewording; None if there are none. `dismissed` is oldest
    first. Words decide alone while the model is absent or not loaded."""
    if not dismissed:
        return None
    own = query_parts(message)
    overlap = max(_overlap(own, query_parts(other)) for other in dismissed)
    alike = np.interp(overlap, [_UNRELATED_OVERLAP, _REWORDED_OVERLAP], [0, 1])
    others = [part for other in dismissed[-_LATEST:] for part in query_parts(other)]
    if index and own and others and (vectors := index.embed([*own, *others])) is not None:
        cosine = max(dot_rows(vectors[len(own) :], part).max() for part in vectors[: len(own)])
        alike = max(alike, np.interp(cosine, [_UNRELATED_COSINE, _REWORDED_COSINE], [0, 1]))
    return float(alike)


def _overlap(one: Sequence[str], other: Sequence[str]) -> float:
    if one == other:
        return 1
    first, second = (
        {match[0] or match[1] for match in _TERM.finditer(" ".join(parts).casefold())}
        for parts in (one, other)
    )
    return 2 * len(first & second) / max(1, len(first) + len(second))
