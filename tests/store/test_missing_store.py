"""A store that has gone is an error, never an empty store or a deletion of everything."""

import os
import shutil

import pytest
from mcp import Client
from mcp.client.stdio import StdioServerParameters

from dshmem import Memory
from tests.support.helpers import BIN, dshmem, dshmem_json, fails, git, memory_files
from tests.support.scripted_dsh import Call, ScriptedDsh
from tests.support.terminal import Terminal


@pytest.fixture
def stocked(home):
    dshmem("add", "Uses helix")
    dshmem("add", "Run hugo.", "--title", "Deploy")
    dshmem("call", "memory", '{"action": "add", "text": "Waiting"}')
    return home / "memory"


def moved(root, away):
    root.rename(away)
    return lambda: away.rename(root)


def linked_to_an_unmounted_drive(root, away):
    drive = away.with_name("drive")
    root.rename(away)
    root.symlink_to(drive)
    return lambda: away.rename(drive)


def a_bare_mount_point(root, away):
    root.rename(away)
    root.mkdir()
    return lambda: away.rename(root)


def with_its_notes_on_an_unmounted_drive(root, away):
    return linked_to_an_unmounted_drive(root / "notes", away)


WAYS = [
    moved,
    linked_to_an_unmounted_drive,
    a_bare_mount_point,
    with_its_notes_on_an_unmounted_drive,
]


@pytest.mark.parametrize("take_away", WAYS)
def test_commands_say_so_and_nothing_is_made_or_logged(stocked, home, tmp_path, take_away):
    audit = dshmem_json("audit")
    with Memory(home) as running:
        bring_back = take_away(stocked, tmp_path / "away")
        for command in (["export"], ["prompt"], ["add", "x"]):
            said = dshmem(*command, ok=False)
            assert said.startswith("STORE_MISSING")
            assert str(stocked) in said
            assert "`dshmem init`" in said
        with fails("STORE_MISSING"):
            running.search("hugo")
        assert not (stocked / "notes").exists()
        bring_back()
        assert running.search("hugo").total == 1
    assert dshmem_json("audit") == audit


def test_a_dangling_link_is_no_first_use(home, tmp_path):
    home.mkdir()
    (home / "memory").symlink_to(tmp_path / "drive")
    assert dshmem("doctor", ok=False).count(f"a link to {tmp_path / 'drive'}") == 1
    assert not (tmp_path / "drive").exists()
    dshmem("init")
    dshmem("add", "Uses helix")


@pytest.mark.parametrize("take_away", WAYS)
@pytest.mark.parametrize("restore", [False, True])
def test_starting_afresh(stocked, home, tmp_path, take_away, restore):
    files = memory_files(stocked)
    with Memory(home) as running:
        audit = running.audit()
        assert "in place" in dshmem("init", ok=False)
        take_away(stocked, tmp_path / "away")
        dshmem("init", *["--restore"] * restore)
        assert (memory_files(stocked) == files) == restore
        assert len(running.notes()) == restore
        assert running.audit() == audit
        running.as_person().approve(running.pending()[0].id)


def test_an_agent_cannot_start_afresh(stocked):
    shutil.rmtree(stocked)
    assert "WRITE_DENIED" in dshmem("init", ok=False, env={**os.environ, "DSH_SHELL": "1"})


def test_a_page_linked_to_an_unmounted_drive_is_named_and_not_logged(stocked, tmp_path):
    dshmem("add", "Name is Li", "--section", "User")
    audit = dshmem_json("audit")
    linked_to_an_unmounted_drive(stocked / "MEMORY.md", tmp_path / "away")
    assert "Name is Li" in dshmem("prompt")
    assert "MEMORY.md is a link" in dshmem("doctor", ok=False)
    assert dshmem_json("audit") == audit


def test_git_clean_loses_nothing(stocked, home):
    for step in (["init"], ["add", "."], ["commit", "-m", "all"]):
        git(stocked, *step)
    before = dshmem_json("audit"), dshmem_json("pending")
    with Memory(home) as running:
        git(stocked, "clean", "-xdf")
        assert (dshmem_json("audit"), dshmem_json("pending")) == before
        git(stocked, "clean", "-xdf")
        running.as_person().approve(running.pending()[0].id)
    assert [file.name for file in (stocked / ".dshmem").iterdir()] == ["lock"]


def test_dsh_tells_the_agent_and_recovers(stocked, home, project, tmp_path):
    dshmem("install")
    bring_back = moved(stocked, tmp_path / "away")
    search = Call("memory_search", {"query": "hugo"})
    with ScriptedDsh(home, project) as dsh:
        turn = dsh.turn(search)
        assert "Memory is unavailable in this session" in str(turn.requests[0])
        assert "STORE_MISSING" in turn.results[0]
        assert not stocked.exists()
        bring_back()
        turn = dsh.turn(search)
        assert "Uses helix" in turn.system
        assert "Run hugo." in turn.results[0]


async def test_mcp_tells_the_agent_and_recovers(stocked, tmp_path):
    bring_back = moved(stocked, tmp_path / "away")
    server = StdioServerParameters(command=str(BIN / "dshmem"), args=["mcp"], env=dict(os.environ))
    async with Client(server) as session:
        assert "Memory is unavailable" in session.instructions
        assert (await session.list_tools()).tools
        failed = await session.call_tool("memory_search", {"query": "hugo"})
        assert failed.is_error
        assert "STORE_MISSING" in failed.content[0].text
        bring_back()
        found = await session.call_tool("memory_search", {"query": "hugo"})
        assert "Run hugo." in found.content[0].text


def test_the_tui_says_so_and_recovers(stocked, tmp_path):
    audit = dshmem_json("audit")
    bring_back = moved(stocked, tmp_path / "away")
    with Terminal() as tui:
        for _ in range(2):
            tui.expect("Memory is unavailable")
            bring_back()
            tui.expect_gone("Memory is unavailable")
            tui.expect("Deploy")
            moved(stocked, tmp_path / "away")
    bring_back()
    assert dshmem_json("audit") == audit
