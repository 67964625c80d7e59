"""Through the TUI in a real pty. Times come from when the bytes were read, not parsed."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import psutil

from dshmem import Memory
from dshmem.domain.intent import Intent
from dshmem.domain.steps import EditNote
from tests.bench.timing import median, p95, report
from tests.support.helpers import Agent, until, write_note
from tests.support.terminal import Terminal

SIZE = (160, 45)


def stock(which):
    return Terminal(Path(__file__).with_name("stock.py"), which, program=sys.executable, size=SIZE)


def quiet(tui, seconds=0.12):
    """Parsing is left until the program is silent, so that it takes no processor from it."""
    time.sleep(seconds)
    while not tui.chunks or time.perf_counter() - tui.chunks[-1][0] < seconds:
        time.sleep(seconds / 2)


def shown_after(tui, started, *phrases):
    quiet(tui)
    return (until(lambda: tui.first_showing(*phrases), 120, lambda: tui.text) - started) * 1000


def start(bench):
    bare, frame, ready = [], [], []
    for _ in range(9):
        with stock("bare") as tui:
            bare.append(shown_after(tui, tui.started, "ready"))
        with Terminal(size=SIZE) as tui:
            quiet(tui, 0.6)
            frame.append(shown_after(tui, tui.started, "MEMORY.md", "3 pending"))
            ready.append(shown_after(tui, tui.started, f" {bench.size} "))
    baseline = ("a bare Textual app", median(bare))
    report("first usable frame", median(frame), baseline, 2 * median(bare))
    report(
        "search ready", median(ready), baseline, 3 * median(bare) if bench.size <= 10_000 else None
    )


def _keys(tui, bench, expected):
    times = []
    for query in bench.queries(25):
        for end in range(1, len(query) + 1):
            tui.expect()
            started = time.perf_counter()
            tui.send(query[end - 1])
            if query[end - 1] == " ":  # changes nothing that could be looked for
                quiet(tui)
                continue
            times.append(shown_after(tui, started, f" {query[:end]}", *expected[query[:end]]))
        tui.send("\x15")
        quiet(tui)
        tui.expect(f" {bench.size} ")
    return times


def typing(bench):
    with Memory(bench.home) as memory:
        typed = {query[:end] for query in bench.queries(25) for end in range(1, len(query) + 1)}
        found = {text: memory.search(text, 1, meaning=False) for text in typed}
        expected = {
            text: (f" {results.total} of ", *(hit.title[:6] for hit in results.hits))
            for text, results in found.items()
        }
    with stock("typing") as tui:
        tui.expect(f" {bench.size} ")
        theirs = _keys(tui, bench, expected)
    with Terminal(size=SIZE) as tui:
        tui.expect(f" {bench.size} ")
        tui.send("2/")
        quiet(tui, 0.5)
        ours = _keys(tui, bench, expected)
        tui.send("\r")
        pages = []
        for _ in range(5):
            quiet(tui)
            started = time.perf_counter()
            tui.send("\x1b[6~")
            quiet(tui)
            pages.append((tui.chunks[-1][0] - started) * 1000)
    report("key to results, median", median(ours), ("stock Input and list", median(theirs)))
    report(
        "key to results, p95",
        p95(ours),
        ("stock Input and list", p95(theirs)),
        p95(theirs) / 2 if bench.size <= 10_000 else None,
    )
    report("a page down, list and detail", median(pages))


def approval(bench):
    bench.policy("ask")
    appear, answer = [], []
    with Memory(bench.home) as memory, Terminal(size=SIZE) as tui, ThreadPoolExecutor() as pool:
        held = memory.pending()
        memory.as_person().decide_all(held, approve=False)
        tui.expect(f" {bench.size} ", "0 pending")

        def call(text):
            memory.call("memory", {"action": "add", "track": "agent", "text": text})
            return time.perf_counter()

        for number in range(25):
            quiet(tui)
            started = time.perf_counter()
            returned = pool.submit(call, f"fact {number}.")
            appear.append(shown_after(tui, started, f"add fact {number}."))
            tui.expect(f"+ fact {number}.", "▶")
            started = time.perf_counter()
            tui.send("a")
            answer.append((returned.result() - started) * 1000)
    report("request to its row on screen", median(appear), at_most=25)
    report("`a` to the tool's return", median(answer), at_most=50)


def _key_times(tui, keys):
    """From each key to the last byte that it brought within a tenth of a second."""
    times = []
    for key in keys:
        quiet(tui, 0.5)
        started, seen = time.perf_counter(), len(tui.chunks)
        tui.send(key)
        until(lambda seen=seen: len(tui.chunks) > seen)
        quiet(tui)
        first = tui.chunks[seen][0]
        last = max(when for when, _ in tui.chunks[seen:] if when < first + 0.1)
        times.append((last - started) * 1000)
    return times


def crowded(bench):
    """A key with a full queue, and with a megabyte on show."""
    bench.policy("ask")
    with Memory(bench.home) as memory:
        person = memory.as_person()
        person.decide_all(memory.pending(), approve=False)
        for number in range(500):
            agent = Agent(memory, f"s{number % 25}", f"/bench/queue{number % 5}")
            agent.note(f"Request {number}", f"Its text, number {number}.")
        with Terminal(size=SIZE) as tui:
            tui.expect("500 pending", "▶", f" {bench.size} ")
            # The rest of the first session, and then the next one of that project.
            listed = iter([*range(25, 500, 25), *range(5, 500, 25)])
            for key, what in (
                ("j", "down a row"),
                ("r", "reject, to the next card"),
                ("a", "approve, to the next card"),
            ):
                times = []
                for number in islice(listed, 9):
                    quiet(tui, 0.5)
                    tui.expect("▶")
                    started = time.perf_counter()
                    tui.send(key)
                    times.append(shown_after(tui, started, f"+ Request {number} "))
                report(f"500 requests: {what}", median(times), at_most=30)
            tui.send("/")
            report(
                "500 requests: a key of the filter", median(_key_times(tui, "request")), at_most=30
            )
        person.undo(*(row.seq for row in memory.audit(limit=9)))  # the notes that were approved
        person.decide_all(memory.pending(), approve=False)
        bodies = {"line": "words on one line " * 55_000, "note": "a short line here\n" * 55_000}
        for name, body in bodies.items():
            file = write_note(bench.root, "megabyte", "Megabyte", body, created="2099-01-01")
            memory.notes()
            with Terminal(size=SIZE) as tui:
                tui.expect("Megabyte")
                tui.send("2")
                quiet(tui)
                tui.send("g")
                tui.expect("╭─ Megabyte")
                report(f"a 1 MB {name}: a page down", median(_key_times(tui, "J" * 9)), at_most=30)
                onto = _key_times(tui, "jk" * 7)[1::2]
                report(f"a 1 MB {name}: onto its row", median(onto), at_most=30)
            file.unlink()


def idle(bench):
    with Memory(bench.home) as memory, Terminal(size=SIZE) as tui:
        tui.expect(f" {bench.size} ")
        process = psutil.Process(tui.process.pid)
        time.sleep(3)
        process.cpu_percent()
        time.sleep(30)
        report("idle CPU", process.cpu_percent(), at_most=0.5, unit="%")
        report(
            "idle memory",
            process.memory_info().rss / 1e6,
            at_most=120 if bench.size <= 10_000 else None,
            unit="MB",
        )
        ids, sizes = [note.id for note in memory.notes()[:50]], []
        for number in range(total := bench.options.changes + 1000):
            memory.as_person().apply(
                Intent.of(EditNote(ids[number % 50], title=f"Change {number}."))
            )
            if number in (999, (999 + total) // 2, total - 1):
                tui.expect(f"Change {number}.", seconds=300)
                sizes.append(process.memory_info().rss / 1e6)
        report(
            f"memory after {bench.options.changes:,} more live changes",
            sizes[-1],
            ("after the first 1,000", sizes[0]),
            unit="MB",
        )
        report("of which in the second half of them", sizes[-1] - sizes[-2], unit="MB")
