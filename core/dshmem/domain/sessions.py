"""What a session is told, and what is known of past ones."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec import Struct

from dshmem.domain.place import Place
from dshmem.errors import Json


class Fact(Struct, frozen=True):
    """One thing that a block says, kept in order to tell a session what has changed since."""

    where: str
    text: str


class Block(NamedTuple):
    parts: dict[str, str]
    facts: dict[str, Fact]

    @property
    def text(self) -> str:
        return "\n\n".join(self.parts.values())


class BlockBasis(Struct, frozen=True):
    """What a frozen block was made from."""

    place: Place
    language: str
    facts: dict[str, Fact]


class FrozenSession(NamedTuple):
    id: str
    ts: int
    since: int  # decisions after this audit row belong in the update
    told: int  # the last decision that an update has carried
    block: str | None  # None once it has thawed
    basis: BlockBasis | None

    @property
    def place(self) -> Place:
        return self.basis.place if self.basis else Place()


class SessionContext(NamedTuple):
    block: str
    update: str


class PastSession(NamedTuple):
    id: str
    created: int
    texts: Sequence[str]


# Given a query and how many sessions to return, newest first. Only dsh has a history.
History = Callable[[str, int], Sequence[PastSession]]


class Occasion(NamedTuple):
    """In which session, and after what, something happened. It is never put in a prompt."""

    session: str = ""
    title: str = ""
    agent: str = ""
    said: str = ""  # the person's last message before it

    def to_json(self) -> Json:
        fields = {
            "sessionId": self.session,
            "sessionTitle": self.title,
            "agent": self.agent,
            "message": self.said,
        }
        return {name: value or None for name, value in fields.items()}
