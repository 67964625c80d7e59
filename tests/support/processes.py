"""The processes that a test has started, directly or not."""

from contextlib import suppress

import psutil


def descendants(word, parent=None):
    """The living ones whose command holds that word."""
    found = []
    for child in psutil.Process(parent).children(recursive=True):
        with suppress(psutil.NoSuchProcess):  # a zombie, or one that ended meanwhile
            if word in " ".join(child.cmdline()):
                found.append(child)
    return found


def bridges():
    return descendants("dshmem.hosts.dsh.bridge")
