"""Through the library."""

import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
from pathlib import Path

from dshmem import Memory
from dshmem.domain.actor import Source
from dshmem.domain.audit import AuditFilter, AuditKind, AuditRow
from dshmem.domain.intent import Action
from dshmem.exchange.exporting import as_one_text
from dshmem.system.projects import locate
from tests.bench import corpus
from tests.bench.timing import median, p95, report, timed
from tests.support.helpers import Agent

QUESTIONS = {
    "English": "why did we decide to retry the database migration on staging instead of rolling back the release after the timeout?",
    "Chinese": "为什么我们决定在测试环境里重试数据库的部署而不是在超时之后回滚这个版本？",
}


def first_load(bench):
    """Also gives the store entries of 20 workspaces, and its audit rows."""
    with Memory(bench.home) as memory:
        report("first load of the store", timed(memory.notes))
        bench.policy("auto")
        for number, note in enumerate(corpus.generate(400, 0)):
            Agent(memory, workspace=f"/bench/{number % 20}" if number % 20 else None).add(
                note.body[:80]
            )
        memory.as_person().keep(memory.unreviewed())
        row = AuditRow(
            Action.ADD, AuditKind.ENTRY, Source.TOOL, ts=1, session="s", text="A filler row " * 6
        )
        with memory._store.ledger.transaction():
            for _ in range(bench.options.audit_rows):
                memory._store.audit.add(row)
        for number in range(3):
            Agent(memory).note(f"Held {number} \x1b")


def search(bench):
    queries = bench.queries(200 if bench.size <= 10_000 else 40)
    db = sqlite3.connect(":memory:")
    db.execute("CREATE TABLE notes (id, text)")
    db.executemany(
        "INSERT INTO notes VALUES (?, ?)",
        ((n.id, n.text()) for n in corpus.generate(bench.size, bench.options.seed)),
    )

    def scan(query):
        tests = " OR ".join(["instr(lower(text), ?)"] * len(query.split()))
        return db.execute(f"SELECT id FROM notes WHERE {tests}", query.split()).fetchall()

    def grep(query):
        patterns = [part for word in query.split() for part in ("-e", word)]
        subprocess.run(
            ["rg", "-ilF", *patterns, bench.root / "notes"], capture_output=True, check=False
        )

    with Memory(bench.home) as memory:

        def uncached(query):
            memory._parts.retrieval.catalog.index.forget_terms()
            return timed(memory.search, query, 50)

        memory.search("load")
        ours = list(map(uncached, queries))
        for language, question in QUESTIONS.items():
            report(f"long question, {language}", median([uncached(question) for _ in range(9)]))
    judged = bench.size >= 10_000
    for name, rival in {
        "SQLite instr scan": scan,
        **({"rg -ilF": grep} if shutil.which("rg") else {}),
    }.items():
        theirs = [timed(rival, query) for query in queries]
        report(
            "search, median",
            median(ours),
            (name, median(theirs)),
            median(theirs) / 10 if judged else None,
        )
        report("search, p95", p95(ours), (name, p95(theirs)), p95(theirs) / 2 if judged else None)


def _writes(home):
    with Memory(home) as memory:
        (memory.root / "config.yaml").write_text("writePolicy: auto\n")
        notes = [{"title": note.title, "content": note.body} for note in corpus.generate(60, 0)]
        times = [timed(memory.call, "memory_write", note) for note in notes]
        memory.as_person().undo(*(row.seq for row in memory.unreviewed()))
    return median(times)


def write(bench):
    def rewrite_index():
        index = json.loads((bench.root / "index.json").read_bytes())
        (bench.home / "copy.tmp").write_bytes(
            json.dumps(index, ensure_ascii=False, indent=2).encode()
        )
        os.replace(bench.home / "copy.tmp", bench.home / "copy.json")

    ours, theirs = _writes(bench.home), median([timed(rewrite_index) for _ in range(9)])
    report(
        "one durable write",
        ours,
        ("index.json with json", theirs),
        theirs / 10 if bench.size >= 10_000 else None,
    )
    with tempfile.TemporaryDirectory() as small:
        corpus.write(Path(small, "memory"), 100, bench.options.seed)
        base = _writes(small)
    report("one durable write", ours, ("the same on 100 notes", base), 2 * base)


def features(bench):
    bench.policy("auto")
    with Memory(bench.home) as memory, tempfile.TemporaryDirectory() as folder:
        agent, place = Agent(memory), locate()
        memory.search("load")
        request = agent.note("Deploy the database", "Retry the migration on staging. \x1b").request
        report(
            "review card with similar items",
            median([timed(memory.card, request) for _ in range(9)]),
        )
        memory.as_person().reject(request.id)
        seqs = [agent.core("User", f"- line {number}").data["seq"] for number in range(50)]
        report("history of a section, 50 versions", timed(memory.history, memory.item("User")))
        report("undo", median([timed(memory.as_person().undo, seq) for seq in seqs]))
        report(
            "a page of the audit log",
            median([timed(memory.audit, AuditFilter(), 100) for _ in range(9)]),
        )
        report(
            "audit search with no match", timed(memory.audit, AuditFilter(text="no such text"), 100)
        )
        backup = Path(folder, "backup.json")
        report(
            "export a backup",
            timed(
                lambda: backup.write_bytes(
                    as_one_text(memory.export("dshmem-backup", place)).encode()
                )
            ),
        )
        with Memory(folder) as empty:
            report(
                "import that backup",
                timed(lambda: empty.as_person().apply_import(empty.read_import(backup, place))),
            )
            report("undo that import", timed(empty.as_person().undo))
