"""dshmem's server and hooks in one client's own settings."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from dshmem.domain.clients import Client
from dshmem.errors import Json
from dshmem.hosts.clients.hook import GIVE_UP_SECONDS
from dshmem.hosts.clients.link import own_folder
from dshmem.hosts.clients.settings_files import SettingsFile
from dshmem.hosts.clients.traits import START_EVENT, TRAITS
from dshmem.system.clients import claude_state_file, folder_of

SERVER_NAME = "dshmem"

_PROGRAMS = {Client.CLAUDE_CODE: "claude", Client.CODEX: "codex", Client.GEMINI: "gemini"}
_OWN_HOOK = re.compile(rf"\bdshmem\b.* hook (?:{'|'.join(Client)})\b")
_QUOTED = re.compile(r"(['\"]).*?\1")
_MORE_THAN_A_COMMAND = re.compile(r"[;&|<>\n]|^\w+=")
_TIMEOUT_SECONDS = GIVE_UP_SECONDS + 7
# Codex sends a session's first request without the tools of a server that takes over a second.
_CODEX_GRACE = "mcp_optional_startup_grace_ms"
_CODEX_GRACE_LINE = f"{_CODEX_GRACE} = 5000  # dshmem"


class _Hook(NamedTuple):
    path: tuple[str | int, ...]
    command: str
    is_alone: bool  # in its group

    @property
    def is_customised(self) -> bool:
        """The person has put more into its command line, which is then theirs to change."""
        bare = _QUOTED.sub("", self.command).removeprefix("& ").strip()
        return bool(_MORE_THAN_A_COMMAND.search(bare))


def is_present(client: Client) -> bool:
    return folder_of(client).is_dir() or bool(shutil.which(_PROGRAMS[client]))


class Setup:
    """Every file is parsed before any is changed, and nothing is written until `save`."""

    def __init__(self, client: Client, home: Path) -> None:
        self.client, self._home, folder = client, home, folder_of(client)
        self._server: tuple[str, ...] = ("mcpServers", SERVER_NAME)
        own = own_folder(home, client)
        match client:
            case Client.CLAUDE_CODE:
                self.servers = SettingsFile(claude_state_file(), own)
                self.hooks = SettingsFile(folder / "settings.json", own)
            case Client.CODEX:
                self._server = ("mcp_servers", SERVER_NAME)
                self.servers = SettingsFile(folder / "config.toml", own)
                self.hooks = SettingsFile(folder / "hooks.json", own)
            case Client.GEMINI:
                self.servers = self.hooks = SettingsFile(folder / "settings.json", own)
        self.files = list(dict.fromkeys([self.servers, self.hooks]))
        self._events = (START_EVENT, TRAITS[client].message_event)

    @property
    def is_connected(self) -> bool:
        """Wholly or in part."""
        return self.servers.get(self._server, dict) is not None or self.has_hooks

    @property
    def has_hooks(self) -> bool:
        return any(any(self._own_hooks(event)) for event in self._events)

    @property
    def switched_off_by(self) -> str | None:
        """The client's own setting that keeps the hooks or the server from running."""
        switches: dict[Client, list[tuple[SettingsFile, tuple[str, ...], bool]]] = {
            Client.CLAUDE_CODE: [(self.hooks, ("disableAllHooks",), True)],
            Client.CODEX: [
                (self.servers, ("features", "hooks"), False),
                (self.servers, (*self._server, "enabled"), False),
            ],
            Client.GEMINI: [(self.hooks, ("hooksConfig", "enabled"), False)],
        }
        for file, path, off in switches[self.client]:
            if file.get(path) is off:
                return f"{'.'.join(path)} ({file.path})"
        return None

    def connect(self) -> None:
        """What the person has added to dshmem's own entries, such as a timeout, stays."""
        self._add_server()
        self._add_hooks()

    def _add_server(self) -> None:
        program, *arguments = self._command("mcp", "--agent", self.client.value)
        server: Json = {"command": program, "args": arguments}
        is_codex = self.client is Client.CODEX
        if is_codex and not self.has_hooks and self.servers.get((_CODEX_GRACE,)) is None:
            self.servers.add_top_line(_CODEX_GRACE_LINE)
        if (present := self.servers.get(self._server, dict)) is None:
            if is_codex:  # it passes on few variables, and this one finds the model
                server["env_vars"] = ["XDG_CACHE_HOME"]
            self.servers.put(self._server, server)
        else:
            for key in (key for key in server if present.get(key) != server[key]):
                self.servers.put((*self._server, key), server[key])

    def _add_hooks(self) -> None:
        command = self._shell_line(self._command("hook", self.client.value))
        for event in self._events:
            if not (own := list(self._own_hooks(event))):
                timeout = _TIMEOUT_SECONDS * TRAITS[self.client].timeout_units_per_second
                group = {"hooks": [{"type": "command", "command": command, "timeout": timeout}]}
                self.hooks.put(("hooks", event, len(self._groups(event))), group)
            for hook in own:
                if hook.command != command and not hook.is_customised:
                    self.hooks.put((*hook.path, "command"), command)

    def disconnect(self) -> None:
        for event in self._events:
            while plain := [hook for hook in self._own_hooks(event) if not hook.is_customised]:
                self.hooks.remove(plain[0].path[:-2] if plain[0].is_alone else plain[0].path)
        if self.servers.get(self._server, dict) is not None:
            self.servers.remove(self._server)
        self.servers.remove_line(_CODEX_GRACE_LINE)

    @property
    def changed(self) -> list[Path]:
        return [file.path for file in self.files if file.changed]

    def save(self) -> None:
        """All of the files or none: a server without its hooks would leave out the memory."""
        for file in self.files:
            file.check_writable()
        with ExitStack() as undoing:
            for file in self.files:
                file.save()
                undoing.callback(file.restore)
            undoing.pop_all()

    def _groups(self, event: str) -> list[object]:
        return self.hooks.get(("hooks", event), list) or []

    def _own_hooks(self, event: str) -> Iterator[_Hook]:
        for at, group in enumerate(self._groups(event)):
            hooks = group.get("hooks") if isinstance(group, dict) else None
            hooks = hooks if isinstance(hooks, list) else []
            for within, hook in enumerate(hooks):
                command = str(hook.get("command")) if isinstance(hook, dict) else ""
                if _OWN_HOOK.search(command):
                    yield _Hook(("hooks", event, at, "hooks", within), command, len(hooks) == 1)

    def _command(self, *arguments: str) -> list[str]:
        """By full path, as a client's PATH is not the shell's. -P keeps the project's code out."""
        python, home = Path(sys.executable).as_posix(), self._home.as_posix()
        return [python, "-P", "-m", "dshmem", "--home", home, *arguments]

    def _shell_line(self, command: list[str]) -> str:
        if os.name != "nt":
            return shlex.join(command)
        # Gemini CLI hands it to PowerShell, which runs a quoted path only after `&`.
        return "& " * (self.client is Client.GEMINI) + subprocess.list2cmdline(command)
