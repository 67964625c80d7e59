"""The names of the formats, as `--format` takes them."""

from enum import StrEnum


class Format(StrEnum):
    BACKUP = "dshmem-backup"
    PROJECT = "dshmem-project"
    MEMENTO_EXPORT = "memory-export-v1"
    MEM0 = "mem0"
    HERMES = "hermes-memory-md"
    CLAUDE = "claude-code-memory-md"
    MEMENTO_DATABASE = "memento-db"
    MARKDOWN_FOLDER = "markdown-folder"
    MCP_GRAPH = "mcp-memory-jsonl"
    LETTA = "letta-agent-file"


MARKDOWN_FORMATS = (Format.HERMES, Format.CLAUDE, Format.MARKDOWN_FOLDER)
