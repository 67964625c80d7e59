"""What is searched by meaning: a note, a section or an entry, as plain text."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple

KEY_BYTES = 16


class Listing(NamedTuple):
    """All that is held about a document between the times that it is read."""

    id: str
    key: bytes
    updated: float


@dataclass(frozen=True)
class Document:
    id: str
    title: str
    text: str
    tags: tuple[str, ...] = ()
    hints: str = ""  # when this matters, in the author's words
    updated: float = 0

    @property
    def key(self) -> bytes:
        """Of the content alone, so that a renamed or restored document keeps its vectors."""
        content = "\0".join([self.title, "\n".join(self.tags), self.hints, self.text])
        return hashlib.sha256(content.encode(errors="replace")).digest()[:KEY_BYTES]

    @property
    def listing(self) -> Listing:
        return Listing(self.id, self.key, self.updated)
