"""The real TUI in a pty."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.helpers import configure, dshmem, git, until, write_note
from tests.support.terminal import Terminal


def present(root, count=1):
    until(lambda: len(list(root.glob("../dshmem/present/*.lock"))) == count)


def test_the_demo_never_touches_the_real_store(home, tmp_path):
    (tmp_path / "tmp").mkdir()
    with Terminal("--demo", env={"TMPDIR": str(tmp_path / "tmp")}) as tui:
        tui.decide("a", "+ Run tests with just test")
        tui.expect("✓ replace", "+ - 周三下午开例会")
        tui.send("\x03")
        assert tui.process.wait(30) == 0
    assert not home.exists()
    assert not list((tmp_path / "tmp").iterdir())


def test_an_input_method(agent, memory, root):
    write_note(root, "n", "飞书机器人配置说明", "正文")
    write_note(root, "m", "Other", "x")
    agent.add("第一条")
    agent.add("第二条")
    with Terminal("--lang", "zh") as tui:
        tui.decide("＋", "+ 第一条")
        tui.expect("待批 1")
        tui.decide("-", "+ 第二条")
        tui.expect("待批 0")
        tui.send("、")
        tui.expect("进入列表")
        tui.send("飞书机器人配置说")  # one commit of eight characters
        tui.expect("1 / ", "│ 飞书机器人配置说 ")
        assert not re.search(rb"\x1b\[>\d+u", tui.output)  # the kitty protocol stays off
    assert agent.texts == ["第一条"]


def test_no_color(agent):
    agent.add("Plain")
    with Terminal(env={"NO_COLOR": "1", "COLORTERM": "truecolor"}) as tui:
        tui.expect("+ Plain", "▸")
        assert all(len(set(rgb)) == 1 for rgb in re.findall(rb"8;2;(\d+);(\d+);(\d+)", tui.output))


@pytest.mark.parametrize("editor", ["sed -i s/before/after/", "/no/such/editor"])
def test_the_outside_editor(memory, root, editor):
    write_note(root, "n", "Title", "before")
    with Terminal(env={"EDITOR": editor}) as tui:
        tui.expect("Title")
        tui.send("2")
        tui.expect("╭─ Title ")
        tui.send("E")
        tui.expect("Saved" if editor.startswith("sed") else "Editing failed")
    assert memory.read("n").text == ("after" if editor.startswith("sed") else "before")


def test_it_lives_through_the_store_being_replaced(memory, root, tmp_path):
    write_note(root, "n", "Before", "x")
    write_note(tmp_path / "restored", "r", "Restored", "x")
    memory.close()
    with Terminal() as tui:
        tui.expect("Before")
        present(root)
        shutil.rmtree(root)
        tui.expect("Memory is unavailable")
        (tmp_path / "restored").rename(root)
        tui.expect("Restored")
        tui.expect_gone("Memory is unavailable")
        present(root)
        write_note(root, "r", "Edited since", "x")
        tui.expect("Edited since")
        with ThreadPoolExecutor() as pool:
            waiting = pool.submit(
                dshmem, "call", "memory", '{"action": "add", "text": "Still here"}'
            )
            tui.decide("a", "+ Still here")
            assert "Saved" in waiting.result()


def test_a_checkout_of_thousands_of_notes_under_two_tuis(agent, memory, root):
    for step in (
        ["init", "-b", "few"],
        ["add", "."],
        ["commit", "-m", "few"],
        ["checkout", "-b", "many"],
    ):
        git(root, *step)
    for number in range(3000):
        write_note(root, f"n{number}", f"Note {number}", "x")
    for step in (["add", "."], ["commit", "-m", "many"], ["checkout", "few"]):
        git(root, *step)
    with Terminal() as first, Terminal() as second:
        present(root, 2)
        git(root, "checkout", "many")
        agent.add("For both")
        for tui in (first, second):
            tui.expect(" 3000 ", "+ For both")
        first.decide("a", "+ For both")
        second.expect("0 pending", "✓ add For both")
    assert sum(row.files for row in memory.audit() if row.action == "external") == 3000


def test_a_killed_tui_leaves_no_agent_waiting(memory, root):
    configure(memory, "approvalWaitSeconds: 3600")
    with Terminal() as tui, ThreadPoolExecutor() as pool:
        present(root)
        waiting = pool.submit(
            dshmem, "call", "memory", '{"action": "add", "text": "x"}', timeout=60
        )
        tui.expect("The agent is waiting")
        tui.process.kill()
        assert "Queued" in waiting.result()


def test_a_first_load_shows_progress(home):
    for number in range(8000):
        write_note(home / "memory", f"n{number}", f"Note {number}", "x")
    with Terminal() as tui:
        tui.expect(" 8000 ")
        assert re.search(rb"working \d+%", tui.output)
        tui.expect_gone("working")
