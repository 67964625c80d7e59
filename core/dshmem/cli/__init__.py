"""The `dshmem` command: a thin skin over Memory."""

import gc
import io
import sys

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
    "main",
    "reading",
    "root",
    "setup",
    "syncing",
    "tidying",
]


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    gc.freeze()  # spares the collector a walk over every module when the process ends
    root(prog_name="dshmem")
