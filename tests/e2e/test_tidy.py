"""`/memory tidy` in the real harness."""

import json

from tests.e2e.test_harness import command
from tests.support.helpers import configure, until
from tests.support.scripted_dsh import Call


def test_the_findings_become_the_agents_next_turn(start_dsh, dsh_bin, memory, auto):
    auto.add("Logs are kept for 30 days")
    auto.add("Logs are kept for 90 days")
    configure(memory, "writePolicy: ask")
    fix = Call(
        "memory",
        {"action": "remove", "match": "30 days"},
        only_if=lambda request: "asked you to tidy" in json.dumps(request),
    )
    turn = start_dsh(stand_in={}, dsh_bin=dsh_bin).turn(command("/memory tidy"), fix)
    (request,) = until(memory.pending)
    assert (request.intent.action, request.actor.session) == ("remove", turn.session_id)
    assert len(auto.texts) == 2
    assert "Findings handed to the agent: 1." in turn.results[0]
    assert "1. overlap" in json.dumps(turn.requests[-1])
