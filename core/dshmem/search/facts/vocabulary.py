"""What a word stands for, whichever language it is in. `vocabulary.txt` says how it is laid out."""

from enum import Enum, auto
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from dshmem.search.stemming import stem

LONGEST_CHINESE = 4  # characters
LONGEST_ENGLISH = 3  # words


class Role(Enum):
    CONTENT = auto()
    FILLER = auto()
    NEGATION = auto()


class Sense(NamedTuple):
    idea: str
    role: Role = Role.CONTENT
    choice: str = ""  # shared by the ideas that take each other's place
    is_product: bool = False


@cache
def senses() -> dict[str, Sense]:
    """By Chinese word, or by English stems with spaces between."""
    known: dict[str, Sense] = {}
    for line in (files(__package__) / "vocabulary.txt").read_text(encoding="utf-8").splitlines():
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
def listed_ideas() -> frozenset[str]:
    return frozenset(sense.idea for sense in senses().values())
