"""The watcher misses nothing, whatever its callbacks do."""

import pytest

from dshmem.store import mirror
from dshmem.store.files import watching
from tests.support.helpers import until, write_note


@pytest.fixture
def files(root):
    """So many that readers leave edits in place to the watcher."""
    return [write_note(root, f"n{number}", "T", "old") for number in range(300)]


def test_callbacks_that_raise_do_not_end_it(memory, files, caplog):
    def raising(*_):
        raise ValueError("from the callback")

    memory.watch(raising, raising)
    until(lambda: memory.search("old", wait=False).total == 300)
    files[7].write_text("changed")
    until(lambda: memory.search("changed").total == 1)
    assert "from the callback" in caplog.text


def test_an_edit_just_before_the_watch_starts_is_not_lost(memory, files, monkeypatch):
    watch = watching.watch

    def late_watch(*folders, **options):
        files[7].write_text("changed")
        yield from watch(*folders, **options)

    memory.notes()
    monkeypatch.setattr(watching, "watch", late_watch)
    monkeypatch.setattr(watching, "_TICK_SECONDS", 600)
    memory.watch()
    until(lambda: memory.search("changed", wait=False).total == 1)


def test_deleting_old_and_just_seen_files_together_is_one_row(memory, root, monkeypatch):
    monkeypatch.setattr(mirror, "_CLOCK_TICK_MS", 900)  # the last ones read are looked at again
    files = [write_note(root, f"n{number}", "T", "x") for number in range(30)]
    memory.notes()
    for file in files:
        file.unlink()
    assert memory.audit()[0].files == 30
