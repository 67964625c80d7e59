"""What is searched by meaning: a note, a section or an entry, as plain text."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from dshmem.domain.text import digest

KEY_BYTES = 16


class Listing(NamedTuple):
    """All that is held about a document between the times that it is read."""

    id: str
    key: bytes
    updated: float


def content_key(title: str, tags: Sequence[str], hints: str, text_digest: str) -> bytes:
    """Of the content alone, so that a renamed or restored document keeps its vectors."""
    content = "\0".join([title, "\n".join(tags), hints, text_digest])
    return hashlib.sha256(content.encode(errors="replace")).digest()[:KEY_BYTES]


class Document(NamedTuple):
    id: str
    title: str
    text: str
    tags: tuple[str, ...] = ()
    hints: str = ""  # when this matters, in the author's words
    updated: float = 0

    @property
    def key(self) -> bytes:
        return content_key(self.title, self.tags, self.hints, digest(self.text))

    @property
    def listing(self) -> Listing:
        return Listing(self.id, self.key, self.updated)
