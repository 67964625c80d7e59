"""Search by meaning. `model` and `documents` are light; the rest imports numpy."""
