"""What a client tells its hook, and what the hook answers."""

import json
import os
import re
from enum import StrEnum
from pathlib import Path

import msgspec

from dshmem.domain.clients import Client
from dshmem.errors import Code, DshmemError

# Run without a terminal, Gemini CLI puts what the first hook gave before the person's words.
_EARLIER_CONTEXT = re.compile(r"\A\s*<hook_context>.*?</hook_context>\s*", re.DOTALL)


class Start(StrEnum):
    """Why a session starts. Any other reason means that its conversation is new."""

    RESUME = "resume"
    COMPACT = "compact"


class Event(msgspec.Struct, frozen=True):
    hook_event_name: str
    session_id: str
    cwd: str | None = None
    prompt: str | None = None
    source: str | None = None
    session_title: str | None = None
    transcript_path: str | None = None
    agent_id: str | None = None  # of a subagent

    @property
    def message(self) -> str:
        return _EARLIER_CONTEXT.sub("", self.prompt or "")


def read_event(data: bytes, client: Client) -> Event:
    try:
        # A lone surrogate, which JavaScript can send, is too much for msgspec's own parser.
        fields = json.loads(data.decode("utf-8-sig", errors="replace"))
        text = json.dumps(fields, ensure_ascii=False).encode(errors="replace")
        event = msgspec.json.decode(text, type=Event)
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise DshmemError(Code.INVALID_INPUT, "clients.bad_event", cause=str(error)) from None
    folder = event.cwd or os.getcwd()
    # Claude Code's working directory follows the agent's `cd`.
    project = os.environ.get("CLAUDE_PROJECT_DIR") if client is Client.CLAUDE_CODE else None
    if project and Path(folder).is_relative_to(project):
        folder = project
    return msgspec.structs.replace(event, cwd=folder)


def reply_to(event: Event, context: str) -> str:
    """Codex refuses any other key."""
    output = {"hookEventName": event.hook_event_name, "additionalContext": context}
    return json.dumps({"hookSpecificOutput": output})
