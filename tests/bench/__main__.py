"""Times every feature beside its baseline and target: `python -m tests.bench --help`."""

import argparse
import compileall
import os
import platform
import shutil
import tempfile
from pathlib import Path

import dshmem
import dshmem_tui
from dshmem.search.meaning.model import Model
from dshmem.system.shell import AGENT_SHELL_VARIABLES
from tests.bench import (
    corpus,
    hooks,
    library,
    model,
    processes,
    quality,
    relations,
    syncing,
    terminal,
    tidying,
)
from tests.bench.timing import Bench

PARTS = {
    "search": library.search,
    "write": library.write,
    "features": library.features,
    "cli": processes.cli,
    "bridge": processes.bridge,
    "mcp": processes.mcp,
    "hook": hooks.hook,
    "sync": syncing.sync,
    "start": terminal.start,
    "typing": terminal.typing,
    "approval": terminal.approval,
    "crowded": terminal.crowded,
    "idle": terminal.idle,
    "meaning": model.meaning,
    "memory": model.memory_use,
    "tidy": tidying.speed,
    "likeness": None,
    "quality": None,  # it has stores of its own
}


def main():
    parser = argparse.ArgumentParser("python -m tests.bench", description=__doc__)
    parser.add_argument("--notes", type=int, nargs="+", default=[100, 10_000], help="store sizes")
    parser.add_argument(
        "--audit-rows", type=int, default=0, help="pad the audit log to this length"
    )
    parser.add_argument("--changes", type=int, default=10_000, help="live changes for `idle`")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument(
        "--sets", type=Path, metavar="FOLDER", help=f"for `quality`: {quality.PUBLIC_SETS}"
    )
    options = parser.parse_args()
    options.model = Model.from_setting()
    timed_parts = [PARTS[name] for name in options.only if PARTS[name]]
    for name in AGENT_SHELL_VARIABLES:
        os.environ.pop(name, None)
    for package in (dshmem, dshmem_tui):  # as an install does
        compileall.compile_dir(Path(package.__file__).parent, quiet=1)
    os.environ["LANG"] = "C.UTF-8"
    print(
        f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}, seed {options.seed}"
    )
    with tempfile.TemporaryDirectory(prefix="dshmem-bench-") as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        if "quality" in options.only:
            quality.figures(options.model, Path(folder), options.sets or Path(folder))
        if "likeness" in options.only:
            relations.figures(options.model, Path(folder), options.sets)
            tidying.figures(options.model, Path(folder))
        for size in options.notes if timed_parts else []:
            print(f"\n{size:,} notes")
            home = Path(folder, "home")
            corpus.write(home / "memory", size, options.seed)
            os.environ["DSH_HOME"] = str(home)
            bench = Bench(home, size, options)
            library.first_load(bench)
            for part in timed_parts:
                part(bench)
            shutil.rmtree(home)


main()
