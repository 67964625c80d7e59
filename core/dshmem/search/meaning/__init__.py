"""Search by meaning. `service`, `model` and `documents` are light; most of the rest needs numpy."""
