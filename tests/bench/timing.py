"""Timing, reporting, and what the parts of the benchmark share."""

import random
import re
import statistics
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.bench import corpus


@dataclass
class Bench:
    home: Path
    size: int
    options: Any

    @property
    def root(self):
        return self.home / "memory"

    def policy(self, name):
        (self.root / "config.yaml").write_text(f"writePolicy: {name}\n")

    def queries(self, count):
        """One to three words as they occur in the notes, so common words come up most."""
        rng = random.Random(self.options.seed)
        notes = list(corpus.generate(min(self.size, 1000), self.options.seed))
        words = (re.findall(r"[a-z]{3,}|[一-鿿]{2}", rng.choice(notes).body) for _ in range(count))
        return [" ".join(rng.sample(found, rng.randint(1, 3))) for found in words]


def timed(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - started) * 1000


def median(times):
    return statistics.median(times)


def p95(times):
    return sorted(times)[round(0.95 * (len(times) - 1))]


def report(what, figure, baseline=None, at_most=None, unit="ms"):
    """`baseline` is a name and a figure. `at_most` is the target, in the same unit."""
    line = f"  {what:<46}{figure:>9.2f} {unit:<3}"
    line += f"{baseline[0]:>30}{baseline[1]:>9.2f}" if baseline else " " * 39
    if at_most is not None:
        line += f"   target ≤{at_most:>8.2f}  {'met' if figure <= at_most else 'MISSED'}"
    print(line.rstrip(), flush=True)
