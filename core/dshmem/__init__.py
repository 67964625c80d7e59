"""Lasting memory for DeepSeek Harness agents, with a person in charge of it."""

from dshmem.errors import DshmemError
from dshmem.memory import Memory

__version__ = "0.2.0"
__all__ = ["DshmemError", "Memory"]
