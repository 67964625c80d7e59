"""The one door that every front end uses."""

from dshmem.memory.agent import Agent
from dshmem.memory.door import Memory
from dshmem.memory.person import Person
from dshmem.search.catalog import HitKind
from dshmem.search.hit_line import hit_line
from dshmem.search.meaning.model import MODEL_MEGABYTES, ModelState
from dshmem.search.results import Hit, Results
from dshmem.store.files.drafts import OpenDraft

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
