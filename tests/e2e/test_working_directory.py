"""A session that moves to another folder, inside the real dsh."""

import json

import pytest

from tests.support.helpers import Agent, git
from tests.support.scripted_dsh import Call


def cd(folder):
    return Call("working_directory", {"cd": str(folder)})


@pytest.fixture
def other(project, tmp_path):
    folder = tmp_path / "另一个"
    folder.mkdir()
    git(project, "init")
    git(folder, "init")
    return folder


def test_saves_the_block_and_the_command_follow(start_dsh, memory, auto, other):
    auto.add("Old project's fact")
    there = Agent(memory, workspace=other)
    there.add("New project's fact")
    dsh = start_dsh(stand_in={})
    turn = dsh.turn(
        cd(other),
        Call("memory", {"action": "add", "text": "By the tool"}),
        Call("stand_in", {"do": "command", "line": "/memory add By the command"}),
    )
    assert there.texts == ["New project's fact", "By the tool", "By the command"]
    assert auto.texts == ["Old project's fact"]
    assert "New project's fact" not in turn.requests[0]["system"]
    assert "New project's fact" in json.dumps(turn.requests[1])
    dsh.harness.close()

    again = start_dsh()
    again.harness.resume_session(turn.session_id)
    again.turn(Call("memory", {"action": "add", "text": "Resumed"}), session_id=turn.session_id)
    assert there.texts[-1] == "Resumed"


def test_what_was_said_belongs_to_the_folder_it_was_said_in(start_dsh, other):
    dsh = start_dsh()
    past = dsh.turn(cd(other), prompt="lapsang before the move")
    dsh.turn(prompt="lapsang after the move", session_id=past.session_id)
    recall = Call("memory_recall", {"query": "lapsang"})
    here, _, there = dsh.turn(recall, cd(other), recall).results
    assert ("before the move" in here, "after the move" in here) == (True, False)
    assert ("before the move" in there, "after the move" in there) == (False, True)


@pytest.mark.parametrize(("bridge", "refusal"), [("up", "memory_core"), ("down", "not running")])
def test_the_guard_follows(start_dsh, installed, memory, project, bridge, refusal):
    if bridge == "down":
        patch = installed / "cordis.patch.yml"
        patch.write_text(patch.read_text().replace('"python": "', '"python": "/missing'))
    (project / "link").symlink_to(installed / "dshmem")
    before = (memory.root / "MEMORY.md").read_bytes()

    def write(path):
        return Call("write", {"file_path": path, "content": "x"})

    script = [
        (write("link/new.json"), True),
        (write("./" * 3000 + "link/new.json"), True),
        (cd(memory.root), False),
        (write("MEMORY.md"), True),
        (write("notes/new.md"), True),
        (Call("grep", {"pattern": "Core"}), True),
        (Call("bash", {"description": "append", "command": "echo x >> MEMORY.md"}), True),
        (cd(installed), False),
        (write("dshmem/queue/new.json"), True),
        (Call("read", {"file_path": "dshmem/plugin.mjs"}), True),
        (write("memory-of-mine.md"), False),
    ]
    dsh = start_dsh(DSH_PERMISSION_MODE="danger-full-access")
    results = dsh.turn(*(call for call, _ in script)).results
    assert [refusal in result for result in results] == [refused for _, refused in script]
    assert (memory.root / "MEMORY.md").read_bytes() == before
    assert not list(installed.rglob("new.*"))
    assert (installed / "memory-of-mine.md").exists()
