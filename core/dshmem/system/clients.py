"""Where each of the other agents keeps the person's own settings and memory."""

import os
from pathlib import Path

from dshmem.domain.clients import Client


def folder_of(client: Client) -> Path:
    match client:
        case Client.CLAUDE_CODE:
            return _named_by("CLAUDE_CONFIG_DIR") or Path.home() / ".claude"
        case Client.CODEX:
            return _named_by("CODEX_HOME") or Path.home() / ".codex"
        case Client.GEMINI:
            return (_named_by("GEMINI_CLI_HOME") or Path.home()) / ".gemini"


def claude_state_file() -> Path:
    """Claude Code lists its MCP servers here, beside its folder unless that was moved."""
    return (_named_by("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"


def _named_by(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else None
