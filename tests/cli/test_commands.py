"""The real `dshmem` command."""

import json
import os
import resource
import subprocess

import pytest

from dshmem.cli.base import load_commands
from dshmem.cli.base import root as group
from tests.support.helpers import BIN, configure, dshmem, dshmem_json, memory_files, write_note

# Root ignores file modes unless it gives that power up.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override,-fowner"] if os.geteuid() == 0 else []


def call(tool, ok=True, **arguments):
    return dshmem("call", tool, json.dumps(arguments), "--session", "s1", ok=ok)


def test_from_call_to_undo(tmp_path):
    assert "Queued" in call("memory_write", title="部署 blog", content="Run hugo.", tags=["ops"])
    call("memory_write", title="部署 the blog", content="Run hugo!")
    first, second = dshmem_json("pending")
    assert [other["id"] for other in second["similar"]] == [first["id"]]
    assert "+ Run hugo." in dshmem("pending")
    dshmem("approve", first["id"], "--seal", first["seal"])
    dshmem("reject", second["id"], "--reason", "twice")
    (note,) = dshmem_json("list", "--tag", "OPS")
    assert (note["title"], note["tags"]) == ("部署 blog", ["ops"])
    found = dshmem_json("search", "部署", "--limit", "1")
    assert (found["total"], found["hits"][0]["id"], found["hits"][0]["snippet"]) == (
        1,
        note["id"],
        "Run hugo.",
    )
    assert "Run hugo." in dshmem("read", note["id"])
    assert note["id"] in dshmem("prompt")
    rows = dshmem_json("audit")
    assert [(r["action"], r["outcome"], r["source"]) for r in rows] == [
        ("note-add-denied", "rejected", "memory-tool"),
        ("note-add", "approved", "memory-tool"),
    ]
    assert "+ Run hugo." in dshmem("audit", rows[1]["seq"])
    dshmem("undo", rows[1]["seq"])
    assert dshmem_json("list") == dshmem_json("--home", tmp_path / "other", "audit") == []


def test_a_persons_own_edits(memory, monkeypatch):
    dshmem("add", "Likes tea", "--scope", "user-global", "--tag", "drink")
    dshmem("add", "--section", "环境", "--", "- Debian")
    dshmem("add", "-", "--title", "From stdin", input="第一行\r\nsecond")
    (entry,), (note,) = dshmem_json("list", "--entries"), dshmem_json("list")
    dshmem("edit", entry["id"][:8], "--text", "Likes coffee")
    monkeypatch.setenv("EDITOR", "sed -i s/Debian/Fedora/")
    dshmem("edit", "环境")
    assert dshmem_json("read", note["id"])["content"] == "第一行\nsecond"
    assert dshmem_json("persona", "warm")["preset"] == "warm"
    assert all(text in dshmem("prompt") for text in ("Likes coffee", "- Fedora", "colleague"))
    assert dshmem_json("budgets")[1] == {
        "track": "user",
        "scope": "user-global",
        "used": 12,
        "limit": 2000,
    }
    dshmem("remove", note["id"], "环境")
    dshmem("forget", entry["id"], input="n\n", ok=False)
    assert "git keep their own copies" in dshmem("forget", entry["id"], input="y\n")
    assert (memory.notes(), memory.entries(), memory.page().find("环境")) == ([], [], None)


def test_failures_give_code_and_cause(memory):
    assert call("memory", ok=False, action="add", text="x" * 2001).startswith(
        "BUDGET_EXCEEDED: user/workspace"
    )
    assert dshmem("call", "memory", "{oops", ok=False).startswith("INVALID_INPUT")
    assert dshmem("approve", "../x", ok=False).startswith("PROPOSAL_NOT_FOUND")
    assert dshmem("undo", "9" * 30, ok=False).startswith("ENTRY_NOT_FOUND")
    configure(memory, "language: zh")
    assert "没有名为" in dshmem("read", "nope", ok=False)


def test_control_characters_never_reach_the_terminal(agent, root):
    agent.add("a\x1b[8mb\u202ec\x9b")
    write_note(root, "n", "t\x1b[8m", "b\x1b]0;x\x07")
    assert "a␛[8mb‹U+202E›c‹U+009B›" in dshmem("pending")
    for arguments in (["pending", "--json"], ["list"], ["search", "b"], ["read", "n"], ["prompt"]):
        assert not set(dshmem(*arguments)) & set("\x1b\u202e\x9b\x07")


