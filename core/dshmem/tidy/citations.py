"""The paths and scripts that a text says are in its project."""

import re
from collections.abc import Iterator
from enum import StrEnum, auto
from typing import NamedTuple

_MOST = 40  # of one text
_READ_CHARS = 50_000
_AROUND = 120  # characters

_SIGN_OF_PATH = re.compile(r"[./\\][A-Za-z\u3400-\u9fff]")
_RUN = re.compile(r"[\w.~$@%:*?{}<>\[\]\\+=/-]+(?:(?<=/)[^\s/.，。]+\.[a-z]{1,5}\b)?", re.ASCII)
_PATH = re.compile(r"((?:[A-Za-z]:)?/?(?:[\w.-]+/)*[\w.-]*\w)/?(?::\d+|::\w+)*[.:?]*")
_EXTENSION = re.compile(r"\w\.[a-z][a-z0-9]{0,5}$")
_SCRIPT = re.compile(
    r"(?:npm|pnpm|yarn|bun) (?:run(?:-script)? |(?=\w+:\w))(?P<script>[A-Za-z](?:[\w:-]*\w)?)"
    r"|(?:(?<=`)|(?<=[Rr]un )|(?<=\$ )|(?<=with )|(?<=then )"
    r"|(?<=[\u3400-\u9fff])|(?<=[\u3400-\u9fff] ))"
    r"make (?!(?:sure|it|a|an|the|this|that|them|any|your?|changes?"
    r"|targets?|rules?|commands?|variables?|and|or|in|on|for|to|instead|rather)\b)"
    r"(?P<target>[a-z](?:[\w-]*\w)?)(?![\w=/*-])",
    re.ASCII,
)
_SENTENCE_END = re.compile(r"[.!?;]\s|[。！？；\n]")
_SAYS_IT_WENT = re.compile(
    r"(?i)\b(?:removed|deleted|renamed|moved|replaced|retired|no longer|used to|formerly|is gone)\b"
    r"|已删|删掉了|删除了|被删|移除了|已移|改名|重命名|不再|不存在|废弃|原来|原先|以前"
)
_MAY_BE_ELSEWHERE = re.compile(
    r"(?i)\b(?:ssh|scp|rsync|(?:on|in|inside) (?:the|their|that|another|other) (?:\w+ )?"
    r"(?:server|host|machine|box|container|image|repo\w*|bucket)|upstream|creates?|generate[sd]?"
    r"|compile[sd]?|writes|outputs?|will|plan\w*|todo|e\.g|example|such as|never|don't|do not|cd)\b"
    r"|服务器|机器上|容器|另一个|上游|生成|编译|创建|新建|输出|计划|例如|比如|不要"
)


class CitationKind(StrEnum):
    PATH = auto()
    PACKAGE_SCRIPT = auto()
    MAKE_TARGET = auto()


class Citation(NamedTuple):
    kind: CitationKind
    written: str
    name: str
    is_doubtful: bool  # it counts only if git remembers such a file


def citations_in(text: str) -> list[Citation]:
    text = text[:_READ_CHARS]
    found: dict[str, Citation] = {}
    for start, citation in (*_paths(text), *_scripts(text)):
        if citation.written in found or len(found) >= _MOST:
            continue
        sentence = _sentence_around(text, start, citation.written)
        if not _SAYS_IT_WENT.search(sentence):
            is_doubtful = citation.is_doubtful or bool(_MAY_BE_ELSEWHERE.search(sentence))
            found[citation.written] = citation._replace(is_doubtful=is_doubtful)
    return list(found.values())


def _paths(text: str) -> Iterator[tuple[int, Citation]]:
    """URLs, globs, variables and `host:path` have characters that no plain path has."""
    end, seen = 0, set()
    for sign in _SIGN_OF_PATH.finditer(text):
        if sign.start() < end:
            continue
        near = max(end, sign.start() - _AROUND)
        for run in _RUN.finditer(text, max(near, text.rfind(" ", near, sign.start()))):
            if (end := run.end()) > sign.start():
                break
        path = _PATH.fullmatch(run[0].replace("\\", "/"))
        if path and (name := path[1].removeprefix("./")) not in seen and ".." not in name:
            seen.add(name)
            is_plain = "/" in path[1] and bool(_EXTENSION.search(name))
            written = run[0][: path.end(1)]
            yield run.start(), Citation(CitationKind.PATH, written, name, not is_plain)


def _scripts(text: str) -> Iterator[tuple[int, Citation]]:
    starts = sorted(
        found.start()
        for word in ("npm ", "yarn ", "bun ", "make ")
        for found in re.finditer(word, text)
    )
    for start in starts:
        if found := _SCRIPT.match(text, start - (text[start - 1 : start + 1] == "pn")):
            kind = CitationKind.PACKAGE_SCRIPT if found["script"] else CitationKind.MAKE_TARGET
            yield found.start(), Citation(kind, found[0], found["script"] or found["target"], False)


def _sentence_around(text: str, start: int, written: str) -> str:
    end = start + len(written)
    before = _SENTENCE_END.split(text[max(0, start - _AROUND) : start])[-1]
    after = _SENTENCE_END.split(text[end : end + _AROUND], 1)[0]
    return f"{before} {after}"
