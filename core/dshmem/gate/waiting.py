"""An agent's wait for a decision, which lasts only while somebody is there to give one."""

import os
import time
from collections.abc import Callable

from dshmem.domain import times
from dshmem.gate.gate import Gate, decided
from dshmem.gate.requests import Outcome
from dshmem.store.files.lock import attentive, mark_away

_POLL_SECONDS = 0.004
_PRESENCE_SECONDS = 0.2


def wait_for_decision(
    gate: Gate,
    request_id: str,
    prompt_open: Callable[[], bool] = lambda: False,
    cancelled: Callable[[], bool] = lambda: False,
) -> Outcome:
    """`prompt_open` tells whether the harness's own prompt is asking the person too."""
    store = gate.store
    seconds = store.contents.settings()["approvalWaitSeconds"]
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
            _announce(gate, request_id, times.now() + seconds * 1000)
        time.sleep(_POLL_SECONDS)
    if announced and os.path.exists(file):
        _announce(gate, request_id, 0)
    if request := gate.requests.get(request_id):
        return Outcome("queued", request=request)
    rows = store.audit.marked(f"request:{request_id}")
    return decided(rows[-1]) if rows else Outcome("rejected")


def _announce(gate: Gate, request_id: str, until: int) -> None:
    """Let the card say whether the agent is waiting."""
    with gate.store.locked():
        if request := gate.requests.get(request_id):
            gate.requests.put(request._replace(waiting_until=until))
