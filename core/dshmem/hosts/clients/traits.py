"""How the three clients differ toward a hook."""

from typing import NamedTuple

from dshmem.domain.clients import Client
from dshmem.domain.room import Room, utf8_bytes, utf16_units

START_EVENT = "SessionStart"


class Traits(NamedTuple):
    message_event: str
    room: Room  # for what one run of a hook adds
    timeout_units_per_second: int = 1
    keeps_context_on_resume: bool = True
    announces_compaction: bool = True


TRAITS = {
    Client.CLAUDE_CODE: Traits("UserPromptSubmit", Room(10_000, utf16_units)),
    # 2,500 tokens, which Codex takes to be four bytes each.
    Client.CODEX: Traits("UserPromptSubmit", Room(10_000, utf8_bytes)),
    Client.GEMINI: Traits(
        "BeforeAgent",
        Room(1_000_000, len),  # it sets no limit
        timeout_units_per_second=1000,
        keeps_context_on_resume=False,
        announces_compaction=False,
    ),
}
