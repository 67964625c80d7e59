"""A home written by release 0.1.0 opens whole."""

import json
import shutil
import sqlite3
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import pytest

from dshmem import Memory
from dshmem.domain import times
from dshmem.domain.actor import Source
from tests.support.faults import UNPRIVILEGED, fill_the_disk, interrupt, kill
from tests.support.helpers import Agent, dshmem, dshmem_json, files_holding, memory_files
from tests.support.scripted_dsh import Call, ScriptedDsh

REQUESTS = 14
OLD = "memory/.dshmem"


def request(summary):
    (found,) = (one for one in dshmem_json("pending") if summary in one["summary"])
    return found


def row(action, text=""):
    return next(r for r in dshmem_json("audit") if r["action"] == action and text in r["text"])


def old_request(home, text):
    (file,) = files_holding(home / OLD / "queue", text)
    return file


def query(file, sql):
    with closing(sqlite3.connect(file)) as db:
        return db.execute(sql).fetchall()


def state(home):
    with Memory(home) as memory:
        return (
            [(r.request.id, r.is_stale(Source.CLI)) for r in memory.review()],
            memory.audit(),
            memory.entries(),
            memory.notes(),
            [problem.path for problem in memory.problems()],
            memory.scratch.drafts(),
            memory.scratch.preferences(),
            sorted(file.name for file in (home / OLD).iterdir()),
            [file.name for file in home.rglob("*.tmp-*")],
        )


def test_nothing_is_changed_logged_or_left_behind(old_home):
    files, ids = (
        memory_files(old_home / "memory"),
        {f.stem for f in old_home.glob(f"{OLD}/queue/*")},
    )
    rows = query(
        old_home / OLD / "ledger.db", "SELECT seq, action, text FROM audit ORDER BY 1 DESC"
    )
    assert {one["id"] for one in dshmem_json("pending")} == ids
    assert len(ids) == REQUESTS
    assert [(r["seq"], r["action"], r["text"]) for r in dshmem_json("audit")] == rows
    assert memory_files(old_home / "memory") == files
    assert [file.name for file in (old_home / OLD).iterdir()] == ["lock"]
    recalled = {e["text"]: e["recallCount"] for e in dshmem_json("list", "--entries")}
    assert recalled["Uses pnpm"] == 2
    with Memory(old_home) as memory:
        assert [draft.values.text for draft in memory.scratch.drafts().values()] == [
            "Half a thought"
        ]
        assert memory.scratch.preferences() == {"theme": "dshmem-light"}
        assert [row.text for row in memory.unreviewed()] == ["Not reviewed yet"]
        (frozen,) = memory.sessions()
        assert "Uses pnpm" in frozen.block
        assert "Uses pnpm" in Agent(memory, "s1").step().block


def test_the_upgraded_ledger_has_the_schema_of_a_new_one(old_home, tmp_path):
    schemas = []
    for home in (old_home, tmp_path / "new"):
        dshmem("--home", home, "list")
        asked = ("PRAGMA user_version", "PRAGMA journal_mode", "SELECT sql FROM sqlite_schema")
        schemas.append([query(home / "dshmem/ledger.db", sql) for sql in asked])
    assert schemas[0] == schemas[1]


def test_every_request_approves_and_the_stale_one_is_still_stale(old_home):
    pending = dshmem_json("pending")
    assert [one["summary"] for one in pending if one["stale"]] == ["Port is 443"]
    assert [one["flags"] for one in pending if one["flags"]] == [["hidden"]]
    assert "Port is 8080" in dshmem("approve", request("Port is 443")["id"], ok=False)
    for one in pending:
        dshmem("approve", one["id"])
    prompt = dshmem("prompt")
    for text in (
        "dark themes",
        "pnpm 9",
        "443",
        "by hand on Friday",
        "Drinks tea",
        "fish",
        "部署流程",
    ):
        assert text in prompt
    for text in ("Tabs are", "Deploys on Friday", "zsh", "Blog first", "Scrap"):
        assert text not in prompt
    texts = [entry["text"] for entry in dshmem_json("list", "--entries")]
    assert {"Summary of a long session", "Imported on request"} <= set(texts)
    assert "concise" in dshmem("persona").partition("\n")[0]
    assert not list((old_home / "dshmem/queue").iterdir())


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("memory", {"action": "add", "text": "Prefers dark themes", "tags": ["ui"]}),
        ("memory", {"action": "remove", "match": "Tabs"}),
        ("memory_core", {"action": "append", "section": "User", "text": "- Drinks tea"}),
        ("memory_write", {"title": "部署流程", "content": "先构建，再上传。", "tags": ["部署"]}),
        ("persona", {"action": "set", "preset": "concise"}),
    ],
)
def test_a_resend_finds_its_twin(old_home, project, tool, arguments):
    for file in old_home.glob(f"{OLD}/queue/*"):  # as if they had been sent from this very folder
        file.write_bytes(file.read_bytes().replace(b"/srv/blog", bytes(project)))
    ids = [file.stem for file in old_home.glob(f"{OLD}/queue/*")]
    assert dshmem_json("call", tool, json.dumps(arguments), "--session", "s9")["requestId"] in ids
    assert len(dshmem_json("pending")) == REQUESTS


