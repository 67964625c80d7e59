"""Lasting memory for DeepSeek Harness agents, with a person in charge of it."""

from typing import TYPE_CHECKING

from dshmem.errors import DshmemError

if TYPE_CHECKING:
    from dshmem.memory import Memory

__version__ = "0.2.0"
__all__ = ["DshmemError", "Memory"]


def __getattr__(name: str) -> "type[Memory]":
    """Importing the library takes a while, and a program's start has things to do before that."""
    if name != "Memory":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from dshmem.memory import Memory

    return Memory
