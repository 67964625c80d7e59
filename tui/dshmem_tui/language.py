"""The language of the screen, which `--lang` can set apart from the store's."""

from dshmem.domain import times
from dshmem.errors import Code, DshmemError
from dshmem.words import say as _say

_current = ["en"]


def use(language: str) -> None:
    _current[0] = language


def say(key: str, /, **values: object) -> str:
    return _say(_current[0], key, **values)


def t(name: str, /, **values: object) -> str:
    return say(f"tui.{name}", **values)


def cause(error: Exception) -> str:
    """An error in words for a person. Only a model needs the advice on which tool to use."""
    if not isinstance(error, DshmemError):
        return t("unexpected", cause=f"{type(error).__name__}: {error}")
    if error.code == Code.BUDGET_EXCEEDED:
        return t("over_budget", **error.details)
    if error.code == Code.STALE_REQUEST:
        return t("stale")
    return say(error.key, **error.details)


def age(moment: float) -> str:
    seconds = max(0, int(times.now() - moment)) // 1000
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= size:
            return t(unit, count=seconds // size)
    return t("just_now")


def clock_or_date(moment: int) -> str:
    today = times.local(moment) == times.local(times.now())
    return times.local(moment, "%H:%M" if today else "%m-%d")
