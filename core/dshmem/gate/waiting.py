"""An agent's wait for a decision, which lasts only while somebody is there to give one."""

import os
import time
from collections.abc import Callable

from msgspec.structs import replace

from dshmem.domain import times
from dshmem.domain.outcome import Outcome, Status
from dshmem.store import marks
from dshmem.store.files.lock import attentive, mark_away
from dshmem.store.store import Store

_POLL_SECONDS = 0.004
_PRESENCE_SECONDS = 0.2


def wait_for_decision(
    store: Store,
    request_id: str,
    prompt_open: Callable[[], bool] = lambda: False,
    cancelled: Callable[[], bool] = lambda: False,
) -> Outcome:
    """`prompt_open` tells whether the harness's own prompt is asking the person too."""
    seconds = store.contents.settings().approval_wait_seconds
    deadline = time.monotonic() + seconds
    file = store.queue.file(request_id)
    watched, next_look, announced = False, 0.0, False
    while seconds and os.path.exists(file) and not cancelled():
        now = time.monotonic()
        if now >= deadline:
            mark_away(store.presence)
            break
        if now >= next_look:
            watched, next_look = bool(attentive(store.presence)), now + _PRESENCE_SECONDS
        if not (watched or prompt_open()):
            break
        if not announced:
            announced = True
            _announce(store, request_id, times.now() + seconds * 1000)
        time.sleep(_POLL_SECONDS)
    if announced and os.path.exists(file):
        _announce(store, request_id, 0)
    if request := store.queue.get(request_id):
        return Outcome(Status.QUEUED, request=request)
    rows = store.audit.marked(marks.of_request(request_id))
    return Outcome.logged(rows[-1]) if rows else Outcome(Status.REJECTED)


def _announce(store: Store, request_id: str, until: int) -> None:
    """Let the card say whether the agent is waiting."""
    with store.locked():
        if request := store.queue.get(request_id):
            store.queue.put(replace(request, waiting_until=until))
