"""The other agents that dshmem connects to, as `--agent` names them."""

from enum import StrEnum

# Names the whole block, as an MCP resource and as an id for memory_read there.
BLOCK_URI = "dshmem://memory"


class Client(StrEnum):
    CLAUDE_CODE = "claude-code"
    CODEX = "codex"
    GEMINI = "gemini"

    @property
    def product(self) -> str:
        return _PRODUCTS[self]


_PRODUCTS = {Client.CLAUDE_CODE: "Claude Code", Client.CODEX: "Codex", Client.GEMINI: "Gemini CLI"}
