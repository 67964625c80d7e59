"""Who acts."""

from msgspec import Struct

from dshmem.domain.kinds import OpenEnum
from dshmem.domain.place import Place


class Source(OpenEnum):
    """The way by which a change comes. The front end sets it, never the caller."""

    TOOL = "memory-tool"
    MCP = "mcp"
    PLUGIN = "plugin"
    PROPOSAL = "proposal"
    AGENT_SHELL = "agent-shell"
    COMMAND = "command"  # `/memory`, which the person types in dsh
    HARNESS = "harness"  # dsh's own approval prompt
    CLI = "cli"
    TUI = "tui"
    LIBRARY = "library"
    EXTERNAL = "external"
    SYNC = "sync"  # another machine
    MEMENTO = "dsh-memento"


class Actor(Struct, frozen=True, omit_defaults=True):
    source: Source
    place: Place = Place()
    session: str = ""
    parent: str = ""  # the session that started this one
    client: str = ""  # an MCP client's name for itself
    label: str = ""  # a plugin's name for itself
    call: str = ""  # the same when a call is sent again after a crash
    message: str = ""  # the id of the person's last message before a write
