"""Syncing from the TUI."""

import asyncio
import socket

import pytest

from dshmem_tui import app
from tests.support.helpers import configure
from tests.support.machines import Machine, bare_repository, ever_pushed, git_output


@pytest.fixture
def remote(tmp_path):
    return bare_repository(tmp_path / "r.git")


@pytest.fixture
def here(home):
    machine = Machine(home)
    yield machine
    machine.memory.close()


@pytest.fixture
def there(tmp_path, remote):
    machine = Machine(tmp_path / "there", remote)
    yield machine
    machine.memory.close()


async def test_one_key_sets_up_and_asks_before_a_credential_leaves(open_tui, here, remote):
    here.entry("The staging password is " + "hunter2!x9")
    here.entry("No docker here")
    async with open_tui() as person:
        await person.go_to("1", "No docker")
        await person.press("L", "Y")
        await person.type("../r.git")
        await person.press("enter")
        await person.sees("holds a credential")
        await person.pick("No")
        await person.sees("synced", "1 unsent")
        assert "hunter2" not in ever_pushed(remote)
        await person.press("Y")
        await person.sees("holds a credential")
        await person.pick("Yes")
        await person.sees("0 in, 1 out")
        await person.sees_no("unsent")
    assert "hunter2" in ever_pushed(remote)
    assert "docker" not in ever_pushed(remote)


@pytest.mark.parametrize(("key", "result"), [("B", "Port 2\nPort 1"), ("e", "Port 1!")])
async def test_a_clash_is_a_card_with_both_sides(open_tui, here, there, remote, key, result):
    entry = there.entry("Port 0")
    there.sync()
    here.join(remote)
    there.edit(entry, text="Port 1")
    there.sync()
    here.edit(entry, text="Port 2")
    async with open_tui() as person:
        await person.press("Y", "3")
        await person.sees("- Port 2", "+ Port 1", "another machine", "Both")
        await person.decide("Port", key)
        if key == "e":
            await person.editor()
            await person.press("end", "!", "ctrl+s")
        await person.sees("0 pending", "1 unsent")
        await person.press("Y")
        await person.sees("1 out")
    there.sync()
    assert there.entries == [result]


async def test_it_syncs_by_itself_only_when_set_to(open_tui, here, there, remote, monkeypatch):
    monkeypatch.setattr(app, "SYNC_CHECK_SECONDS", 0.05)
    here.join(remote)
    there.entry("Uses pnpm")
    there.sync()
    async with open_tui() as person:
        person.app._sync_if_due()
        await person.press("1")
        assert here.entries == []
        configure(here.memory, "syncEveryMinutes: 5")
        await person.sees("Uses pnpm", "1 in")


async def test_quitting_hangs_up_on_a_silent_remote(open_tui, here, remote):
    here.join(remote)
    with socket.create_server(("127.0.0.1", 0)) as server:
        (repository,) = here.home.glob("dshmem/sync/*.git")
        url = f"git://127.0.0.1:{server.getsockname()[1]}/r.git"
        git_output(repository, "remote", "set-url", "origin", url)
        async with open_tui() as person:
            await person.type("Y")
            await person.sees("syncing…")
            connection, _ = await asyncio.to_thread(server.accept)
        with connection, connection.makefile("rb") as stream:
            connection.settimeout(20)
            assert b"git-upload-pack" in stream.read()  # which returns once git has gone
