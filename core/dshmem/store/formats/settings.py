"""config.yaml: its keys, their defaults, and how its values are checked."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from dshmem.errors import DshmemError, Json
from dshmem.store.formats.entries import GLOBAL, LAYERS, Layer
from dshmem.store.formats.frontmatter import truth
from dshmem.words import LANGUAGES, locale_language

CONFIG = "config.yaml"
POLICIES = ("auto", "ask", "off")  # from loosest to strictest
POLICY_TARGETS = ("core", "notes", "persona", *map(str, LAYERS))

DEFAULTS: dict[str, bool | int | str] = {
    "enabled": True,
    "writePolicy": "ask",
    "approvalWaitSeconds": 30,
    "budgets.core": 3000,
    "budgets.user.userGlobal": 2000,
    "budgets.user.workspace": 2000,
    "budgets.agent.userGlobal": 4000,
    "budgets.agent.workspace": 4000,
    "language": "",
    "snapshotOrder": -50,
    "maxEntriesPerQuery": 20,
    "commandListLimit": 50,
    "commandAuditLimit": 10,
    "recall.historyLimitDefault": 8,
    "recall.snippetCap": 5,
    "recall.snippetChars": 300,
    "recall.windowDays": 30,
    "auditRetentionDays": 0,
    "proposals.enabled": True,
    "proposals.maxChars": 2000,
    "proposals.maxPending": 8,
    "dbPath": "",
}
TABLES = ("writePolicies", "keys")
UNUSED = ("panelEntriesLimit", "panelAuditLimit")  # dsh-memento's; a pasted config may have them

_LOWEST = {"snapshotOrder": -(10**9), "auditRetentionDays": 0, "approvalWaitSeconds": 0}
_SOURCE = re.compile(r"source:[\w.-]+")
_NUMBER = re.compile(r"[-+]?(?:\d{1,12}|\d{1,3}(?:[,_ ]\d{3}){1,3})(?:\.0+)?")
_GROUPS = {key.rsplit(".", depth)[0] for key in DEFAULTS if "." in key for depth in (1, 2)}


class Settings:
    def __init__(self, given: Json | None = None) -> None:
        self.given = given or {}
        self.enabled = bool(self["enabled"])
        self.write_policy: str = self["writePolicy"]
        self.write_policies: dict[str, str] = self.given.get("writePolicies", {})
        self.keys: dict[str, str] = self.given.get("keys", {})
        self.language: str = self["language"] or locale_language()

    def __getitem__(self, key: str) -> Any:
        return self.given.get(key, DEFAULTS[key])

    def budget(self, layer: Layer) -> int:
        scope = "userGlobal" if layer.scope == GLOBAL else "workspace"
        return int(self[f"budgets.{layer.track}.{scope}"])


def bad_setting(key: str, /, **details: object) -> DshmemError:
    return DshmemError("INVALID_CONFIG", key, path=CONFIG, **details)


def parse_settings(text: str) -> Settings:
    if not re.search(r"^\s*[^\s#]", text, re.MULTILINE):
        return Settings()
    from dshmem.store.formats.yamltext import load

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
    return Settings(given)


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
    return "off" if truth(word) is False else _choice(key, word, POLICIES)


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
