"""Stops a real process before any one of its file and ledger operations."""

import errno
import os
import signal
import sys
from contextlib import suppress
from itertools import count

from dshmem import DshmemError

OPERATIONS = {os.replace, os.unlink, os.fsync, os.mkdir, os.rmdir}
METHODS = {"Connection.commit", "Connection.executemany", "BufferedWriter.write"}
# Root is not stopped by a file's mode unless it gives that up.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override,-fowner"] if os.geteuid() == 0 else []


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def fill_the_disk():
    raise OSError(errno.ENOSPC, "No space left on device")


def interrupt(work, step, fault, prepare=lambda: None):
    """Runs `work(prepare())` in a child. False once it gets through untouched."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, 1, -signal.SIGKILL)
        return status != 0
    steps, status = count(), 2

    def before_each(_frame, event, function):
        counted = event == "c_call" and (function in OPERATIONS or function.__qualname__ in METHODS)
        if counted and next(steps) == step:
            fault()

    try:
        prepared = prepare()
        sys.setprofile(before_each)
        with suppress(DshmemError):
            work(prepared)
        sys.setprofile(None)
        status = int(next(steps) > step)
    finally:
        os._exit(status)
