"""Merges what two machines did to one part: sections by line, and front matter by field."""

from collections import Counter
from typing import NamedTuple, TypeVar

from dshmem.domain import diff, times
from dshmem.domain.frontmatter import Document, Value
from dshmem.domain.page import PAGE
from dshmem.domain.parts import Part, section_data, section_in, templates
from dshmem.domain.text import decode, encode

T = TypeVar("T")

# The fields of a group mean something only together, so they come from one side.
_GROUPS = (
    ("title",),
    ("hints",),
    ("enabled",),
    ("track", "scope", "workspace", "origin", "checkout", "first-commit", "preset"),
)
_STAMPS = ("updated", "session", "version", "writer")  # which every edit may change
_KNOWN = ("tags", *_STAMPS, *(key for group in _GROUPS for key in group))


class Merged(NamedTuple):
    data: bytes | None
    clashed: bool = False  # then `data` has their side wherever the two disagree


def merge_part(part: Part, base: bytes | None, mine: bytes | None, theirs: bytes | None) -> Merged:
    if theirs in (base, mine):
        return Merged(mine)
    if mine == base:
        return Merged(theirs)
    if mine is None or theirs is None:
        return Merged(theirs, clashed=True)
    merge = _Merge()
    if part.path == PAGE:
        data = merge.sections(base, mine, theirs)
    else:
        documents = (Document(decode(side or b"", part.path)) for side in (base, mine, theirs))
        data = encode(merge.documents(*documents), mine)
    return Merged(data, merge.clashed)


def both_texts(mine: str, theirs: str) -> str:
    """Every line of either, with mine first where they differ."""
    if not (mine and theirs):
        return mine or theirs
    old, new = mine.split("\n"), theirs.split("\n")
    lines, at = [], 0
    for hunk in diff.hunks(old, new):
        lines += old[at : hunk.old_end] + new[hunk.new_start : hunk.new_end]
        at = hunk.old_end
    return "\n".join(lines + old[at:])


class _Merge:
    def __init__(self) -> None:
        self.clashed = False

    def sections(self, base: bytes | None, mine: bytes, theirs: bytes) -> bytes:
        if base is None and not templates().isdisjoint((mine, theirs)):
            return theirs if mine in templates() else mine
        old, own, other = (section_in(side) for side in (base or b"", mine, theirs))
        title = own.title if other.title == old.title else other.title
        if old.text:
            return section_data(title, self._lines(old.text, own.text, other.text))
        text = both_texts(other.text, own.text)  # both began it, which is two appends
        return section_data(title, _said_once(text, "", own.text, other.text))

    def documents(self, base: Document, mine: Document, theirs: Document) -> str:
        sides = (base, mine, theirs)
        body = self._lines(*(side.body for side in sides))
        unknown = self._lines(*map(_unknown_fields, sides))
        fields = _merged_stamps(mine, theirs)
        for group in _GROUPS:
            values = self._either(*([side.get(key) for key in group] for side in sides))
            fields |= dict(zip(group, values, strict=True))
        # Beginning from one side keeps its spelling of all that is not merged.
        like = (side for side in (mine, theirs) if _unknown_fields(side) == unknown)
        start = next(like, Document(f"---\n{unknown}\n---\n"))
        edits: dict[str, Value] = {k: v or None for k, v in fields.items() if v != start.get(k)}
        if (tags := _merged_tags(*sides)) != start.items("tags"):
            edits["tags"] = tags
        return start.edited(edits, body) if edits or start.front_matter else f"{body}\n"

    def _either(self, base: T, mine: T, theirs: T) -> T:
        if theirs == base:
            return mine
        self.clashed |= mine not in (base, theirs)
        return theirs

    def _lines(self, base: str, mine: str, theirs: str) -> str:
        merged = diff.merge(base, theirs, mine)
        self.clashed |= merged is None
        return theirs if merged is None else _said_once(merged, base, mine, theirs)


def _fact(line: str) -> str:
    return " ".join(line.removeprefix("- ").removeprefix("* ").split())


def _said_once(merged: str, base: str, mine: str, theirs: str) -> str:
    """Drops the second copy of a line that both sides added. Code repeats lines on purpose."""
    if "```" in merged or "~~~" in merged:
        return merged
    old, own, other = (Counter(map(_fact, side.split("\n"))) for side in (base, mine, theirs))
    seen, lines = Counter[str](), []
    for line in merged.split("\n"):
        fact = _fact(line)
        seen[fact] += 1
        from_both = own[fact] and other[fact] and not old[fact]
        is_prose = any(map(str.isalnum, fact)) and not line[0].isspace()
        if not (from_both and is_prose and seen[fact] > max(own[fact], other[fact])):
            lines.append(line)
    return "\n".join(lines)


def _unknown_fields(document: Document) -> str:
    return Document(document.edited(dict.fromkeys(_KNOWN))).front_matter


def _merged_stamps(mine: Document, theirs: Document) -> dict[str, str]:
    later = max(mine, theirs, key=lambda side: times.parse(side.get("updated")) or 0)
    version = max(mine.get("version"), theirs.get("version"), key=lambda text: (len(text), text))
    return {key: later.get(key) for key in _STAMPS} | {"version": version}


def _merged_tags(base: Document, mine: Document, theirs: Document) -> tuple[str, ...]:
    old, own, other = (side.items("tags") for side in (base, mine, theirs))
    every = dict.fromkeys(own + other)
    return tuple(tag for tag in every if tag not in old or (tag in own and tag in other))
