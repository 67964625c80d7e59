"""Speed and memory with the embedding model."""

import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil

from dshmem import Memory
from dshmem.search.meaning.encoder import IDLE_SECONDS
from dshmem.system.projects import locate
from tests.bench import labelled
from tests.bench.timing import median, p95, report, timed
from tests.support.helpers import BIN, until, write_note
from tests.support.terminal import Terminal

_BARE_LOAD = """
import pathlib, sys
from dshmem.search.meaning.transformer import Transformer
Transformer(pathlib.Path(sys.argv[1])).embed(["deploy database"])
"""


def _run(*command):
    subprocess.run(command, capture_output=True, check=False)


@contextmanager
def _embedded(bench):
    """The other parts of the benchmark find no model, and go by words."""
    model = bench.options.model
    model.fetch()
    (bench.root / "config.yaml").write_text(f"search:\n  model: '{model.folder}'\n")
    with Memory(bench.home) as memory:
        if (taken := timed(memory.embed) / 1000) > 2:
            report("embedding every note", taken, unit="s")
    yield
    bench.policy("auto")


def meaning(bench):
    judged = bench.size >= 10_000
    with _embedded(bench):
        with Memory(bench.home) as memory:
            memory.watch()
            retrieval, here = memory._parts.retrieval, locate()
            until(lambda: memory.search("load").used_meaning)

            def uncached(work, *arguments):
                retrieval.catalog.index.forget_terms()
                return timed(work, *arguments)

            queries = bench.queries(200)
            ours = [uncached(memory.search, query, 50) for query in queries]
            messages = [*labelled.own_needing(), *labelled.own_needless()]
            recalls = [uncached(retrieval.recall, message.text, here) for message in messages]
        baseline = None
        if shutil.which("rg"):
            patterns = ([part for word in q.split() for part in ("-e", word)] for q in queries)
            greps = [timed(_run, "rg", "-ilF", *p, bench.root / "notes") for p in patterns]
            baseline = ("rg -ilF", median(greps))
        target = baseline[1] / 6 if judged and baseline else None
        report("search with meaning, median", median(ours), baseline, target)
        report("search with meaning, 95th percentile", p95(ours))
        report("recall, median", median(recalls), at_most=15)
        report("recall, 95th percentile", p95(recalls))

        bare = (sys.executable, "-c", _BARE_LOAD, bench.options.model.converted)
        command = (BIN / "dshmem", "search", "deploy database")
        pairs = [(timed(_run, *command), timed(_run, *bare)) for _ in range(11)]
        whole, load = map(median, zip(*pairs, strict=True))
        report("dshmem search with meaning", whole, ("the model's bare load", load), 2 * load)


def _megabytes(process):
    return sum(p.memory_info().rss for p in [process, *process.children(recursive=True)]) / 1e6


def memory_use(bench):
    """Of the TUI with its child, while it searches and embeds, and once the model is let go."""
    with _embedded(bench), Terminal() as tui:
        tui.expect("MEMORY.md")
        process, peak = psutil.Process(tui.process.pid), 0
        write_note(bench.root, "just-now", "Just now", f"Written at {time.time()}. " * 100)
        until(process.children)
        for key in "/how we fix the api when it times out":
            tui.send(key)
            time.sleep(0.15)
            peak = max(peak, _megabytes(process))
        report("memory of the TUI and the model, in use", peak, at_most=350, unit="MB")
        psutil.wait_procs(process.children(), 2 * IDLE_SECONDS)
        time.sleep(10)  # the vectors go a few seconds after the model
        report("memory of the TUI, idle again", _megabytes(process), at_most=120, unit="MB")
    (bench.root / "notes/just-now.md").unlink()
