"""Tells an agent's shell from a person's terminal, by the variable that each agent sets."""

import os

from dshmem.domain.actor import Source
from dshmem.errors import Code, DshmemError

# Not DSH_SESSION_ID, which dsh also sets in the person's sidebar terminal.
_SET_BY_AGENTS = (
    "DSH_SHELL",
    "CLAUDE_CODE_CHILD_SESSION",
    "CODEX_THREAD_ID",
    "GEMINI_CLI",
    "CURSOR_AGENT",
    "OPENCODE",
)
# The only mark of an older Claude Code, but also set in a person's IDE terminal.
_SET_BY_IDES_TOO = "CLAUDECODE"
_STANDARD_STREAMS = (0, 1, 2)

AGENT_SHELL_VARIABLES = (*_SET_BY_AGENTS, _SET_BY_IDES_TOO)


def agent_shell_marker() -> str | None:
    """The name of the variable that marks this process as an agent's, if one does."""
    for name in _SET_BY_AGENTS:
        if os.environ.get(name):
            return name
    if os.environ.get(_SET_BY_IDES_TOO) and not _terminal_attached():
        return _SET_BY_IDES_TOO
    return None


def refuse_in_agent_shell() -> None:
    if variable := agent_shell_marker():
        outcome = Source.AGENT_SHELL
        raise DshmemError(Code.WRITE_DENIED, "host.agent_shell", outcome=outcome, variable=variable)


def _terminal_attached() -> bool:
    for stream in _STANDARD_STREAMS:
        # Windows calls NUL a terminal too, but only a real one has a size.
        try:
            os.get_terminal_size(stream)
        except (OSError, ValueError):
            continue
        return True
    return False
