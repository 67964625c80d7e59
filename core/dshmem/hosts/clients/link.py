"""The line from a hook to the MCP server that the same client process started.

The server has the index and the model loaded, and learns by it which session its tools serve.
Each server leaves a card, named after the client's process and its own, that says how to reach it.
"""

import atexit
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from dshmem.domain.clients import Client
from dshmem.domain.files import private_folder
from dshmem.hosts.clients.events import Event
from dshmem.system import disk

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

# On Windows these stand between a client and the Python that it starts.
_LAUNCHERS = ("python.exe", "dshmem.exe")
_SHELLS = ("sh", "bash", "dash", "zsh", "ksh", "fish", "nu", "cmd", "powershell", "pwsh")


class _Card(msgspec.Struct, frozen=True):
    address: str
    key: bytes
    client_process: int
    server_process: int


def own_folder(home: Path, client: Client) -> Path:
    """Where dshmem keeps what it knows of a client."""
    return private_folder(home) / "clients" / client


def last_run_file(home: Path, client: Client) -> Path:
    """Touched when a session starts, which shows that the client does run the hook."""
    return own_folder(home, client) / "last-run"


def _cards(home: Path, client: Client) -> dict[Path, _Card]:
    folder, cards = own_folder(home, client), {}
    for file in (folder / name for name in disk.names_in(folder) if name.endswith(".json")):
        with suppress(OSError, msgspec.MsgspecError):  # its server is just starting or ending
            cards[file] = msgspec.json.decode(file.read_bytes(), type=_Card)
    return cards


def _client_process() -> int:
    """The nearest ancestor that does more than start this process.

    One further up may be another client, which ran this one as a command and has its own session.
    """
    import psutil

    for ancestor in psutil.Process().parents():
        name = ancestor.name().lower()
        if name not in _LAUNCHERS and name.removesuffix(".exe") not in _SHELLS:
            return int(ancestor.pid)
    return os.getppid()


def ask_server(home: Path, client: Client, event: Event) -> str | None:
    """None if this client process has no server that answers."""
    cards = list(_cards(home, client).values())
    own = [card for card in cards if card.client_process == os.getppid()]
    if cards and not own:
        client_process = _client_process()
        own = [card for card in cards if card.client_process == client_process]
    for card in own:
        from multiprocessing import AuthenticationError
        from multiprocessing.connection import Client as connect  # noqa: N813

        with (
            suppress(OSError, EOFError, AuthenticationError),
            connect(card.address, authkey=card.key) as connection,
        ):
            connection.send_bytes(msgspec.json.encode(event))
            return connection.recv_bytes().decode()
    return None


def listen(
    home: Path, client: Client, answer: Callable[[Event], str], lost: Callable[[Event], None]
) -> None:
    """Answers on threads of its own, until the process ends. `lost`: the hook had given up."""
    from multiprocessing import AuthenticationError
    from multiprocessing.connection import Listener

    import psutil

    for file, card in _cards(home, client).items():
        if not psutil.pid_exists(card.server_process):
            _clear_away(file, card)
    key = os.urandom(32)
    listener = Listener(authkey=key)
    card = _Card(str(listener.address), key, _client_process(), os.getpid())
    file = own_folder(home, client) / f"{card.client_process}-{card.server_process}.json"
    disk.make_folder(file.parent)
    disk.write(file, msgspec.json.encode(card), sync=False)
    atexit.register(disk.remove, file)

    def serve(connection: "Connection") -> None:
        # On a fault the line just closes. The hook then does the work, and reports what it meets.
        with suppress(Exception), connection:
            event = msgspec.json.decode(connection.recv_bytes(), type=Event)
            context = answer(event)
            try:
                connection.send_bytes(context.encode(errors="replace"))
            except OSError:
                if context:
                    lost(event)

    def accept() -> None:
        while True:
            with suppress(EOFError, ConnectionError, AuthenticationError):
                threading.Thread(target=serve, args=(listener.accept(),), daemon=True).start()

    threading.Thread(target=accept, name="dshmem-hooks", daemon=True).start()


def _clear_away(file: Path, card: _Card) -> None:
    """What a server leaves when its client kills it: the card, and a socket in a folder."""
    disk.remove(file)
    with suppress(OSError):
        os.unlink(card.address)
        os.rmdir(os.path.dirname(card.address))
