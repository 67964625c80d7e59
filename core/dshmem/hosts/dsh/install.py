"""Connects dshmem to every dsh profile, taking over from the two plugins, and disconnects it."""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from dshmem.domain.actor import Source
from dshmem.domain.import_formats import Format
from dshmem.domain.intent import set_settings
from dshmem.domain.settings_text import UNUSED, check_settings
from dshmem.domain.text import decode, encode
from dshmem.errors import DshmemError, Json
from dshmem.hosts.dsh.patchfile import PATCH, ROW_ID, own_row, with_rows, without_rows
from dshmem.hosts.dsh.predecessors import MEMENTO, Predecessor, active_predecessors
from dshmem.hosts.dsh.relay import PACKAGED, last_run_file, relay_file
from dshmem.memory import Memory
from dshmem.system import disk
from dshmem.system.projects import locate
from dshmem.system.shell import refuse_in_agent_shell


def read_patch(home: Path) -> tuple[bytes | None, str | None]:
    reading = disk.read(home, PATCH)
    if reading.fault:
        raise reading.fault
    return reading.data, None if reading.data is None else decode(reading.data, str(home / PATCH))


def connection(home: Path) -> Json | None:
    """dshmem's row in the home's patch file, if it has one."""
    return own_row(read_patch(home)[1] or "", str(home / PATCH))


def _replaced(row: Json | None) -> list[str]:
    return list(((row or {}).get("config") or {}).get("replaces") or [])


def install(memory: Memory) -> list[str]:
    """Returns what to tell the person. A plugin is turned off only once its data is across."""
    refuse_in_agent_shell()
    home, say, path = memory.home, memory.say, str(memory.home / PATCH)
    data, text = read_patch(home)
    already = _replaced(connection(home))
    others = None if text is None else without_rows(text, path)
    plugins, report = active_predecessors(home, others or ""), []
    for plugin in plugins:
        if plugin.row_id not in already:
            report += _take_over(memory, plugin) if plugin.package == MEMENTO else []
            report.append(say("setup.turned_off", plugin=plugin.package))
    config = {
        "python": sys.executable,
        "home": str(home),
        "store": str(memory.root),
        "replaces": [plugin.row_id for plugin in plugins],
        "unavailable": say("model.unavailable"),
    }
    rows: list[Json] = [{"id": plugin.row_id, "disabled": True} for plugin in plugins]
    rows.append({"insert": [{"id": ROW_ID, "name": str(relay_file(home)), "config": config}]})
    disk.replace(relay_file(home), PACKAGED.read_bytes())
    if (new := with_rows(others, path, rows)) != text:
        disk.replace(home / PATCH, encode(new, data))
    leftover = _memento_database(memory)
    if leftover.is_file() and not any(plugin.package == MEMENTO for plugin in plugins):
        report.append(say("setup.leftover", path=leftover))
    policy = memory.settings().write_policy
    return [*report, say("setup.connected", path=path), say(f"setup.policy_{policy}")]


def _leaves(tree: Json, above: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], object]]:
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*above, key))
        elif value not in (None, "") and key not in UNUSED:
            yield (*above, key), value


def _take_over(memory: Memory, plugin: Predecessor) -> list[str]:
    say, own, report, copied = memory.say, memory.settings(), [], {}
    for keys, value in _leaves(plugin.config):
        name, tree = ".".join(keys), value
        for key in reversed(keys):
            tree = {key: tree}
        try:
            check_settings(tree)
        except DshmemError as error:
            report.append(
                say("setup.setting_skipped", key=name, cause=say(error.key, **error.details))
            )
            continue
        if name not in own.given and keys[-1] not in own.write_policies:
            copied[keys] = value
    if copied:
        memory.as_person(Source.CLI).apply(set_settings(copied))
        report.append(say("setup.settings_copied", keys=", ".join(map(".".join, copied))))
    database = _memento_database(memory)
    return report + (_bring_entries(memory, database) if database.is_file() else [])


def _memento_database(memory: Memory) -> Path:
    return memory.home / os.path.expanduser(memory.settings().db_path or "dsh-memento/memory.db")


def _bring_entries(memory: Memory, database: Path) -> list[str]:
    """Budgets are lifted, so that whatever was injected before still is."""
    plan = memory.read_import(database, locate(), Format.MEMENTO_DATABASE)
    unbudgeted = plan._replace(incoming=replace(plan.incoming, budgeted=False))
    plan = memory.as_person(Source.CLI).apply_import(unbudgeted).plan
    counts = Counter(planned.item.place.workspace for planned in plan.items)
    everywhere = memory.say("common.everywhere")
    return [
        plan.summary(memory.say),
        *(f"  {n:>4}  {name or everywhere}" for name, n in sorted(counts.items())),
    ]


def uninstall(memory: Memory) -> list[str]:
    refuse_in_agent_shell()
    home, say = memory.home, memory.say
    (data, text), row = read_patch(home), connection(home)
    if text is None or row is None:
        return [say("setup.not_connected")]
    rest = without_rows(text, str(home / PATCH))
    if rest is None:
        disk.remove(home / PATCH)
    else:
        disk.replace(home / PATCH, encode(rest, data))
    disk.remove(relay_file(home))
    disk.remove(last_run_file(home))
    report = [say("setup.turned_on", plugin=name) for name in _replaced(row)]
    return [*report, say("setup.disconnected", path=memory.root), say("setup.take_back")]
