"""Reads config.yaml, naming the key of any value that is wrong."""

import re
from collections.abc import Iterator, Mapping

import msgspec

from dshmem.domain.files import CONFIG
from dshmem.domain.settings import POLICY_TARGETS, Policy, Settings
from dshmem.domain.text import truth
from dshmem.errors import Code, DshmemError, Json
from dshmem.words import LANGUAGES

_FIELDS: Json = msgspec.to_builtins(Settings())
DEFAULTS = {key: value for key, value in _FIELDS.items() if not isinstance(value, dict)}
TABLES = ("writePolicies", "keys")
UNUSED = ("panelEntriesLimit", "panelAuditLimit")  # dsh-memento's; a pasted config may have them

_LOWEST = {
    "snapshotOrder": -(10**9),
    "auditRetentionDays": 0,
    "approvalWaitSeconds": 0,
    "syncEveryMinutes": 0,
}
_SOURCE = re.compile(r"source:[\w.-]+")
_NUMBER = re.compile(r"[-+]?(?:\d{1,12}|\d{1,3}(?:[,_ ]\d{3}){1,3})(?:\.0+)?")
_GROUPS = {key.rsplit(".", depth)[0] for key in DEFAULTS if "." in key for depth in (1, 2)}


def bad_setting(key: str, /, **details: object) -> DshmemError:
    return DshmemError(Code.INVALID_CONFIG, key, path=CONFIG, **details)


def parse_settings(text: str) -> Settings:
    if not re.search(r"^\s*[^\s#]", text, re.MULTILINE):
        return Settings()
    from dshmem.domain.yaml_text import load

    return check_settings(load(text, CONFIG) or {})


def check_settings(tree: object) -> Settings:
    """Check nested settings whose scalars are all strings."""
    given: Json = {}
    for key, value in _flatten(tree, ""):
        if key in TABLES:
            given[key] = _table(key, value)
        elif key in DEFAULTS:
            given[key] = _scalar(key, value)
        elif key not in UNUSED:
            raise _unknown(key, [*DEFAULTS, *TABLES, *_GROUPS])
    return Settings.of(given)


def _flatten(tree: object, prefix: str) -> Iterator[tuple[str, object]]:
    for name, value in _mapping(prefix.rstrip("."), tree).items():
        key = prefix + name
        if value is None and key in (*DEFAULTS, *TABLES, *_GROUPS):
            continue
        if key in _GROUPS:
            yield from _flatten(value, key + ".")
        else:
            yield key, value


def _mapping(key: str, value: object) -> Mapping[str, object]:
    if not isinstance(value, dict):
        raise bad_setting("error.setting_mapping", key=key or CONFIG, value=str(value)[:60])
    return value


def _unknown(key: str, known: list[str]) -> DshmemError:
    from difflib import get_close_matches

    by_lower = {name.lower(): name for name in known}
    nearest = get_close_matches(key.lower(), by_lower, 1, 0)[0]
    return bad_setting("error.setting_unknown", key=key, nearest=by_lower[nearest])


def _table(key: str, value: object) -> dict[str, str]:
    table = _mapping(key, value)
    if key == "keys":
        return {name: str(keys) for name, keys in table.items()}
    for name in table:
        if name not in POLICY_TARGETS and not _SOURCE.fullmatch(name):
            raise _unknown(
                f"{key}.{name}", [f"{key}.{t}" for t in (*POLICY_TARGETS, "source:NAME")]
            )
    return {name: _policy(f"{key}.{name}", policy) for name, policy in table.items()}


def _policy(key: str, value: object) -> str:
    word = str(value).lower()
    return Policy.OFF if truth(word) is False else _choice(key, word, tuple(Policy))


def _choice(key: str, value: str, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise bad_setting("error.setting_choice", key=key, value=value, known=", ".join(choices))
    return value


def _scalar(key: str, value: object) -> bool | int | str:
    default, word = DEFAULTS[key], str(value).strip()
    if key == "writePolicy":
        return _policy(key, word)
    if key == "language":
        return _choice(key, re.split("[-_]", word.lower())[0], LANGUAGES)
    if isinstance(default, bool):
        answer = truth(word)
        return bool(_choice(key, word, ("true", "false"))) if answer is None else answer
    if isinstance(default, str):
        return word
    lowest = _LOWEST.get(key, 1)
    # 3.000 is three thousand to some and three to others.
    plain = _NUMBER.fullmatch(word) and not word.endswith(".000")
    if not plain or (number := int(re.sub(r"[,_ ]|\.0+$", "", word))) < lowest:
        raise bad_setting("error.setting_number", key=key, value=word, lowest=lowest)
    return number
