"""The one door that every front end uses."""

from dshmem.memory.agent import Agent
from dshmem.memory.door import Memory
from dshmem.memory.person import Person
from dshmem.search.archive import Hit, Results
from dshmem.store.files.drafts import OpenDraft

__all__ = ["Agent", "Hit", "Memory", "OpenDraft", "Person", "Results"]
