"""What Windows and macOS do to files, and names that are not UTF-8, brought about on Linux."""

import builtins
import errno
import fcntl
import json
import os
import sqlite3
import sys
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from dshmem.store.ledger.database import uri_of
from tests.support.helpers import dshmem, dshmem_json, fails, git, write_note


@pytest.mark.parametrize("repository", [False, True])
def test_a_working_folder_with_a_gbk_name(tmp_path, repository):
    news, other = (tmp_path / os.fsdecode(name.encode("gbk")) for name in ("新闻", "暂存"))
    for folder in (news, other):
        folder.mkdir()
        if repository:
            git(folder, "init")
    dshmem("add", "Uses helix", cwd=news)
    note = json.dumps({"title": "Deploy", "content": "Run hugo."})
    dshmem("approve", dshmem_json("call", "memory_write", note, cwd=news)["requestId"])
    (news / "CLAUDE.md").write_text("## Rules\n- Be brief\n")
    dshmem("import", "CLAUDE.md", cwd=news)
    here, there = dshmem("prompt", cwd=news), dshmem("prompt", cwd=other)
    for text in ("Uses helix", "Deploy", "Be brief"):
        assert (text in here, text in there) == (True, False)
    assert "Uses helix" in dshmem("export", cwd=news)


@pytest.mark.parametrize("operation", ["replace", "unlink"])
def test_a_file_that_another_process_has_open_is_tried_again(auto, monkeypatch, operation):
    real, refused = getattr(os, operation), set()

    def refuse_once(*paths):
        if paths not in refused:
            refused.add(paths)
            raise PermissionError(errno.EACCES, "The file is being used by another process")
        real(*paths)

    auto.add("first")
    monkeypatch.setattr(os, operation, refuse_once)
    auto.call("memory", action="consolidate", matches=["first"], text="second")
    assert refused
    assert auto.texts == ["second"]


def test_one_that_stays_open_is_an_error_and_nothing_changes(auto, monkeypatch):
    real = os.replace

    def refuse_entries(old, new):
        if "entries" in new.parts:
            raise PermissionError(errno.EACCES, "used by another process")
        real(old, new)

    auto.add("first")
    monkeypatch.setattr(os, "replace", refuse_entries)
    with fails("STORE_IO", "used by another process"):
        auto.replace("first", "second")
    assert auto.texts == ["first"]


@pytest.fixture
def case_is_ignored(root, monkeypatch):
    """In notes/, as on a Mac: any spelling opens a file, and a listing gives its own."""

    def ignoring_case(function):
        def call(path, *more, **options):
            folder, name = os.path.split(path) if isinstance(path, str | os.PathLike) else ("", "")
            if folder == str(root / "notes"):
                listed = {own.lower(): own for own in os.listdir(folder)}
                path = os.path.join(folder, listed.get(name.lower(), name))
            return function(path, *more, **options)

        return call

    for module, name in ((os, "stat"), (os, "lstat"), (os, "unlink"), (builtins, "open")):
        monkeypatch.setattr(module, name, ignoring_case(getattr(module, name)))


@pytest.mark.usefixtures("case_is_ignored")
@pytest.mark.parametrize("ledger_sees_a_change", [False, True])
def test_a_rename_that_changes_only_case(memory, person, root, monkeypatch, ledger_sees_a_change):
    if not ledger_sees_a_change:  # on Windows a rename leaves all of a file's times alone
        monkeypatch.setattr("dshmem.system.disk.signature", lambda status: status.st_mtime_ns)
    file = write_note(root, "deploy", "Deploy", "Run hugo.")
    (added,) = memory.audit()
    file.rename(file.with_name("Deploy.md"))
    assert [note.id for note in memory.notes()] == ["Deploy"]
    assert memory.search("hugo").total == 1
    assert memory.audit() == [added]
    assert memory.history(memory.item("Deploy")) == [added]


def test_a_ledger_on_a_unc_path_opens(memory):
    """Linux reads `//tmp/…` as `/tmp/…`, where Windows reads a server and a share."""
    share = PureWindowsPath(f"/{memory.home}/dshmem/ledger.db")
    with pytest.raises(sqlite3.OperationalError, match="authority"):
        sqlite3.connect(share.as_uri(), uri=True)
    with closing(sqlite3.connect(f"{uri_of(share)}?mode=rw", uri=True)) as db:
        assert db.execute("SELECT count(*) FROM audit").fetchall() == [(0,)]


def test_macos_flushes_the_drive(auto, memory, root, monkeypatch):
    flushed = []
    auto.add("first")
    with monkeypatch.context() as mac:
        mac.setattr(sys, "platform", "darwin")
        mac.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
        mac.setattr(fcntl, "fcntl", lambda handle, _: flushed.append(os.fstat(handle).st_ino))
        auto.replace("first", "second")
    (entry,) = root.glob("entries/*")
    assert {entry.stat().st_ino, entry.parent.stat().st_ino} <= set(flushed)
    assert memory._store.ledger.value("PRAGMA fullfsync") == 1
