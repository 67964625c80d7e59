"""What `memory_recall` may bring back from the real dsh's logs."""

from tests.support.helpers import BIN, configure, until
from tests.support.scripted_dsh import Call

RECALL = Call("memory_recall", {"query": "lapsang"})


def test_nothing_that_was_injected_comes_back(start_dsh, memory, person, auto, project, dsh_bin):
    (project / "AGENTS.md").write_text("lapsang from the instructions")
    (project / "tea.txt").write_text("lapsang from a file")
    dsh = start_dsh(stand_in={}, dsh_bin=dsh_bin, DSH_PERMISSION_MODE="danger-full-access")
    dsh.reply = "lapsang from the model"
    past = dsh.turn(
        Call("memory", {"action": "query"}, before=lambda: auto.add("lapsang from memory")),
        Call("stand_in", {"do": "command", "line": "/memory list"}),
        Call("bash", {"description": "look", "command": f"{BIN}/dshmem prompt"}),
        Call("read", {"file_path": "tea.txt"}),
        prompt="lapsang from the person",
    )
    assert all("lapsang from memory" in result for result in past.results[:2])
    person.forget(memory.plan_forget(memory.entries()[0].id))
    configure(memory, "recall: {snippetCap: 20}")
    (result,) = dsh.turn(RECALL).results
    assert all(f"from {source}" in result for source in ("the person", "the model", "a file"))
    assert "from memory" not in result
    assert "from the instructions" not in result


def test_a_request_that_was_only_asked_about_does_not_come_back(start_dsh):
    dsh = start_dsh()
    past = dsh.turn(Call("memory_write", {"title": "Tea", "content": "lapsang unapproved"}))
    assert any("lapsang" in event["data"].get("reason", "") for event in past.events)
    assert past.session_id not in dsh.turn(RECALL).results[0]


def test_a_compaction_summary_does_not_come_back(start_dsh, memory):
    dsh = start_dsh()
    dsh.input_tokens = 990_000
    dsh.summary = "lapsang quoted from memory"
    past = dsh.turn()
    for words in ("one " * 100_000, "two " * 100_000, "three"):
        dsh.turn(prompt=words, session_id=past.session_id)
    assert "lapsang" in until(memory.pending)[0].summary
    dsh.input_tokens = 10
    assert past.session_id not in dsh.turn(RECALL).results[0]
