"""Stops a real process before each file and ledger operation of each kind of change."""

import shutil
import sqlite3
from itertools import count

import pytest

from dshmem import DshmemError, Memory
from dshmem.domain.intent import Intent, remove, set_persona
from dshmem.domain.records import Preset
from dshmem.store.files.journal import Journal
from dshmem.system.projects import locate
from tests.support.faults import fill_the_disk, interrupt, kill
from tests.support.helpers import Agent, configure, files_holding, memory_files

CHANGES = {
    "core-append": lambda m: Agent(m).core("User", "- added"),
    "note-add": lambda m: Agent(m).note("Added"),
    "note-delete": lambda m: m.as_person().apply(
        Intent.of(*remove(m.item(note.id) for note in m.notes()))
    ),
    "consolidate": lambda m: Agent(m).call(
        "memory", action="consolidate", matches=["first", "second"], text="both"
    ),
    "persona": lambda m: m.as_person().apply(set_persona(preset=Preset.WARM)),
    "import": lambda m: m.as_person().apply_import(m.read_import("facts.json", locate())),
    "undo": lambda m: m.as_person().undo(
        *(row.seq for row in m.audit() if row.action in ("add", "note-add"))
    ),
    "forget": lambda m: m.as_person().forget(m.plan_forget(m.entries()[0].id)),
    "replace": lambda m: m.as_person().approve(m.pending()[0].id),
    "replace-denied": lambda m: m.as_person().reject(m.pending()[0].id),
}


@pytest.fixture
def base(tmp_path, project):
    with Memory(tmp_path / "base") as memory:
        configure(memory, "writePolicy: auto\nbudgets: {user: {userGlobal: 8}}")
        agent = Agent(memory)
        for text in ("the first fact", "the second fact"):
            agent.add(text)
            agent.note(f"Fact {len(text)}")
        agent.replace("second", "held for \x1b review")
    (project / "facts.json").write_text('[{"memory": "fits"}, {"memory": "goes to the archive"}]')
    return tmp_path / "base"


def interrupted(base, home, change, step, fault):
    """Runs a change on a copy of the store, in a child. False once it gets through untouched."""
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(base, home)

    def opened():
        memory = Memory(home)
        memory.notes()
        return memory

    def work(memory):
        change(memory)
        memory.close()

    return interrupt(work, step, fault, opened)


def state(home):
    with Memory(home) as memory:
        notes = sorted((note.title, memory.read(note.id).text) for note in memory.notes())
        actions = [row.action for row in memory.audit()]
        assert not memory.problems()
        found = (
            memory.page().text,
            memory.persona(),
            notes,
            [e.text for e in memory.entries()],
            len(memory.pending()),
            actions,
        )
    assert not [file for file in home.rglob("*") if ".tmp-" in file.name or "journal" in file.name]
    return found


@pytest.mark.parametrize("fault", [kill, fill_the_disk])
@pytest.mark.parametrize("action", CHANGES)
def test_all_or_nothing_with_its_audit_row(base, home, action, fault):
    old, seen = state(base), []
    for step in count():
        stopped = interrupted(base, home, CHANGES[action], step, fault)
        seen.append(state(home))
        if action == "forget" and seen[-1] != old:
            assert not files_holding(home, "the first fact")
        if not stopped:
            break
    new = seen[-1]
    assert new[-1] == [action, *old[-1]]
    assert old in seen
    assert all(found in (old, new) for found in seen)


def test_an_edit_made_after_the_crash_is_not_overwritten(base, home):
    for step in count():
        stopped = interrupted(base, home, CHANGES["consolidate"], step, kill)
        (target,) = (
            path
            for path, data in memory_files(base / "memory").items()
            if b"the second fact" in data
        )
        (home / "memory" / target).write_bytes(
            (base / "memory" / target).read_bytes() + b"by hand\n"
        )
        *_, texts, _, actions = state(home)
        assert "the second fact\nby hand" in texts
        assert ("both" in texts) == ("the first fact" not in texts) == ("consolidate" in actions)
        if not stopped:
            break


def test_an_edit_made_just_before_the_swap_stands_and_the_write_is_planned_again(
    auto, memory, monkeypatch
):
    page, swap_in = memory.root / "MEMORY.md", Journal.swap_in

    def editor_gets_in_first(journal, commit):
        monkeypatch.setattr(Journal, "swap_in", swap_in)
        page.write_text("## User\n- by hand\n")
        swap_in(journal, commit)

    monkeypatch.setattr(Journal, "swap_in", editor_gets_in_first)
    auto.core("User", "- by the agent")
    assert page.read_text() == "## User\n- by hand\n- by the agent\n"
    assert [row.action for row in memory.audit()][:2] == ["core-append", "external"]


@pytest.mark.parametrize("damage", ["garbage", "later pages", "emptied"])
def test_a_damaged_ledger_is_set_aside(base, damage):
    before, ledger = state(base), base / "dshmem/ledger.db"
    data = ledger.read_bytes()
    ledger.write_bytes(
        {
            "garbage": b"not a database" * 99,
            "later pages": data[:8192].ljust(len(data), b"\xff"),
            "emptied": b"",
        }[damage]
    )
    with Memory(base) as memory:
        assert [entry.text for entry in memory.entries()] == before[3]
        assert memory.search("FACT").total == 4  # two entries and two notes
        assert not memory.audit()
        assert ("ledger.db.corrupt-" in str(memory.problems())) == (damage != "emptied")
        assert memory.as_person().approve(memory.pending()[0].id).status == "saved"


def test_newer_formats_are_refused(base):
    (request,) = (base / "dshmem/queue").iterdir()
    request.write_text(request.read_text().replace('"format":2', '"format":3'))
    with Memory(base) as memory:
        assert [problem.error.code for problem in memory.problems()] == [
            "STORE_UNSUPPORTED_VERSION"
        ]
    db = sqlite3.connect(base / "dshmem/ledger.db")
    db.execute("PRAGMA user_version = 3")
    db.close()
    with pytest.raises(DshmemError, match="STORE_UNSUPPORTED_VERSION"):
        Memory(base)
