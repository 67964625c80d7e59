"""`dshmem sync` beside plain git, each on a copy of the store with a bare remote of its own."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from dshmem import Memory
from tests.bench.timing import median, report, timed
from tests.support.helpers import BIN

_GIT = ("git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid")
_RUNS = 31


def _run(*command, cwd=None):
    subprocess.run(command, cwd=cwd, check=True, capture_output=True)


def _by_hand(folder):
    for step in (("add", "-A"), ("commit", "-m", "Sync"), ("pull",), ("push",)):
        _run(*_GIT, *step, cwd=folder)


def sync(bench):
    with tempfile.TemporaryDirectory(dir=bench.home.parent) as name:
        folder = Path(name)
        store, plain = folder / "home/memory", folder / "plain"
        for copy in (store, plain):
            shutil.copytree(bench.root, copy)
            _run(*_GIT, "init", "--bare", folder / f"{copy.name}.git")
        for step in (
            ("init",),
            ("add", "-A"),
            ("-c", "gc.auto=0", "commit", "-m", "First"),
            ("gc",),  # or git does this in the background, during the timed runs
            ("remote", "add", "origin", folder / "plain.git"),
            ("push", "-u", "origin", "HEAD"),
        ):
            _run(*_GIT, *step, cwd=plain)
        ours = (BIN / "dshmem", "--home", store.parent, "sync")
        _run(*ours[:-1], "list", "--limit", "1")
        report(
            "dshmem sync URL, the first time", timed(_run, *ours, folder / "memory.git", "--yes")
        )
        note = Path("notes", min(path.name for path in (store / "notes").iterdir()))
        copies = (store / note, plain / note)
        _compare(bench, "dshmem sync, one change", lambda: _run(*ours), copies)
        with Memory(store.parent) as memory:
            syncing = memory.as_person().syncing()
            _compare(bench, "the same in a running process", syncing.run, copies)


def _compare(bench, what, our_sync, copies):
    pairs = []
    for number in range(_RUNS):
        for copy in copies:
            with copy.open("a", encoding="utf-8") as stream:
                stream.write(f"Change {number}.\n")
        pairs.append((timed(our_sync), timed(_by_hand, copies[-1].parents[1])))
    figure, base = map(median, zip(*pairs, strict=True))
    target = 2 * base if bench.size >= 10_000 else None
    report(what, figure, ("git add, commit, pull, push", base), target)
