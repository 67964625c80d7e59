"""Past sessions of a workspace, searched through the harness.

dsh's logs also hold everything that was put before the model, including memory that has since been
rejected or forgotten. So an event is returned only if its source is one of those listed here.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from enum import StrEnum
from functools import cache
from pathlib import Path

from dshmem.domain import times
from dshmem.domain.actor import Actor
from dshmem.domain.files import private_folder
from dshmem.domain.sessions import History, PastSession
from dshmem.domain.text import digest, fold, one_line
from dshmem.errors import Json
from dshmem.hosts.dsh.wire import Wire
from dshmem.memory import Memory
from dshmem.system import disk
from dshmem.system.identity import same_project
from dshmem.system.projects import locate

_SESSIONS_SEARCHED = 100

# A shell can print the store, and other tools can call the memory tools, so what they print is out.
_RESULTS_RECALLED = {"read", "write", "edit", "grep", "glob", "web_search", "web_fetch"}
_CALLS_RECALLED = {*_RESULTS_RECALLED, "bash", "pwsh", "todo_write"}


class EventType(StrEnum):
    USER_MESSAGE = "user/message"
    ASSISTANT_MESSAGE = "assistant/message"
    TOOL_CALL = "tool/call"
    TOOL_RESULT = "tool/result"
    MOVED = "working-directory/change"


def past_sessions(wire: Wire, memory: Memory, actor: Actor) -> History:
    @cache
    def is_here(folder: str | None) -> bool:
        return bool(folder) and same_project(locate(folder), actor.place)

    def search(query: str, limit: int) -> Sequence[PastSession]:
        since = times.now() - memory.settings().history_days * times.DAY_MS
        records = wire.ask("sessions", [{"kind": "created-at", "from": max(since, 0)}]) or []
        headers = [r["header"] for r in records if r["header"]["id"] != actor.session]
        moved = set(disk.names_in(_moves_folder(memory.home)))
        headers = [h for h in headers if is_here(h.get("cwd")) or digest(h["id"]) in moved]
        headers.sort(key=lambda header: -header["createdAt"])
        found: list[PastSession] = []
        for header in headers[:_SESSIONS_SEARCHED]:
            wanted = {"id": header["id"], "text": query, "types": list(EventType)}
            log = wire.ask("log", wanted)
            if texts := list(_matches(log, query, header.get("cwd"), is_here)):
                found.append(PastSession(header["id"], header["createdAt"], texts))
            if len(found) >= limit:
                break
        return found

    return search


def remember_move(home: Path, session: str) -> None:
    """Only its log tells where a session has been, and opening every log takes seconds."""
    with suppress(OSError):  # a read-only home still serves memory
        disk.make_folder(_moves_folder(home))
        (_moves_folder(home) / digest(session)).touch(0o600)


def _moves_folder(home: Path) -> Path:
    return private_folder(home) / "moved-sessions"


def _matches(
    log: Json, query: str, start: str | None, is_here: Callable[[str | None], bool]
) -> Iterator[str]:
    """An event belongs to the folder that the session was in at the time."""
    hits = {hit["seq"]: hit["text"] for hit in log["hits"]}
    folder, wanted = start, fold(one_line(query))
    tools: dict[str, str] = {}  # by call id
    for event in log["events"]:
        data = event["data"]
        if event["type"] == EventType.MOVED:
            folder = data.get("cwd") or start
        elif event["type"] == EventType.TOOL_CALL:
            tools[data["callId"]] = data["name"]
        # What a fork inherited is found in its parent.
        if event["seq"] in hits and event["seq"] >= log["inherited"] and is_here(folder):
            text = _recallable(event, hits[event["seq"]], tools)
            if wanted in fold(one_line(text)):
                yield text


def _recallable(event: Json, text: str, tools: dict[str, str]) -> str:
    """The part of an event's text that came from the person, the model or the project."""
    data = event["data"]
    message = data.get("message", data)
    source = message.get("source") or {}
    match event["type"]:
        case EventType.USER_MESSAGE if source.get("kind") == "user":
            return text
        case EventType.ASSISTANT_MESSAGE if source.get("kind") == "model":
            # Its tool calls are events of their own.
            return "\n".join(part["text"] for part in message["content"] if part["type"] == "text")
        case EventType.TOOL_CALL if data["name"] in _CALLS_RECALLED:
            return text
        case EventType.TOOL_RESULT if tools.get(source.get("callId", "")) in _RESULTS_RECALLED:
            return text
    return ""
