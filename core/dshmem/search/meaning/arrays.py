"""The array types of this package, and the two sums that all of it needs."""

import numpy as np
from numpy.typing import NDArray

from dshmem.search.meaning.model import DIMENSIONS

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Places = NDArray[np.intp]
Records = NDArray[np.void]

# What the model says of a text. `surprise` is the tokenizer's, in nats a byte: about 2 for plain
# language, and 5 or more for random keys.
EMBEDDING = np.dtype([("vector", "<f4", DIMENSIONS), ("surprise", "<f4")])


def dot_rows(rows: Floats, vector: Floats) -> Floats:
    """Unlike `@`, this stays on one thread, so it never waits for a busy core."""
    products: Floats = np.vecdot(rows, vector)
    return products


def unit_length(rows: Floats) -> Floats:
    """Scales the rows in place. A row of zeros stays one."""
    rows /= np.maximum(np.sqrt(dot_rows(rows, rows)), 1e-9)[..., np.newaxis]
    return rows
