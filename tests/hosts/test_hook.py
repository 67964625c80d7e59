"""`dshmem hook`, as a real process that is sent each client's events."""

import json
import subprocess

import pytest

from dshmem.domain import times
from dshmem.domain.room import utf8_bytes, utf16_units
from dshmem.system.projects import locate
from tests.support.helpers import BIN, configure, dshmem, files_holding, write_note
from tests.support.hooks import Hooks

QUESTION = "What is on the staging deploy checklist?"


@pytest.fixture
def checklist(root):
    write_note(root, "deploy", "Staging deploy checklist", "Run zanzibar first.")


def test_the_block_comes_once_and_then_each_change_once(auto, memory):
    auto.add("Uses npm")
    hooks = Hooks("claude-code", "c1")
    assert hooks.start() == memory.prompt(locate()).text
    assert hooks.message("Hello") == ""
    auto.replace("npm", "Uses yarn")
    update = hooks.message("Hello")
    assert "No longer in user/workspace: Uses npm" in update
    assert "Now in user/workspace: Uses yarn" in update
    assert "When to save" not in update
    assert hooks.start("resume") == ""
    auto.replace("yarn", "Uses npm")  # no net change, but the conversation says yarn
    assert "Now in user/workspace: Uses npm" in hooks.message("Hello")


def test_a_note_is_recalled_once_until_a_compaction(checklist, memory):
    hooks = Hooks("codex", "c1")
    first = hooks.message(QUESTION)  # the hooks were trusted after the session began
    assert "When to save" in first
    assert "zanzibar" in first
    assert hooks.message(QUESTION) == ""
    assert "When to save" in hooks.start("compact")
    assert "zanzibar" in hooks.message(QUESTION)
    assert "codex · 2 recalled" in dshmem("sessions")


def test_geminis_compaction_is_seen_in_its_transcript(auto, tmp_path):
    auto.add("Uses npm")
    hooks, transcript = Hooks("gemini", "g1"), tmp_path / "chat.jsonl"
    hooks.start()

    def after(part):
        with transcript.open("a") as file:
            row = {"timestamp": times.iso(times.now()), "type": "user", "content": [part]}
            file.write(json.dumps(row) + "\n")
        return hooks.message("Hello", transcript_path=str(transcript))

    assert after({"functionResponse": {"output": "a file that says <state_snapshot>"}}) == ""
    assert "Uses npm" in after({"text": "<state_snapshot>Earlier work.</state_snapshot>"})
    assert after({"text": "Hello"}) == ""


@pytest.mark.parametrize(("client", "size"), [("claude-code", utf16_units), ("codex", utf8_bytes)])
def test_a_full_store_fits_the_cap_and_says_what_is_left_out(auto, checklist, memory, client, size):
    counts = {"user": 19, "agent": 39}
    entries = [
        {"track": track, "scope": scope, "text": f"{track}/{scope} {n:02} ".ljust(99, "字") + "。"}
        for track, count in counts.items()
        for scope in ("workspace", "user-global")
        for n in range(count)
    ]
    memory.seed(entries)
    text = Hooks(client, "c1").message(QUESTION)
    assert 9000 < size(text) <= 10_000
    assert "When to save" in text
    assert "zanzibar" in text
    assert "memory_read" in (notice := text.partition("Left out")[2])
    for track, count in counts.items():
        for layer in (f"{track}/workspace", f"{track}/user-global"):
            lines = [line for line in text.split("\n") if line.startswith(f"- {layer} ")]
            assert all(line.endswith("。") for line in lines)
            assert len(lines) == count or f"{layer} ({count - len(lines)})" in notice
    assert text.count("- user/workspace ") == counts["user"]


def test_a_session_gets_only_its_own_project_and_nothing_unapproved(
    memory, person, agent, tmp_path
):
    person.approve(agent.add("Of this project").request.id)
    agent.add("Still waiting", scope="user-global")
    text = Hooks("codex", "c1", tmp_path / "user").start()
    assert "When to save" in text
    assert "Of this project" not in text
    assert "Still waiting" not in text


def test_a_subagent_does_not_use_up_its_parents_news(auto):
    hooks = Hooks("codex", "c1")
    hooks.start()
    auto.add("Uses npm")
    assert hooks.message("Look into it", agent_id="a1") == ""
    assert "Uses npm" in hooks.message("Hello")


def test_what_is_forgotten_is_erased_and_the_block_replaced(auto, memory, person, home):
    hooks = Hooks("claude-code", "c1")
    hooks.start()
    entry = auto.add("Lives in Quixotia").data["id"]
    assert "Quixotia" in hooks.message("Hello")
    person.forget(memory.plan_forget(entry))
    assert hooks.message("Hello").startswith("This replaces")
    assert files_holding(home, "Quixotia") == []


def test_memory_that_is_turned_off_adds_nothing(memory, checklist):
    configure(memory, "enabled: false")
    assert Hooks("codex").message(QUESTION) == ""


@pytest.mark.parametrize("data", [b"", b"\xff\xfe", b"[]", b'{"hook_event_name": 7}'])
def test_a_bad_event_does_not_fail_the_turn(data):
    ran = subprocess.run(
        [BIN / "dshmem", "hook", "codex"], input=data, capture_output=True, check=False
    )
    assert (ran.returncode, ran.stdout) == (0, b"")
    assert b"INVALID_INPUT" in ran.stderr


def test_a_home_that_is_a_file_does_not_fail_the_turn(tmp_path):
    (file := tmp_path / "file").touch()
    event = b'{"hook_event_name": "SessionStart", "session_id": "s1", "cwd": "."}'
    command = [BIN / "dshmem", "--home", file, "hook", "codex"]
    ran = subprocess.run(command, input=event, capture_output=True, check=True)
    assert b"dshmem doctor" in ran.stdout


def test_half_a_character_in_a_message_is_no_obstacle(checklist):
    assert "zanzibar" in Hooks("codex").message(f"{QUESTION} \ud83d")


def test_a_store_that_cannot_open_is_told_of_and_fails_no_turn(home):
    home.mkdir()
    (home / "memory").write_text("a file, where the folder should be")
    hooks = Hooks("claude-code")
    assert "dshmem doctor" in hooks.start()
    assert hooks.message("Hello") == ""
