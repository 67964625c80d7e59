"""Cuts ordinary markdown into facts, each with the headings above it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt

from dshmem.domain.text import trim
from dshmem.store.formats.frontmatter import Document

_BULLET = re.compile(r" {0,3}[-*+](?:[ \t]{1,4}|$)")
_ILLUSTRATIONS = ("fence", "code_block", "table_open")


class Fact(NamedTuple):
    text: str
    headings: tuple[str, ...]


class _Block(NamedTuple):
    line: int
    kind: str
    heading: str = ""
    level: int = 0


def _blocks(text: str) -> list[_Block]:
    """Where each top-level block starts. A block runs to the next, so no line is left out."""
    tokens = (
        MarkdownIt("commonmark").enable("table").disable("reference").disable("inline").parse(text)
    )
    blocks: list[_Block] = []
    for at, token in enumerate(tokens):
        top = token.level == 0 and not token.type.endswith("list_open")
        if not token.map or not (top or (token.level == 1 and token.type == "list_item_open")):
            continue
        if token.type == "heading_open":
            blocks.append(
                _Block(token.map[0], "heading", tokens[at + 1].content, int(token.tag[1]))
            )
        elif token.type not in _ILLUSTRATIONS or not blocks or blocks[-1].kind in ("heading", "hr"):
            blocks.append(_Block(token.map[0], token.type))
    return blocks


def _unbulleted(lines: list[str]) -> list[str]:
    marker = _BULLET.match(lines[0])
    if not marker:
        return lines
    indent = re.compile(f" {{0,{marker.end()}}}")
    return [lines[0][marker.end() :], *(indent.sub("", line, count=1) for line in lines[1:])]


def facts_in(text: str) -> Iterator[Fact]:
    body = Document(text).body
    if front_matter := text[: text.rfind(body) if body else None].strip().strip("-").strip():
        yield Fact(front_matter, ())
    lines, blocks = body.split("\n"), _blocks(body)
    above: list[_Block] = []
    for block, following in zip(blocks, [*blocks[1:], _Block(len(lines), "heading")], strict=False):
        own = lines[block.line : following.line]
        if block.kind == "heading":
            above = [*(higher for higher in above if higher.level < block.level), block]
            # A heading with nothing under it would otherwise vanish.
            bare = following.kind == "hr" or (
                following.kind == "heading" and following.level <= block.level
            )
            own = [block.heading] if bare else []
        elif block.kind == "hr":
            own = []
        elif block.kind == "list_item_open":
            own = _unbulleted(own)
        if fact := trim("\n".join(own)):
            yield Fact(fact, tuple(heading.heading for heading in above))


def bullet(text: str) -> str:
    first, *rest = text.split("\n")
    return "\n".join([f"- {first}", *(f"  {line}" if line else "" for line in rest)])
