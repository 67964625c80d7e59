"""Past sessions of a workspace, searched through the harness."""

from collections.abc import Sequence

from dshmem.domain import times
from dshmem.gate.intent import Actor
from dshmem.hosts.dsh.wire import Wire
from dshmem.memory import Memory
from dshmem.prompting.reads import History, PastSession
from dshmem.prompting.schemas import ARGUMENTS
from dshmem.system.projects import locate

_SESSIONS_SEARCHED = 100


def past_sessions(wire: Wire, memory: Memory, actor: Actor) -> History:
    def search(query: str, limit: int) -> Sequence[PastSession]:
        since = times.now() - memory.settings()["recall.windowDays"] * times.DAY_MS
        records = wire.ask("sessions", [{"kind": "created-at", "from": max(since, 0)}]) or []
        headers = [
            record["header"] for record in records if record["header"]["id"] != actor.session
        ]
        folders = {header.get("cwd") for header in headers} - {None}
        here = {folder for folder in folders if actor.place.same_project(locate(folder))}
        headers = sorted(
            (h for h in headers if h.get("cwd") in here), key=lambda h: -h["createdAt"]
        )
        found: list[PastSession] = []
        for header in headers[:_SESSIONS_SEARCHED]:
            filters = [{"kind": "text", "text": query}]
            events = wire.ask("events", {"id": header["id"], "filters": filters})
            if texts := [
                event["text"] for event in events if not _is_memory_traffic(event["text"])
            ]:
                found.append(PastSession(header["id"], header["createdAt"], texts))
            if len(found) >= limit:
                break
        return found

    return search


def _is_memory_traffic(text: str) -> bool:
    """A call of a memory tool holds text that a person may have rejected."""
    return not ARGUMENTS.keys().isdisjoint(text.split("\n"))
