"""Unsaved text outlives other editors and a closed terminal."""

import json
import os
import signal

import pytest

from dshmem.domain.text import digest
from tests.support.helpers import BIN, dshmem, files_holding, until, write_note
from tests.support.terminal import Terminal


def draft_texts(memory):
    return sorted(
        draft.values.text or draft.values.title for draft in memory.scratch.drafts().values()
    )


@pytest.mark.parametrize(("key", "start"), [("n", ""), ("e", "before")])
def test_two_tuis_keep_a_draft_each(memory, root, key, start):
    write_note(root, "n", "Title", "before")

    def type_in(tui, text):
        tui.expect("Title")
        tui.send("2")
        tui.expect("╭─ Title ")
        tui.send(key)
        tui.expect("^s save")
        tui.send(text)
        until(lambda: start + text in draft_texts(memory), describe=lambda: tui.text)

    with Terminal() as first, Terminal() as second:
        type_in(first, "one")
        type_in(second, "two")
        first.send("\x1b")
        first.expect("The draft is kept")
        assert draft_texts(memory) == [start + "one", start + "two"]
        first.send("b")
        first.expect("Drafts", start + "one", start + "two")
        first.send("d")
        first.expect("open in another editor")
        second.send("\x12")
        until(lambda: draft_texts(memory) == [start + "one"])


@pytest.fixture
def close_terminal_while_editing(root, tmp_path):
    """Returns the temp folder that the program had."""

    def run(front_end, saved_as=""):
        write_note(root, "n", "Title", "before")
        temp, editor = tmp_path / "temp", tmp_path / "editor"
        temp.mkdir()
        editor.write_text(
            f'#!/bin/sh\necho "写了一半" > "$1{saved_as}"\necho written; exec sleep 600\n', "utf-8"
        )
        editor.chmod(0o700)
        env = {"EDITOR": str(editor), "TMPDIR": str(temp)}
        arguments = ("edit", "n") if front_end == "dshmem" else ()
        with Terminal(*arguments, program=BIN / front_end, env=env) as terminal:
            try:
                if not arguments:
                    terminal.expect("Title")
                    terminal.send("2")
                    terminal.expect("╭─ Title ")
                    terminal.send("E")
                terminal.expect("written")
            finally:
                os.killpg(terminal.process.pid, signal.SIGHUP)
            terminal.process.wait(30)
        return temp

    return run


@pytest.mark.parametrize("front_end", ["dshmem-tui", "dshmem"])
def test_closing_the_terminal_keeps_the_text(memory, close_terminal_while_editing, front_end):
    temp = close_terminal_while_editing(front_end)
    assert list(temp.iterdir()) == []
    assert memory.read("n").text == "before"
    with Terminal() as tui:
        tui.expect("Unsaved drafts: 1")
        tui.send("b")
        tui.expect("写了一半")
        tui.send("\r")
        tui.expect("your unsaved draft")
        tui.send("\x13")
        tui.expect("Saved")
        until(lambda: not list(memory.root.glob("**/drafts/*")))
    assert (memory.read("n").info.title, memory.read("n").text) == ("Title", "写了一半")


@pytest.mark.parametrize("saved_as", ["", ".save"])
def test_the_command_goes_on_from_its_draft(
    memory, close_terminal_while_editing, monkeypatch, saved_as
):
    close_terminal_while_editing("dshmem", saved_as)
    monkeypatch.setenv("EDITOR", "true")
    dshmem("edit", "n")
    assert (memory.read("n").text, draft_texts(memory)) == ("before", ["写了一半"])
    monkeypatch.setenv("EDITOR", "sed -i s/一半/全部/")
    assert "unsaved draft" in dshmem("edit", "n")
    assert (memory.read("n").text, draft_texts(memory)) == ("写了全部", [])


def test_forget_erases_what_the_editor_left(memory, person, home, close_terminal_while_editing):
    close_terminal_while_editing("dshmem")
    assert files_holding(home, "写了一半")
    person.forget(memory.plan_forget("n"))
    assert files_holding(home, "写了一半") == []


def test_a_draft_from_the_first_release_opens(memory):
    folder = memory.scratch._drafts
    folder.mkdir()
    record = {"heading": "New", "values": ["old text", "Old", ["a"], ""], "name": "new:notes"}
    (folder / f"{digest('new:notes')}.json").write_text(json.dumps(record))
    with Terminal() as tui:
        tui.expect("Unsaved drafts: 1")
        tui.send("2n")
        tui.expect("your unsaved draft", "old text")
