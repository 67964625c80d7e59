"""Gemini CLI has no event for a compaction that took place, so its transcript has to tell.

`PreCompress` is no help: it comes before every request, whether or not anything is compressed.
"""

import json
import mmap
from contextlib import suppress

from dshmem.domain import times

_SUMMARY = b"<state_snapshot>"


def last_compaction(transcript: str | None) -> int | None:
    """The time of the last message that is a summary of the ones before it."""
    with (
        suppress(OSError, ValueError),
        open(transcript or "", "rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        end = len(data)
        while (at := data.rfind(_SUMMARY, 0, end)) >= 0:
            end = data.rfind(b"\n", 0, at) + 1
            data.seek(end)
            match json.loads(data.readline()):
                case {"type": "user", "timestamp": str(moment), "content": [{"text": str()}]}:
                    return times.parse(moment)
    return None
