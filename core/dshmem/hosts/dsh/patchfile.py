"""Adds dshmem's rows to `cordis.patch.yml` and takes them out, keeping every other byte."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import yaml

from dshmem.domain.yaml_text import compose, plain
from dshmem.errors import Code, DshmemError, Json

PATCH = "cordis.patch.yml"
ROW_ID = "dshmem"

_BEGIN, _END = "# dshmem begin", "# dshmem end"
# What had to be done to the file, so that uninstalling can take that back too.
_CREATED, _NEWLINE, _EMPTY_LIST = " (new file)", " (after no line end)", "# dshmem replaced: "
_BLOCK = re.compile(
    rf"(?:\n{_BEGIN}{re.escape(_NEWLINE)}|^{_BEGIN}[^\n]*)\n.*?^{_END}(?:\n|\Z)",
    re.DOTALL | re.MULTILINE,
)


def _root(text: str, path: str) -> yaml.SequenceNode | None:
    root = compose(text, path)
    if isinstance(root, yaml.SequenceNode):
        return root
    if root is None or root.value == "":
        return None
    raise DshmemError(Code.INVALID_CONFIG, "error.patch_shape", path=path)


def rows_in(text: str, path: str) -> Iterator[tuple[Json, bool]]:
    """Each row, and whether it is inserted rather than a change to an existing one."""
    root = _root(text, path)
    for row in plain(root, path) if root else []:
        inserted: Any = isinstance(row, dict) and row.get("insert")
        for item in inserted if isinstance(inserted, list) else [row]:
            if isinstance(item, dict):
                yield item, bool(inserted)


def own_row(text: str, path: str) -> Json | None:
    return next((row for row, new in rows_in(text, path) if new and row.get("id") == ROW_ID), None)


def with_rows(text: str | None, path: str, rows: Sequence[Json]) -> str:
    note, text = _CREATED * (text is None), text or ""
    root = _root(text, path)
    lines = [json.dumps(row, ensure_ascii=False) for row in rows]
    at = root.end_mark.index if root else len(text)
    if root and root.flow_style and (root.value or root.start_mark.line != root.end_mark.line):
        at = root.value[-1].end_mark.index if root.value else root.start_mark.index + 1
        lines = [f"  {', ' * bool(root.value or n)}{line}" for n, line in enumerate(lines)]
    else:
        indent = " " * root.start_mark.column if root and root.value else ""
        lines = [f"{indent}- {line}" for line in lines]
        if root and not root.value:
            start = root.start_mark.index
            text = text[:start] + _EMPTY_LIST + text[start:]
            at = len(text)
    above = text[:at]
    if above and not above.endswith("\n"):
        above, note = above + "\n", _NEWLINE
    return above + "\n".join([_BEGIN + note, *lines, _END, ""]) + text[at:]


def without_rows(text: str, path: str) -> str | None:
    """None when the file was made for dshmem and holds nothing else."""
    created = _BEGIN + _CREATED in text
    if block := _BLOCK.search(text):
        above, below = text[: block.start()], text[block.end() :]
        # Rows that were added below must not join the line above.
        text = (
            above
            + "\n" * (block[0].startswith("\n") and below.lstrip(" ").startswith(("-", "#")))
            + below
        )
    if own_row(text, path):
        text = _without_unmarked(text, path)
    if _root(text, path) is None:
        text = text.replace(_EMPTY_LIST, "", 1)
    else:
        text = re.sub(rf"^{_EMPTY_LIST}.*\n", "", text, flags=re.MULTILINE)
    return None if created and not text else text


def _without_unmarked(text: str, path: str) -> str:
    """For a file that a program has rewritten without its comments."""
    own, root = own_row(text, path) or {}, _root(text, path)
    assert root
    turned_off = (own.get("config") or {}).get("replaces") or []
    ours = [{"insert": [own]}, *({"id": name, "disabled": "true"} for name in turned_off)]
    rows = root.value
    for at in reversed(range(len(rows))):
        if plain(rows[at], path) not in ours:
            continue
        if root.flow_style:
            start, end = rows[at].start_mark.index, rows[at].end_mark.index
            text = text[:start] + re.sub(r"^\s*,", "", text[end:])
        else:
            start = text.rfind("\n", 0, text.rfind("-", 0, rows[at].start_mark.index)) + 1
            text = text[:start] + text[_row_end(text, start, root.start_mark.column) :]
    if own_row(text, path):
        raise DshmemError(Code.INVALID_CONFIG, "error.patch_by_hand", path=path)
    return text if _root(text, path) else text + "[]\n"


def _row_end(text: str, start: int, indent: int) -> int:
    following = re.compile(rf"\n(?= {{0,{indent}}}\S)").search(text, start)
    return following.end() if following else len(text)
