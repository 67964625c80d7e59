"""`dshmem hook`: answers one event of a client, and never fails its turn."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from dshmem.domain.clients import Client
from dshmem.domain.text import visible
from dshmem.errors import DshmemError
from dshmem.hosts.clients.events import Event, read_event, reply_to
from dshmem.hosts.clients.link import ask_server, last_run_file
from dshmem.hosts.clients.traits import START_EVENT
from dshmem.hosts.clients.turns import concerns_memory, context_for
from dshmem.memory import Agent
from dshmem.system import disk
from dshmem.words import locale_language, say

GIVE_UP_SECONDS = 8

OpenAgent = Callable[[], AbstractContextManager[Agent]]


def run(client: Client, home: Path, open_agent: OpenAgent) -> None:
    watchdog = threading.Timer(GIVE_UP_SECONDS, _give_up)
    watchdog.daemon = True
    watchdog.start()
    event = None
    try:
        event = read_event(sys.stdin.buffer.read(), client)
        context = _context(client, home, event, open_agent)
    except Exception as error:
        language = locale_language()
        cause = error.report(language) if isinstance(error, DshmemError) else repr(error)
        print(f"dshmem: {visible(cause)}", file=sys.stderr)
        starting = event and event.hook_event_name == START_EVENT
        context = say(language, "clients.unavailable", cause=cause[:300]) if starting else ""
    watchdog.cancel()
    if event and context:
        print(reply_to(event, context))


def _context(client: Client, home: Path, event: Event, open_agent: OpenAgent) -> str:
    if not concerns_memory(event, client):
        return ""
    context = ask_server(home, client, event)
    if context is None:
        with open_agent() as agent:
            agent.keep_to_words()  # loading the model for one message would be a visible wait
            context = context_for(agent, client, event)
    if event.hook_event_name == START_EVENT:
        with suppress(OSError):
            disk.make_folder(last_run_file(home, client).parent)
            last_run_file(home, client).touch(0o600)
    return context


def _give_up() -> None:
    """Whatever holds it up, the turn goes on. The store is safe against an end at any moment."""
    print(say(locale_language(), "clients.gave_up", seconds=GIVE_UP_SECONDS), file=sys.stderr)
    sys.stderr.flush()
    os._exit(0)
