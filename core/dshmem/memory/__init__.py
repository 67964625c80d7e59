"""The one door that every front end uses."""

from importlib import import_module
from typing import TYPE_CHECKING

from dshmem.domain.kinds import HitKind
from dshmem.memory.door import Memory
from dshmem.memory.person import Person
from dshmem.search.meaning.model import MODEL_MEGABYTES, ModelState
from dshmem.store.files.drafts import OpenDraft

if TYPE_CHECKING:
    from dshmem.memory.agent import Agent
    from dshmem.search.hit_line import hit_line
    from dshmem.search.results import Hit, Results

__all__ = [
    "MODEL_MEGABYTES",
    "Agent",
    "Hit",
    "HitKind",
    "Memory",
    "ModelState",
    "OpenDraft",
    "Person",
    "Results",
    "hit_line",
]

# Many commands need neither search nor a model's tools, which are a fifth of the library.
_IMPORTED_ON_USE = {
    "Agent": "dshmem.memory.agent",
    "Hit": "dshmem.search.results",
    "Results": "dshmem.search.results",
    "hit_line": "dshmem.search.hit_line",
}


def __getattr__(name: str) -> object:
    if name not in _IMPORTED_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_IMPORTED_ON_USE[name]), name)
