"""Recall inside the real dsh, with the real embedding model."""

import json
import signal

import pytest

from tests.support.helpers import configure, dshmem, dshmem_json, until, write_note
from tests.support.processes import bridges
from tests.support.scripted_dsh import Call

MESSAGE = "把 3.1 版本部署到生产环境"
RUNBOOK = "Tag main, wait for CI, then promote the canary. Keep {{ .Values.tag }} as it is."


def reminders(turn):
    messages = (
        json.dumps(message, ensure_ascii=False) for message in turn.requests[-1]["messages"]
    )
    return [text for text in messages if "dated records" in text]


@pytest.fixture
def runbook(root, with_model):
    write_note(root, "release", "Shipping a release to production", RUNBOOK)
    write_note(root, "money", "Order totals", "They are integer cents, as floats drifted.")
    write_note(root, "flaky", "Flaky refund test", "Two workers shared a sequence.")
    dshmem("index")


def test_a_chinese_message_brings_back_an_english_note_once(start_dsh, dsh_bin, memory, runbook):
    dsh = start_dsh(dsh_bin=dsh_bin)
    # Words decide while the model loads, which on a busy machine can outlast a turn's patience.
    until(lambda: reminders(dsh.turn(prompt=MESSAGE)), seconds=120)
    first = dsh.turn(prompt="你好")
    assert not reminders(first)
    second = dsh.turn(Call("memory_list", {}), prompt=MESSAGE, session_id=first.session_id)
    (reminder,) = reminders(second)
    assert RUNBOOK in reminder
    assert "integer cents" not in reminder
    assert second.system == first.system
    sent = first.requests[-1]["messages"]
    assert second.requests[0]["messages"][: len(sent) - 1] == sent[:-1]
    assert reminders(dsh.turn(prompt=MESSAGE, session_id=first.session_id)) == [reminder]
    assert memory.occasion(memory.audit()[0]).said == MESSAGE


def test_a_session_with_a_recall_resumes(start_dsh, auto):
    for number in range(30):
        auto.note(f"Filler {number}", f"Something else, number {number}.")
    auto.note("Stuck canary rollout", "When a kubectl rollout is stuck on canary, scale it down.")
    message = "kubectl rollout is stuck on canary"
    dsh = start_dsh()
    first = dsh.turn(prompt=message)
    dsh.harness.close()
    again = start_dsh()
    again.harness.resume_session(first.session_id)
    resumed = again.turn(prompt=message, session_id=first.session_id)
    assert len(reminders(first)) == len(reminders(resumed)) == 1
    assert resumed.system == first.system


def test_a_bridge_that_hangs_holds_no_turn_up(start_dsh, auto):
    auto.add("Uses pnpm")
    dsh = start_dsh()
    first = dsh.turn()
    (bridge,) = bridges()
    bridge.send_signal(signal.SIGSTOP)
    try:
        turn = dsh.turn(Call("glob", {"pattern": "*"}), session_id=first.session_id)
    finally:
        bridge.send_signal(signal.SIGCONT)
    assert (turn.system, len(turn.results)) == (first.system, 1)
    assert "unavailable" not in json.dumps(turn.requests[-1]["messages"])


def test_a_write_records_the_message_and_the_title_out_of_any_prompt(start_dsh, memory):
    configure(memory, "writePolicy: auto")
    saving = Call("memory", {"action": "add", "text": "Uses pnpm"})
    dsh = start_dsh()
    turn = dsh.turn(saving, prompt="We moved off yarn last week")
    story = dshmem("why", memory.entries()[0].id)
    assert "after you said: We moved off yarn last week" in story
    (session,) = dshmem_json("sessions")
    assert (session["id"], session["agent"], session["saved"]) == (turn.session_id, "dsh", 1)
    assert "yarn" in session["title"]
    assert "yarn" not in json.dumps(dsh.turn().requests)
