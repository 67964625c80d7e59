"""The `dshmem` group, with every command: importing a module adds its own."""

from dshmem.cli import (
    deciding,
    editing,
    exchanging,
    explaining,
    hooking,
    indexing,
    reading,
    setup,
    syncing,
    tidying,
)
from dshmem.cli.base import root

__all__ = [
    "deciding",
    "editing",
    "exchanging",
    "explaining",
    "hooking",
    "indexing",
    "reading",
    "root",
    "setup",
    "syncing",
    "tidying",
]
