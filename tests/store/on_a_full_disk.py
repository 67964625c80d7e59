"""On a real file system with no room left: reading works, and every message is true.

test_full_disk.py runs these in a mount namespace of their own.
"""

import json
import os
import shutil
import subprocess
from contextlib import suppress

import pytest

from dshmem import DshmemError, Memory
from tests.support.helpers import Agent, dshmem, dshmem_json, files_holding, write_note

BLOCK = 4096


@pytest.fixture
def drive(tmp_path):
    folder = tmp_path / "drive"
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "none", folder], check=True)
    return folder


@pytest.fixture
def home(drive, monkeypatch):
    monkeypatch.setenv("DSH_HOME", str(drive / "dsh"))
    return drive / "dsh"


def fill(drive, spare_blocks=0):
    ballast = drive / "ballast"
    with suppress(OSError), ballast.open("ab", buffering=0) as stream:
        while True:
            stream.write(bytes(1 << 20))
    os.truncate(ballast, ballast.stat().st_size - spare_blocks * BLOCK)
    return ballast.unlink


@pytest.mark.parametrize("also_open", [False, True])
def test_reading_works_and_a_write_names_the_cause(drive, home, also_open):
    dshmem("add", "Uses helix")
    request = dshmem_json("call", "memory", '{"action": "add", "text": "Waiting"}')["requestId"]
    with Memory(home) as other:
        if not also_open:
            other.close()
        write_note(home / "memory", "n", "Dropped in", "Run hugo.")
        make_room = fill(drive)
        assert dshmem_json("search", "hugo")["total"] == 1
        assert "Uses helix" in dshmem("prompt")
        assert "notes/n.md" in json.loads(dshmem("export"))["files"]
        assert "Uses helix" in dshmem("call", "memory", '{"action": "query"}', "--session", "s")
        for command in (["add", "More"], ["approve", request]):
            said = dshmem(*command, ok=False)
            assert "is full (No space left on device). Nothing was changed" in said
        make_room()
    dshmem("approve", request)
    assert sorted(row["action"] for row in dshmem_json("audit")) == ["add", "add", "external"]


def test_a_running_process_gives_sessions_their_memory_and_recovers(drive, auto, memory):
    auto.add("Uses helix")
    make_room = fill(drive)
    assert "Uses helix" in Agent(memory, "new").step().block
    make_room()
    auto.add("Uses fish")
    assert dshmem_json("audit")[0]["text"] == "Uses fish"


def test_forget_says_what_happened_however_little_room_is_left(drive, home, tmp_path):
    dshmem("add", "Zebra crossing")
    dshmem("add", "Uses helix")
    base, outcomes = shutil.copytree(home, tmp_path / "base"), set()
    for spare in range(0, 120, 3):
        shutil.rmtree(home)
        shutil.copytree(base, home)
        make_room, said = fill(drive, spare), "done"
        with Memory(home) as memory:
            try:
                memory.as_person().forget(memory.plan_forget(memory.entries()[0].id))
            except DshmemError as error:
                said = error.key
                assert "No space left on device" in str(error)
        with Memory(home) as memory:
            assert len(memory.entries()) == (2 if said == "store.disk_full" else 1), (spare, said)
        make_room()
        with Memory(home) as memory:
            assert len(memory.entries()) == (2 if said == "store.disk_full" else 1)
        assert bool(files_holding(home, "Zebra")) == (said == "store.disk_full")
        outcomes.add(said)
    assert outcomes == {"store.disk_full", "store.erased_in_part", "done"}


def test_a_home_of_0_1_0_reads_whole_until_there_is_room_to_migrate(drive, old_home):
    for spare in range(0, 100, 10):
        make_room = fill(drive, spare)
        with Memory(old_home) as memory:
            assert len(memory.pending()) == 14
            assert len(memory.audit()) > 20
            assert memory.search("hugo").total == 1
        make_room()
    assert len(dshmem_json("pending")) == 14
    assert [file.name for file in (old_home / "memory/.dshmem").iterdir()] == ["lock"]