@pytest.mark.parametrize("variable", ["DSH_SHELL", "CLAUDECODE"])
def test_an_agents_shell_only_reads(auto, memory, project, monkeypatch, variable):
    note = auto.note("Kept").data["id"]
    request = auto.add("held \x1b").request.id
    before = memory_files(memory.root)
    monkeypatch.setenv(variable, "1")
    refused = [
        ["approve", request],
        ["reject", request],
        ["add", "x"],
        ["edit", note, "--text", "x"],
        ["remove", note],
        ["persona", "warm"],
        ["undo"],
        ["forget", note, "-y"],
        ["install"],
        ["uninstall"],
        ["call", "memory", '{"action": "add", "text": "x"}'],
    ]
    for arguments in refused:
        assert "memory_write" in dshmem(*arguments, ok=False)
    assert "Kept" in dshmem("search", "kept")
    assert "Kept" in call("memory_list")
    (project / "CLAUDE.md").write_text("- one\n- two\n")
    assert "Queued" in dshmem("import", "CLAUDE.md")
    assert [len(waiting.intent.steps) for waiting in memory.pending()] == [1, 2]
    assert memory_files(memory.root) == before


@pytest.mark.parametrize("ledger", ["closed", "open elsewhere", "missing"])
def test_a_read_only_store(agent, memory, root, ledger):
    write_note(root, "a", "Seen before", "x")
    memory.notes()
    request = agent.core("User", "- new").request.id
    if ledger != "open elsewhere":
        memory.close()
    if ledger == "missing":
        (memory.home / "dshmem/ledger.db").unlink()
    write_note(root, "b", "Seen now", "x")
    before = memory_files(root)
    subprocess.run(["chmod", "-R", "a-w", root], check=True)
    try:
        assert dshmem_json("search", "seen", prefix=UNPRIVILEGED)["total"] == 2
        assert "Seen now" in dshmem("prompt", prefix=UNPRIVILEGED)
        assert "No entries" in dshmem("call", "memory", '{"action": "query"}', prefix=UNPRIVILEGED)
        assert "Permission denied" in dshmem("approve", request, ok=False, prefix=UNPRIVILEGED)
        assert [waiting["id"] for waiting in dshmem_json("pending", prefix=UNPRIVILEGED)] == [
            request
        ]
    finally:
        subprocess.run(["chmod", "-R", "u+w", root], check=True)
    assert memory_files(root) == before


def limited(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


@pytest.mark.parametrize("room", [1_000, 60_000, 100_000])
def test_a_full_disk_keeps_the_old_content_and_the_request(agent, memory, root, room):
    request = agent.note("Large", "word " * 10_000).request.id
    memory.close()
    assert dshmem(
        "approve", request, ok=False, preexec_fn=limited(resource.RLIMIT_FSIZE, room)
    ).startswith("STORE_IO")
    assert dshmem_json("list") == list((root / "notes").iterdir()) == []
    dshmem("approve", request)


def test_past_a_limit_the_refusal_needs_little_memory_or_time(memory, project):
    with (project / "huge.json").open("wb") as huge:
        huge.truncate(2_000_000_000)
    (memory.root / "notes/huge.md").symlink_to(project / "huge.json")
    capped = {"preexec_fn": limited(resource.RLIMIT_AS, 600_000_000), "timeout": 60, "ok": False}
    assert "256,000,000" in dshmem("import", "huge.json", **capped)
    with (project / "huge.json").open("rb") as huge:
        assert "limit" in dshmem("add", "-", "--title", "t", stdin=huge, **capped)
    assert "1,000" in dshmem("search", "字" * 30_000, **capped)
    assert "4,000,000" in dshmem("doctor", **capped)


def test_import_and_export(memory, project, tmp_path):
    (project / "facts.json").write_text(
        json.dumps([{"memory": f"Fact number {n}"} for n in range(600)])
    )
    assert "nothing was changed" in dshmem("import", "facts.json", "--dry-run")
    assert not memory.entries()
    ran = subprocess.run(
        [BIN / "dshmem", "import", "facts.json"], capture_output=True, text=True, check=True
    )
    assert "600/600" in ran.stderr
    (project / "backup.json").write_text(dshmem("export"))
    dshmem("--home", tmp_path / "new", "import", "backup.json")
    assert memory_files(tmp_path / "new/memory") == memory_files(memory.root)
    dshmem("export", "--format", "hermes-memory-md", "--output", "hermes")
    assert "Fact number 0\n§\n" in (project / "hermes/USER.md").read_text()
    assert "exists" in dshmem("export", "--output", "backup.json", ok=False)


def test_doctor_says_how_to_mend(memory, root):
    (root / "MEMORY.md").write_text("x" * 3001)
    (root / "notes/gbk.md").write_bytes("中文".encode("gbk"))
    configure(memory, "langauge: zh")
    report = dshmem("doctor", ok=False)
    assert all(
        text in report
        for text in (
            "Save it as UTF-8",
            "Did you mean `language`",
            "3001 of 3000",
            "`dshmem install`",
        )
    )


def test_help_has_examples_and_completion_works():
    load_commands()
    for name, command in group.commands.items():
        assert f"dshmem {name}" in command.epilog or f" {name}" in command.epilog
    assert "dshmem search deploy" in dshmem("search", "--help")
    completing = {
        "_DSHMEM_COMPLETE": "bash_complete",
        "COMP_WORDS": "dshmem call memory_s",
        "COMP_CWORD": "2",
    }
    assert dshmem(env=os.environ | completing).strip() == "plain,memory_search"
