"""Connecting to dsh and to other agents, and checking the connections."""

import sys

from dshmem.cli.base import choice_of, command, json_option, open_memory, option, show, show_json
from dshmem.cli.indexing import offer_model
from dshmem.domain.actor import Source
from dshmem.domain.clients import Client

agents_option = option("agent", "agents", type=choice_of(Client), multiple=True)


@command("install", "install", "install --agent claude-code", "--home /srv/dsh install")
@agents_option
def install(agents: tuple[str, ...]) -> None:
    from dshmem.hosts.clients import install as clients
    from dshmem.hosts.dsh.install import install

    memory = open_memory()
    for name in agents:
        show("\n".join(clients.install(memory, Client(name))))
    if not agents:
        show("\n".join([*install(memory), *clients.offers(memory)]))
    offer_model(memory)


@command("uninstall", "uninstall", "uninstall --agent codex")
@agents_option
def uninstall(agents: tuple[str, ...]) -> None:
    from dshmem.hosts.clients import install as clients
    from dshmem.hosts.dsh.install import uninstall

    memory = open_memory()
    for name in agents:
        show("\n".join(clients.uninstall(memory, Client(name))))
    if not agents:
        show("\n".join(uninstall(memory)))


@command("init", "init", "init --restore")
@option("restore", is_flag=True)
def init(restore: bool) -> None:
    memory = open_memory()
    memory.as_person(Source.CLI).start_afresh(restore=restore)
    show(memory.say("store.restored" if restore else "store.started", path=memory.root))


@command("doctor", "doctor")
@json_option
def doctor(as_json: bool) -> None:
    from dshmem.hosts.clients import install as clients
    from dshmem.hosts.dsh.doctor import examine

    memory = open_memory()
    findings = [
        *examine(memory, needs_dsh=not clients.any_connected(memory)),
        *clients.examine(memory),
    ]
    lines = []
    for finding in findings:
        passed = "✓" if finding.confirmed else "?"
        lines.append(f"{passed if finding.ok else '✗'} {finding.text}")
    show_json([finding._asdict() for finding in findings]) if as_json else show("\n".join(lines))
    sys.exit(not all(finding.ok for finding in findings))
