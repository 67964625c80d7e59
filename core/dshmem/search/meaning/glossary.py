"""Puts the English beside Chinese developers' terms in a query.

Left to itself, the model finds 部署 no nearer to a note on releases than to any other.
`glossary.txt` is model-written, with a term and its English on each line.
"""

import re
from functools import cache
from importlib.resources import files


@cache
def _english() -> dict[str, str]:
    lines = (files(__package__) / "glossary.txt").read_text(encoding="utf-8").splitlines()
    return {term: english for term, _, english in (line.partition(" ") for line in lines)}


@cache
def _terms() -> re.Pattern[str]:
    return re.compile("|".join(sorted(_english(), key=len, reverse=True)))


def wordings(text: str) -> list[str]:
    """A query of such terms alone is also asked in English, where the model knows them best."""
    if text.isascii():
        return [text]
    glossed = _terms().sub(lambda term: f"{term[0]} ({_english()[term[0]]})", text)
    english = _terms().sub(lambda term: f" {_english()[term[0]]} ", text).strip()
    return [glossed, english] if english.isascii() else [glossed]
