"""What a word stands for, whichever language it is in. `vocabulary.txt` says how it is laid out."""

from enum import Enum, auto
from functools import cache
from pathlib import Path
from typing import NamedTuple

from dshmem.domain.text import digest
from dshmem.search.stemming import stem


class Role(Enum):
    CONTENT = auto()
    FILLER = auto()
    NEGATION = auto()


class Sense(NamedTuple):
    idea: str
    role: Role = Role.CONTENT
    choice: str = ""  # shared by the ideas that take each other's place
    is_product: bool = False


def _source() -> str:
    return Path(__file__).with_name("vocabulary.txt").read_text(encoding="utf-8")


@cache
def edition() -> str:
    """What was worked out with another is out of date."""
    return digest(_source())


@cache
def senses() -> dict[str, Sense]:
    """By Chinese word, or by English stems with spaces between."""
    known: dict[str, Sense] = {}
    for line in _source().splitlines():
        if not line or line.startswith("#"):
            continue
        role = {"-": Role.FILLER, "!": Role.NEGATION}.get(line[0], Role.CONTENT)
        ideas = [idea.split(", ") for idea in line.lstrip("-! ").split(" / ")]
        choice = ideas[0][0] if len(ideas) > 1 else ""
        is_product = role is Role.CONTENT and bool(choice) and "".join(ideas[0]).isascii()
        for spellings in ideas:
            for spelling in spellings:
                key = " ".join(map(stem, spelling.split())) if spelling.isascii() else spelling
                idea = key if role is Role.FILLER and not choice else spellings[0]
                known.setdefault(key, Sense(idea, role, choice, is_product))
    return known


@cache
def longest_from() -> dict[str, int]:
    """By a stem or a Chinese character: how many the longest spelling that starts with it has."""
    longest: dict[str, int] = {}
    for spelling in senses():
        pieces = spelling.split() if spelling.isascii() else list(spelling)
        longest[pieces[0]] = max(len(pieces), longest.get(pieces[0], 0))
    return longest


@cache
def listed_ideas() -> frozenset[str]:
    return frozenset(sense.idea for sense in senses().values())