def test_rows_of_every_kind_undo(old_home):
    dshmem("undo", row("add-denied")["seq"])
    dshmem("approve", request("Likes rejected things")["id"])
    dshmem("undo", row("undo", "Added by mistake")["seq"])
    assert not row("add", "Added by mistake")["undone"]
    dshmem("undo", row("keep")["seq"])
    assert row("add", "Kept after review")["unreviewed"]
    assert "push to main" in dshmem("prompt")
    outside = (r for r in dshmem_json("audit") if r["action"] == "external")
    edited = next(r for r in outside if "8080" in dshmem("audit", r["seq"]))
    dshmem("undo", row("import")["seq"], row("core-append", "Hangzhou")["seq"], edited["seq"])
    prompt = dshmem("prompt")
    assert all(text in prompt for text in ("Likes rejected", "by mistake", "Port is 80\n"))
    assert not any(text in prompt for text in ("push to main", "Hangzhou"))


def test_notes_and_entries_stay_in_their_projects(old_home):
    blog, shop = dshmem("prompt"), dshmem("prompt", "--workspace", "/srv/shop")
    for text in ("Uses pnpm", "Deploy the blog"):
        assert (text in blog, text in shop) == (True, False)
    for text in ("Rails", "Shop refunds"):
        assert (text in blog, text in shop) == (False, True)
    assert "用中文回复" in blog
    assert "用中文回复" in shop
    assert any("Never" in line for line in blog.splitlines() if "push to main" in line)


def test_cached_files_are_judged_by_todays_rules(old_home):
    assert "Reply in French" not in dshmem("prompt")
    assert "(conflicted copy).md is a conflict copy" in dshmem("doctor", ok=False)


def test_its_backup_restores(old_home, tmp_path):
    dshmem("--home", tmp_path / "new", "import", old_home / "backup.json")
    files = memory_files(old_home / "memory")
    assert memory_files(tmp_path / "new/memory") == {
        path: data for path, data in files.items() if "conflicted" not in path
    }


def test_dsh_still_works_through_the_old_relay(old_home, project):
    with ScriptedDsh(old_home, project) as dsh:
        turn = dsh.turn(Call("memory_search", {"query": "hugo"}))
    assert "Uses pnpm" in turn.system
    assert "Deploy the blog" in turn.results[0]
    assert len(dshmem_json("pending")) == REQUESTS


def test_the_state_is_private_and_outlives_uninstall(old_home):
    dshmem("uninstall")
    private = old_home / "dshmem"
    for file in (private, *private.rglob("*")):
        assert stat.S_IMODE(file.stat().st_mode) == (0o700 if file.is_dir() else 0o600), file
    assert len(dshmem_json("pending")) == REQUESTS


@pytest.mark.parametrize("fault", [kill, fill_the_disk])
def test_a_fault_at_any_step_loses_nothing(old_home, tmp_path, fault):
    # Two requests take every path that fourteen do.
    for file in sorted(old_home.glob(f"{OLD}/queue/*"))[1:]:
        if b"Port is 443" not in file.read_bytes():
            file.unlink()
    base = shutil.copytree(old_home, tmp_path / "base")
    whole = state(old_home)
    for step in count():
        shutil.rmtree(old_home)
        shutil.copytree(base, old_home)
        stopped = interrupt(lambda _: Memory(old_home), step, fault)
        assert state(old_home) == whole, step
        if not stopped:
            break
    assert step > 30


