"""Takes out of a query what any message might say, leaving what is particular to it.

To this model all short texts are alike, and so are all texts in one language. `ordinary.txt` is a
model-written sample of messages that need no memory. It is a yardstick that a store of five notes
has as well as one of ten thousand. Its vectors are made and kept like a document's.
"""

from functools import cache
from importlib.resources import files

import numpy as np

from dshmem.search.meaning.arrays import Floats, dot_rows
from dshmem.search.meaning.documents import Document
from dshmem.search.meaning.passages import Passage, Span

_RIDGE = 0.02  # the smaller, the more is taken out


@cache
def sample() -> Document:
    text = (files(__package__) / "ordinary.txt").read_text(encoding="utf-8")
    return Document("", "\0ordinary messages", text)


def sample_passages() -> list[Passage]:
    return [Passage(Span(0, 0), line) for line in sample().text.splitlines()]


class Ordinary:
    def __init__(self, vectors: Floats) -> None:
        self._vectors = vectors
        count = len(vectors)
        products = np.einsum("ik,jk->ij", vectors, vectors) + _RIDGE * count * np.eye(count)
        self._inverse = np.linalg.inv(products).astype(np.float32)

    def particular(self, vector: Floats) -> Floats:
        """What a ridge regression on the sample leaves unexplained."""
        shares = dot_rows(self._inverse, dot_rows(self._vectors, vector))
        return vector - dot_rows(self._vectors.T, shares)

    def nearest(self, vector: Floats) -> float:
        return float(dot_rows(self._vectors, vector).max())
