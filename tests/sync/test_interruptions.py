"""Offline, refused, prompted, killed and raced: nothing is lost and nothing hangs."""

import http.server
import shutil
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from dshmem.sync import git as running
from dshmem.sync.repository import Repository
from dshmem.sync.service import Sync
from tests.support.helpers import fails, until, write_note
from tests.support.machines import ever_pushed, git_output

# Dies just before its Nth step that lasts: a rename, a removal or a run of git.
DYING_SYNC = """
import os, sys
from dshmem import Memory
memory, left = Memory(sys.argv[1]), [int(sys.argv[2])]
syncing = memory.as_person().syncing()
def count(event, arguments):
    if event in ("os.rename", "subprocess.Popen") or (event == "os.remove" and os.path.exists(arguments[0])):
        left[0] -= 1
        if not left[0]:
            os._exit(9)
sys.addaudithook(count)
syncing.run()
os._exit(0)
"""


def point_at(machine, url):
    (repository,) = machine.home.glob("dshmem/sync/*.git")
    git_output(repository, "remote", "set-url", "origin", url)


def test_offline(laptop, desk, level, remote):
    laptop.entry("Uses pnpm")
    away = remote.rename(remote.with_name("away"))
    with fails("SYNC_FAILED", "Nothing is lost"):
        laptop.sync()
    assert laptop.memory.sync_status().unsent == 1
    away.rename(remote)
    level()
    assert desk.entries == ["Uses pnpm"]


def test_a_refused_push(laptop, desk, level, remote):
    desk.entry("From the desk")
    desk.sync()
    laptop.entry("From the laptop")
    git_output(remote, "config", "receive.hideRefs", "refs/heads")
    with fails("SYNC_FAILED", "hidden ref"):
        laptop.sync()
    git_output(remote, "config", "--unset", "receive.hideRefs")
    level()
    assert desk.entries == ["From the desk", "From the laptop"]


def test_others_write_while_git_is_on_the_network(laptop, desk, level, monkeypatch):
    push = Repository.push

    def push_late(*arguments):
        monkeypatch.setattr(Repository, "push", push)
        with ThreadPoolExecutor() as other_thread:  # which would wait if the lock were held
            other_thread.submit(laptop.append, "User", "- Meanwhile, here").result(20)
        with fails("SYNC_FAILED", "under way"):
            laptop.sync()
        desk.append("User", "- Meanwhile, there")
        desk.sync()
        push(*arguments)

    laptop.append("User", "- First")
    monkeypatch.setattr(Repository, "push", push_late)
    assert laptop.sync()[:1] == (1,)
    level()
    assert desk.text("User") == "- Meanwhile, there\n- First\n- Meanwhile, here"


def test_a_password_prompt_fails_at_once_and_shows_no_password(laptop):
    class AsksForPassword(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="memory"')
            self.end_headers()

    with http.server.HTTPServer(("127.0.0.1", 0), AsksForPassword) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        point_at(laptop, f"http://127.0.0.1:{server.server_port}/memory.git")
        with fails("SYNC_FAILED", "terminal prompts disabled", "in a terminal"):
            laptop.sync()
        point_at(laptop, f"http://me:sesame@127.0.0.1:{server.server_port}/memory.git")
        with fails("SYNC_FAILED") as caught:
            laptop.sync()
        server.shutdown()
    assert "sesame" not in str(caught.value)


def test_a_remote_that_never_answers_is_given_up_or_stopped(laptop, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as thread:
        point_at(laptop, f"git://127.0.0.1:{server.getsockname()[1]}/memory.git")
        stop = threading.Event()
        running_sync = thread.submit(laptop.person.syncing(should_stop=stop.is_set).run)
        with server.accept()[0], fails("SYNC_FAILED", "stopped"):
            stop.set()
            running_sync.result(20)
        monkeypatch.setattr(running, "SILENT_SECONDS", 0.2)
        with fails("SYNC_FAILED", "not answered"):
            laptop.sync()


@pytest.mark.parametrize("first", [1, 2, 3])
def test_a_kill_at_any_step(laptop, desk, level, machine, remote, tmp_path, first):
    """After the kill, the person deletes what had arrived and what was being sent."""
    doomed, forgotten = laptop.entry("Deleted there"), laptop.entry("Forgotten there")
    level()
    laptop.remove(doomed)
    laptop.forget(forgotten)
    arriving = laptop.entry("Arriving")
    laptop.append("User", "- There")
    laptop.sync()
    leaving = desk.entry("Leaving")
    desk.append("User", "- Here")
    desk.memory.close()
    for folder in (desk.home, remote):
        shutil.copytree(folder, tmp_path / "saved" / folder.name)
    for step in range(first, 200, 3):
        for folder in (desk.home, remote):
            shutil.rmtree(folder)
            shutil.copytree(tmp_path / "saved" / folder.name, folder)
        command = [sys.executable, "-c", DYING_SYNC, desk.home, str(step)]
        ended = subprocess.run(command, check=False).returncode
        assert ended in (0, 9)
        again = machine("desk")
        had_arrived = "Arriving" in again.entries
        for entry in (leaving, *[arriving] * had_arrived):
            again.remove(entry)
        assert again.sync().waiting == 0
        assert again.entries == ([] if had_arrived else ["Arriving"]), step
        assert again.text("User") == "- There\n- Here"
        assert set(again.files) == set(
            git_output(
                remote, "ls-tree", "-r", "--name-only", "HEAD", "MEMORY.md", "entries"
            ).split()
        )
        again.memory.close()
        if not ended:
            break
    assert 15 < step < 100


def test_an_edit_during_a_slow_fetch_counts(laptop, desk, remote, monkeypatch):
    for number in range(210):  # a small folder is checked at every step anyway
        write_note(laptop.root, f"n{number}", f"Note {number}", "Body.")
    laptop.sync()
    file = laptop.root / laptop.memory.item(laptop.note("Private", "Quagga", "draft")).path
    fetch, scanned = Repository.fetch, []
    monkeypatch.setattr(Sync, "_scan", _noting(Sync._scan, scanned))

    def slow_fetch(repository, branch):
        until(lambda: scanned and time.monotonic() > scanned[0] + 0.1)
        file.write_text(file.read_text().replace("draft", "this-machine"))
        return fetch(repository, branch)

    monkeypatch.setattr(Repository, "fetch", slow_fetch)
    laptop.sync()
    assert "Quagga" not in ever_pushed(remote)


def _noting(method, results):
    def noted(*arguments):
        results.append(method(*arguments))
        return results[-1]

    return noted


def test_packs_are_gathered_even_after_a_killed_gc(laptop, monkeypatch):
    monkeypatch.setenv("GIT_ICASE_PATHSPECS", "1")
    (repository,) = laptop.home.glob("dshmem/sync/*.git")
    for setting in (("gc.autoPackLimit", "3"), ("gc.auto", "0")):
        git_output(repository, "config", *setting)
    (repository / "objects/maintenance.lock").touch()
    for number in range(10):
        laptop.entry(f"Fact {number}")
        assert laptop.sync().sent == 1
    assert len(list(repository.glob("objects/pack/*.pack"))) <= 5
