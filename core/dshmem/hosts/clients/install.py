"""Connects a client, disconnects it and checks it. Each returns what to tell the person."""

from collections.abc import Iterator
from contextlib import suppress

from dshmem.domain import times
from dshmem.domain.clients import Client
from dshmem.domain.settings import Policy
from dshmem.errors import DshmemError, from_os_error
from dshmem.hosts.clients.link import last_run_file
from dshmem.hosts.clients.setup import Setup, is_present
from dshmem.hosts.dsh.doctor import Finding
from dshmem.memory import Memory
from dshmem.system import disk
from dshmem.system.shell import refuse_in_agent_shell


def install(memory: Memory, client: Client) -> list[str]:
    refuse_in_agent_shell()
    setup, say = Setup(client, memory.home), memory.say
    setup.connect()
    switch = setup.switched_off_by
    setup.save()
    if setup.hooks.changed:
        disk.remove(last_run_file(memory.home, client))
    paths = ", ".join(str(file.path) for file in setup.files)
    report = [say("clients.connected", product=client.product, paths=paths)]
    report.append(say(f"clients.next_{client}"))
    if switch:
        report.append(say("clients.switched_off", product=client.product, setting=switch))
    policy = memory.settings().write_policy
    return [*report, say("clients.asks" if policy is Policy.ASK else f"setup.policy_{policy}")]


def uninstall(memory: Memory, client: Client) -> list[str]:
    refuse_in_agent_shell()
    setup = Setup(client, memory.home)
    setup.disconnect()
    setup.save()
    disk.remove(last_run_file(memory.home, client))
    if setup.has_hooks:
        return [memory.say("clients.hook_left", product=client.product, path=setup.hooks.path)]
    key = "clients.disconnected" if setup.changed else "clients.was_not_connected"
    return [memory.say(key, product=client.product, path=memory.root)]


def offers(memory: Memory) -> list[str]:
    """A line for each client on this machine. Nothing of theirs is changed."""
    return [finding.text for finding in examine(memory)]


def examine(memory: Memory) -> Iterator[Finding]:
    for client in filter(is_present, Client):
        try:
            yield _examine(memory, client)
        except (DshmemError, OSError) as fault:
            error = from_os_error(fault) if isinstance(fault, OSError) else fault
            yield Finding(False, f"{client.product}: {memory.say(error.key, **error.details)}")


def any_connected(memory: Memory) -> bool:
    for client in Client:
        with suppress(DshmemError, OSError):  # `examine` reports it
            if Setup(client, memory.home).is_connected:
                return True
    return False


def _examine(memory: Memory, client: Client) -> Finding:
    def say(key: str, **values: object) -> str:
        return memory.say(key, product=client.product, agent=client, **values)

    setup = Setup(client, memory.home)
    if not setup.is_connected:
        return Finding(True, say("clients.found"), confirmed=False)
    if not setup.has_hooks:
        return Finding(True, say("clients.server_only"), confirmed=False)
    setup.connect()
    if setup.changed:
        return Finding(False, say("clients.outdated", paths=", ".join(map(str, setup.changed))))
    if switch := setup.switched_off_by:
        return Finding(False, say("clients.switched_off", setting=switch))
    ran = last_run_file(memory.home, client)
    if not ran.exists():
        text = f"{say('clients.never_ran')} {say(f'clients.next_{client}')}"
        return Finding(True, text, confirmed=False)
    when = times.local(int(ran.stat().st_mtime * 1000), "%Y-%m-%d %H:%M")
    return Finding(True, say("clients.works", time=when))
