"""The `dshmem` command: a thin skin over Memory."""

import gc
import io
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Modules make no garbage, so the collector is kept from them, now and when the process ends.
    gc.disable()
    try:
        from dshmem.cli.base import root
    except KeyboardInterrupt:  # from here on, click sees to it
        sys.exit(1)

    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()
    try:
        root(prog_name="dshmem")
    finally:
        gc.freeze()
