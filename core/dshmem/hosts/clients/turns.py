"""What memory adds at the start of a client's session, and to each message."""

from dshmem.domain.clients import Client
from dshmem.hosts.clients.events import Event, Start
from dshmem.hosts.clients.gemini import last_compaction
from dshmem.hosts.clients.traits import START_EVENT, TRAITS
from dshmem.memory import Agent
from dshmem.system.projects import locate

_RECALL_SECONDS = 1.25  # enough for a server's model to come back after a pause


def concerns_memory(event: Event, client: Client) -> bool:
    """A subagent's events carry its parent's session, whose news they must not use up."""
    known = event.hook_event_name in (START_EVENT, TRAITS[client].message_event)
    return known and bool(event.session_id) and not event.agent_id


def start_over(agent: Agent, client: Client, event: Event) -> None:
    """What was meant for the session never reached it, so its next message brings the block."""
    agent.at(locate(event.cwd), client.value, event.session_id).compacted("")


def context_for(agent: Agent, client: Client, event: Event) -> str:
    traits = TRAITS[client]
    agent = agent.at(locate(event.cwd), client.value, event.session_id)
    agent.introduce(client.value, event.session_title or "")
    if event.hook_event_name == START_EVENT:
        resumed = event.source == Start.RESUME
        anew = not (resumed and traits.keeps_context_on_resume)
        if event.source == Start.COMPACT or (resumed and anew):
            agent.compacted("")
        return agent.untold(traits.room, anew=anew)
    compaction = None if traits.announces_compaction else last_compaction(event.transcript_path)
    if compaction and agent.was_frozen_before(compaction):
        agent.compacted("")
    recalled = agent.hear(event.message, seconds=_RECALL_SECONDS).text
    return "\n\n".join(filter(None, [agent.untold(traits.room.beside(recalled)), recalled]))
