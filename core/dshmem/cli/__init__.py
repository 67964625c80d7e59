"""The `dshmem` command: a thin skin over Memory."""

import gc
import io
import sys


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Modules make no garbage, so the collector is kept from them, now and when the process ends.
    gc.disable()
    from dshmem.cli.commands import root

    gc.freeze()
    gc.enable()
    root(prog_name="dshmem")
