"""Claude Code, Codex and Gemini CLI: their hooks, and dshmem's place in their settings."""
