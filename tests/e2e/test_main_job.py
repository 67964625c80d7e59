"""The real dsh and the real TUI in a pty, from the source tree and from clean installs.

Each runs on the current dsh and on the oldest that works.
"""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.helpers import BIN, dshmem, git, until
from tests.support.scripted_dsh import Call, ScriptedDsh
from tests.support.terminal import Terminal

REPOSITORY = Path(__file__).parents[2]
TEXT = "- 用 pnpm，不用 npm"
CALL = Call("memory_core", {"action": "append", "section": "Environment", "text": TEXT})


@pytest.fixture(scope="session", params=["source", "wheel", "git"])
def bin_folder(request, tmp_path_factory):
    if request.param == "source":
        return BIN
    folder = tmp_path_factory.mktemp(request.param)
    source = folder / "source"
    for name in ("core", "tui"):
        shutil.copytree(
            REPOSITORY / name, source / name, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(REPOSITORY / name, source)
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    pip = [folder / "venv/bin/pip", "-q", "--no-cache-dir"]
    if request.param == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "-w", folder, source], check=True)
        target = next(folder.glob("dshmem-*.whl"))
    else:
        for step in (["init"], ["add", "."], ["commit", "-m", "all"]):
            git(source, *step)
        target = f"git+{source.as_uri()}"
    subprocess.run([*pip, "install", target], check=True)
    shutil.rmtree(source)
    return folder / "venv/bin"


@pytest.fixture
def open_terminal(bin_folder):
    dshmem("install", bin_folder=bin_folder)
    return lambda: Terminal(program=bin_folder / "dshmem-tui")


def logged(turn):
    return [
        event["data"]
        for event in turn.events
        if event["type"] in ("approval/asked", "approval/decided")
    ]


@pytest.mark.parametrize("key", ["a", "r"])
def test_one_key_decides_while_the_tool_waits(open_terminal, home, project, key, dsh_bin):
    with (
        open_terminal() as tui,
        ScriptedDsh(home, project, dsh_bin=dsh_bin) as dsh,
        ThreadPoolExecutor() as pool,
    ):
        tui.expect("0 pending")
        until(lambda: list(home.glob("dshmem/present/*.lock")))
        running = pool.submit(dsh.turn, CALL)
        tui.expect("The agent is waiting")
        assert not running.done()
        until(lambda: tui.title == "(1) dshmem")
        until(lambda: b"\x07" in tui.output.replace(b"dshmem\x07", b""))
        tui.decide(key, f"+ {TEXT}")
        turn, saved = running.result(), key == "a"
        asked, decided = logged(turn)
        assert TEXT in asked["reason"]
        assert decided["outcome"] == ("allowed-once" if saved else "rejected")
        assert ("Saved" if saved else "the user rejected it") in turn.results[0]
        assert (TEXT in (home / "memory/MEMORY.md").read_text(encoding="utf-8")) == saved
        assert (TEXT in dsh.turn().system) == saved
        tui.expect("✓ append 用 pnpm" if saved else "✗ rejected", "0 pending")

        (home / "memory/notes/dropped.md").write_text("# Made by another program")
        tui.expect("Made by another program", "outside edit")
        tui.send("q")
        assert tui.process.wait(30) == 0


@pytest.mark.parametrize("mode", ["workspace-write", "danger-full-access"])
def test_with_nobody_to_ask_it_is_queued_for_later(open_terminal, home, project, mode, dsh_bin):
    (home / "memory/config.yaml").write_text("approvalWaitSeconds: 3600")
    with ScriptedDsh(home, project, env={"DSH_PERMISSION_MODE": mode}, dsh_bin=dsh_bin) as dsh:
        assert "Queued" in dsh.turn(CALL).results[0]
        with open_terminal() as tui:
            tui.expect(f"+ {TEXT}")
            if mode == "danger-full-access":  # it does not wait even for an open TUI
                assert "Queued" in dsh.turn(CALL).results[0]
            tui.decide("a", f"+ {TEXT}")
            tui.expect("0 pending")
        assert TEXT in dsh.turn().system
