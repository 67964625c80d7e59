"""The command that other agents' hooks run."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from dshmem.cli.base import command
from dshmem.domain.actor import Actor, Source
from dshmem.domain.clients import Client
from dshmem.domain.limits import checked_choice
from dshmem.memory import Memory
from dshmem.memory.door import find_home


@command("hook", "hook claude-code < event.json")
@click.argument("name", metavar="AGENT")  # no Choice: its exit status of 2 would block the turn
def hook(name: str) -> None:
    from dshmem.hosts.clients.hook import run
    from dshmem.memory import Agent

    home = find_home(click.get_current_context().find_root().params["home"])

    @contextmanager
    def open_agent() -> Iterator[Agent]:
        with Memory(home) as memory:
            yield memory.as_agent(Actor(Source.MCP))

    run(checked_choice(Client, name, "AGENT"), home, open_agent)
