"""The catalogue: every sentence that dshmem says, in English and Chinese.

A key is `part.name`, where `part` is a module here. Parts load on first use.
"""

import locale
import os
from collections.abc import Callable
from functools import cache
from importlib import import_module

LANGUAGES = ("en", "zh")

Words = dict[str, tuple[str, str]]
Say = Callable[..., str]


@cache
def _part(name: str) -> Words:
    words: Words = import_module(f"{__name__}.{name}").WORDS
    return words


def say(language: str, key: str, /, **values: object) -> str:
    part, _, name = key.partition(".")
    return _part(part)[name][LANGUAGES.index(language)].format(**values)


def knows(key: str) -> bool:
    part, _, name = key.partition(".")
    return name in _part(part)


def locale_language() -> str:
    named = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, named), None) or locale.getlocale()[0] or ""
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"
