"""Writers that are killed at random, under two TUIs: `python -m tests.bench.soak [SECONDS]`."""

import json
import multiprocessing
import os
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from itertools import count
from pathlib import Path

from dshmem import DshmemError, Memory
from dshmem.system.shell import AGENT_SHELL_VARIABLES
from tests.support.helpers import Agent
from tests.support.terminal import Terminal

WRITERS, LAYER = 8, 2000


def write(home, name):
    """Logs each write only after it has been acknowledged."""
    with Memory(home) as memory, Path(home, f"{name}.log").open("a", buffering=1) as log:
        agent = Agent(memory, name, home)
        for number in count():
            token = f"<{name}-{number}>"
            if number % 20 == 0:
                agent.core(f"Log {number % 7}", token)
            elif number % 20 == 1:
                memory.as_person().approve(
                    agent.add(token, track="agent").request.id
                ) if number < 20 else agent.note("部署", token)
            elif number % 4 == 2:
                with suppress(
                    DshmemError
                ):  # the layer is kept full, and others race for its entries
                    agent.call(
                        "memory",
                        action="consolidate",
                        matches=[text for text in agent.texts if text.endswith("字")][-2:],
                        text=f"{token} merged".ljust(300, "字"),
                    )
                with suppress(DshmemError):
                    agent.add(token.ljust(200, "字"))
                assert memory.budgets(agent.actor.place)[2].used <= LAYER
                continue
            else:
                agent.note("部署", token)
            log.write(token + "\n")
            time.sleep(random.random() / 10)


def main(seconds):
    for name in AGENT_SHELL_VARIABLES:
        os.environ.pop(name, None)
    context, names, kills = multiprocessing.get_context("spawn"), count(), 0
    with tempfile.TemporaryDirectory(prefix="dshmem-soak-") as home:
        with Memory(home) as memory:
            budgets = "budgets: {core: 3000000, agent: {workspace: 3000000}}"
            (memory.root / "config.yaml").write_text(
                f"writePolicy: auto\nwritePolicies: {{agent/workspace: ask}}\n{budgets}\n"
            )

        def start():
            process = context.Process(target=write, args=(home, f"w{next(names)}"))
            process.start()
            return process

        with Terminal("--home", home) as first, Terminal("--home", home) as second:
            writers, end = [start() for _ in range(WRITERS)], time.monotonic() + seconds
            while time.monotonic() < end:
                time.sleep(random.random())
                assert all(writer.is_alive() for writer in writers), "a writer failed"
                victim = writers.pop(random.randrange(WRITERS))
                victim.kill()
                victim.join()
                writers.append(start())
                kills += 1
                del first.chunks[:], second.chunks[:]
            for writer in writers:
                writer.kill()
                writer.join()
            assert first.process.poll() is second.process.poll() is None, "a TUI ended"
        with Memory(home) as memory:
            notes = memory.notes()
            stored = Counter(
                memory.page().text.split() + [entry.text for entry in memory.entries()]
            )
            stored.update(hit.text for hit in memory.search("", len(notes)).hits)
            actions, problems = Counter(row.action for row in memory.audit()), memory.problems()
        acknowledged = [
            token for log in Path(home).glob("*.log") for token in log.read_text().split()
        ]
        faults = {
            "lost": sum(not stored[token] for token in acknowledged),
            "doubled": sum(stored[token] > 1 for token in acknowledged),
            "notes without an audit row": len(notes) - actions["note-add"],
            "notes missing from index.json": len(notes)
            - len(json.loads(Path(home, "memory/index.json").read_bytes())["notes"]),
            "taken for outside edits": actions["external"] - 1,  # config.yaml was one
            "damaged or left over": len(problems) + len(list(Path(home).rglob("*.tmp-*"))),
        }
    print(
        f"{seconds} s, {kills} kills, {len(acknowledged)} acknowledged writes, {actions['consolidate']} consolidations: {faults}"
    )
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 600)