def test_several_processes_migrate_at_once(old_home):
    with ThreadPoolExecutor() as pool:
        listings = list(pool.map(dshmem_json, ["pending", "audit"] * 2))
    assert listings == [dshmem_json("pending"), dshmem_json("audit")] * 2
    assert len(listings[0]) == REQUESTS


@pytest.mark.parametrize("recorded", [False, True])
def test_an_unfinished_journal_is_settled(old_home, recorded):
    page, approved = old_home / "memory/MEMORY.md", old_request(old_home, "Drinks tea").stem
    before = page.read_bytes()
    after = before.replace(b"Hangzhou\n", b"Hangzhou\n- Drinks tea\n")
    page.write_bytes(after)
    (name,) = query(
        old_home / OLD / "ledger.db", "SELECT name FROM marks WHERE name LIKE 'commit:%'"
    )[0]
    journal = {
        "name": name if recorded else "commit:0",
        "changes": [["MEMORY.md", before.decode("latin-1"), after.decode("latin-1")]],
        "enqueue": [],
        "resolve": [approved],
    }
    (old_home / OLD / "journal.commit").write_text(json.dumps(journal))
    (old_home / OLD / "journal.draft").write_text('{"row": [')
    assert (approved in dshmem("pending")) != recorded
    assert page.read_bytes() == (after if recorded else before)


@pytest.mark.parametrize("kept", [0, 8192])
def test_a_damaged_ledger_is_set_aside_and_the_queue_is_kept(old_home, kept):
    ledger = old_home / OLD / "ledger.db"
    damaged = ledger.read_bytes()[:kept].ljust(ledger.stat().st_size, b"\xff")
    ledger.write_bytes(damaged)
    old_request(old_home, "Drinks tea").write_text("{")
    assert len(dshmem_json("pending")) == REQUESTS - 1
    assert "Uses pnpm" in dshmem("prompt")
    report = dshmem("doctor", ok=False)
    (aside,) = old_home.glob("dshmem/ledger.db.corrupt-*[0-9]")
    assert aside.name in report
    assert "cannot be read" in report
    assert aside.read_bytes() == damaged


@pytest.mark.parametrize("folder", ["", "memory", "dshmem"])
def test_a_read_only_home_reads_whole_and_migrates_later(old_home, folder):
    subprocess.run(["chmod", "-R", "a-w", old_home / folder], check=True)
    try:
        pending = dshmem_json("pending", prefix=UNPRIVILEGED)
        audit = dshmem_json("audit", prefix=UNPRIVILEGED)
        assert dshmem_json("search", "hugo", prefix=UNPRIVILEGED)["total"] == 1
        refusal = dshmem("approve", pending[0]["id"], ok=False, prefix=UNPRIVILEGED)
        assert "Permission denied" in refusal
    finally:
        subprocess.run(["chmod", "-R", "u+w", old_home], check=True)
    assert len(pending) == REQUESTS
    assert (pending, audit) == (dshmem_json("pending"), dshmem_json("audit"))


def test_what_a_running_old_process_queues_arrives_and_what_it_caches_is_forgotten(old_home):
    """Such a process starts a ledger and a queue of its own again, in the old place."""
    late, ledger = old_request(old_home, "Drinks tea"), old_home / OLD / "ledger.db"
    record, cached = json.loads(late.read_bytes()), ledger.read_bytes()
    late.unlink()
    with Memory(old_home) as memory:
        late.parent.mkdir()
        ledger.write_bytes(cached)
        late.write_text(json.dumps(record | {"waiting_until": times.now() + 600_000}))
        assert len(memory.pending()) == REQUESTS - 1
        assert late.exists()
        late.write_text(json.dumps(record))
        assert len(memory.pending()) == REQUESTS
        (entry,) = (entry for entry in memory.entries() if "Rails" in entry.text)
        memory.as_person().forget(memory.plan_forget(entry.id))
        assert not files_holding(old_home / "memory", "Rails")


def test_a_store_that_is_away_at_the_upgrade_is_migrated_when_it_is_back(old_home, tmp_path):
    (old_home / "memory").rename(tmp_path / "away")
    assert "STORE_MISSING" in dshmem("list", ok=False)
    with Memory(old_home) as memory:
        (tmp_path / "away").rename(old_home / "memory")
        assert len(memory.pending()) == REQUESTS
        assert len(memory.audit()) > 20
