"""Checks the store, the settings and the connection, and says how to mend each fault."""

import json
import shlex
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from dshmem.domain import times
from dshmem.domain.files import CONFIG
from dshmem.domain.kinds import Layer
from dshmem.domain.place import Place
from dshmem.errors import DshmemError
from dshmem.hosts.dsh.install import connection, read_patch
from dshmem.hosts.dsh.predecessors import active_predecessors
from dshmem.hosts.dsh.relay import last_run
from dshmem.memory import MODEL_MEGABYTES, Memory, ModelState
from dshmem.system.projects import locate

OLDEST_DSH = "0.1.5"
_PROJECT_LAYERS = (Layer.USER_PROJECT, Layer.AGENT_PROJECT)


class Finding(NamedTuple):
    ok: bool
    text: str
    confirmed: bool = True  # False where no fault was found, but nothing shows that it works


def examine(memory: Memory, *, needs_dsh: bool = True) -> list[Finding]:
    findings: list[Finding] = []
    for check in (_store, _project, _budgets, _meaning, partial(_connection, needed=needs_dsh)):
        try:
            findings += check(memory)
        except DshmemError as error:
            findings.append(Finding(False, memory.say(error.key, **error.details)))
    return list(dict.fromkeys(findings))  # a missing store fails every check alike


def _store(memory: Memory) -> Iterator[Finding]:
    say = memory.say
    memory.verify_ledger()
    counts = {
        "notes": len(memory.notes()),
        "entries": len(memory.entries()),
        "pending": len(memory.pending()),
    }
    yield Finding(True, say("setup.store", path=memory.root, **counts))
    if not memory.writable:
        yield Finding(False, say("setup.read_only", path=memory.root))
    problems = memory.problems()
    yield from (Finding(False, say(error.key, **error.details)) for _, error in problems)
    if not any(problem.path == CONFIG for problem in problems):
        settings = memory.settings()
        yield Finding(
            True,
            say(
                "setup.settings" if settings.enabled else "error.disabled",
                policy=settings.write_policy,
            ),
        )


def _project(memory: Memory) -> Iterator[Finding]:
    for other in memory.other_projects(locate()):
        if other.maybe_this_one:
            name = " ".join(filter(None, [other.workspace, other.origin]))
            argument = shlex.quote(other.origin or other.workspace)
            text = memory.say("setup.maybe_this_project", name=name, argument=argument)
            yield Finding(True, text, confirmed=False)


def _budgets(memory: Memory) -> Iterator[Finding]:
    over = {}
    for place in {Place(), *(entry.place for entry in memory.entries())}:
        for usage in memory.budgets(place):
            if usage.used > usage.limit:
                where = place.workspace if usage.target in _PROJECT_LAYERS else ""
                over[f"{usage.target} {where}".strip()] = usage
    for name, usage in sorted(over.items()):
        yield Finding(
            False, memory.say("setup.over_budget", name=name, used=usage.used, limit=usage.limit)
        )


def _meaning(memory: Memory) -> Iterator[Finding]:
    state = memory.model_state(verify=True)
    text = memory.say(f"meaning.{state}", size=MODEL_MEGABYTES)
    yield Finding(state is not ModelState.BROKEN, text, confirmed=state is not ModelState.ABSENT)


def _connection(memory: Memory, *, needed: bool) -> Iterator[Finding]:
    say, row = memory.say, connection(memory.home)
    if row is None:
        yield Finding(not needed, say("setup.not_connected"), confirmed=needed)
        return
    for plugin in active_predecessors(memory.home, read_patch(memory.home)[1] or ""):
        yield Finding(False, say("setup.rival", plugin=plugin.package))
    config = row.get("config") or {}
    cause = _start_bridge(str(config.get("python")), str(config.get("home")))
    if not Path(str(row.get("name"))).is_file():
        cause = say("error.import_missing", where=row.get("name"))
    elif Path(str(config.get("home"))) != memory.home:
        cause = say("setup.other_home", path=config.get("home"))
    if cause:
        yield Finding(False, say("setup.bridge_broken", cause=cause))
    else:
        yield Finding(True, say("setup.bridge_ok"))
    moment = last_run(memory.home)
    if moment is None:
        yield Finding(True, say("setup.never_ran", oldest=OLDEST_DSH), confirmed=False)
    else:
        when = times.local(moment, "%Y-%m-%d %H:%M")
        yield Finding(True, say("setup.last_ran", when=when, oldest=OLDEST_DSH))


def _start_bridge(python: str, home: str) -> str:
    """Starts the bridge as dsh would. Returns what went wrong, if anything did."""
    command = [python, "-P", "-m", "dshmem.hosts.dsh.bridge", home, "--once"]
    question = json.dumps({"method": "budgets"})
    try:
        ran = subprocess.run(
            command,
            input=question,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=60,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return (
        ""
        if '"result"' in ran.stdout
        else (ran.stderr or ran.stdout).strip().rpartition("\n")[2] or "?"
    )
