"""How much text a host takes."""

from collections.abc import Callable
from typing import NamedTuple


class Room(NamedTuple):
    limit: int
    measure: Callable[[str], int]

    def holds(self, text: str) -> bool:
        return self.measure(text) <= self.limit

    def beside(self, *paragraphs: str) -> "Room":
        taken = sum(self.measure(f"{text}\n\n") for text in paragraphs if text)
        return self._replace(limit=self.limit - taken)


def utf8_bytes(text: str) -> int:
    return len(text.encode(errors="replace"))


def utf16_units(text: str) -> int:
    """The length of a string in JavaScript."""
    return len(text.encode("utf-16-le", errors="replace")) // 2
