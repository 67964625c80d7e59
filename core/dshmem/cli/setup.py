"""Connecting to dsh, and checking the connection."""

import sys

from dshmem.cli.base import command, json_option, open_memory, option, show, show_json
from dshmem.cli.indexing import offer_model
from dshmem.domain.actor import Source


@command("install", "install", "--home /srv/dsh install")
def install() -> None:
    from dshmem.hosts.dsh.install import install

    memory = open_memory()
    show("\n".join(install(memory)))
    offer_model(memory)


@command("uninstall", "uninstall")
def uninstall() -> None:
    from dshmem.hosts.dsh.install import uninstall

    show("\n".join(uninstall(open_memory())))


@command("init", "init", "init --restore")
@option("restore", is_flag=True)
def init(restore: bool) -> None:
    memory = open_memory()
    memory.as_person(Source.CLI).start_afresh(restore=restore)
    show(memory.say("store.restored" if restore else "store.started", path=memory.root))


@command("doctor", "doctor")
@json_option
def doctor(as_json: bool) -> None:
    from dshmem.hosts.dsh.doctor import examine

    findings = examine(open_memory())
    lines = []
    for finding in findings:
        passed = "✓" if finding.confirmed else "?"
        lines.append(f"{passed if finding.ok else '✗'} {finding.text}")
    show_json([finding._asdict() for finding in findings]) if as_json else show("\n".join(lines))
    sys.exit(not all(finding.ok for finding in findings))
