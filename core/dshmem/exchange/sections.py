"""Cuts markdown into sections, each with the headings and lead-ins above it."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from dshmem.domain.frontmatter import Document
from dshmem.domain.text import one_line, trim
from dshmem.exchange.incoming import MarkdownSection
from dshmem.exchange.lines import (
    BULLET,
    LIST_ITEM,
    governs_its_neighbours,
    is_file_title,
    is_lead_in,
    is_pseudo_heading,
    last_line,
    points_onward,
    undecorated,
)

if TYPE_CHECKING:
    from markdown_it.token import Token

_FILE_PATTERN_KEYS = ("globs", "paths", "applyto")  # the files that a rule file is about


class _Kind(Enum):
    HEADING = auto()
    RULE = auto()
    BULLET = auto()
    PROSE = auto()
    EXHIBIT = auto()  # code, a table, a quotation or a numbered list


_KINDS = {
    "heading_open": _Kind.HEADING,
    "hr": _Kind.RULE,
    "list_item_open": _Kind.BULLET,
    "paragraph_open": _Kind.PROSE,
}


class _Block(NamedTuple):
    kind: _Kind
    text: str  # of a heading, its words
    level: int = 0


@dataclass
class _Chapter:
    """A heading, and the blocks between it and the next heading."""

    heading: str
    level: int
    blocks: list[_Block] = field(default_factory=list)

    @property
    def body(self) -> str:
        blocks = list(self.blocks)
        while blocks and blocks[-1].kind is _Kind.RULE:
            blocks.pop()
        return trim("\n".join(block.text for block in blocks))

    @property
    def caption(self) -> list[str]:
        heading = undecorated(self.heading)
        return [heading] if heading and not is_file_title(heading) else []

    @property
    def lead_in(self) -> list[str]:
        """Its words that introduce the chapters under it."""
        prose = "\n".join(block.text for block in self.blocks if block.kind is _Kind.PROSE)
        # A line that ends in a colon further up has led into its own list.
        lines = [line for line in prose.split("\n") if points_onward(line) and not is_lead_in(line)]
        if points_onward(closing := last_line(self.body)):
            lines.append(closing)
        return list(dict.fromkeys(map(undecorated, lines)))


def _tokens(text: str) -> "list[Token]":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table").disable(["reference", "inline"]).parse(text)


def code_lines(text: str) -> set[int]:
    """The numbers of the lines that are code or an HTML comment."""
    numbers: set[int] = set()
    for token in _tokens(text):
        is_comment = token.type == "html_block" and token.content.lstrip().startswith("<!--")
        if token.map and (is_comment or token.type in ("fence", "code_block")):
            numbers.update(range(*token.map))
    return numbers


def _blocks(text: str) -> list[_Block]:
    """A block runs to the start of the next, so no line is left out."""
    tokens, lines = _tokens(text), text.split("\n")
    starts: dict[int, int] = {}
    for at, token in enumerate(tokens):
        is_bullet = token.level == 1 and token.type == "list_item_open" and not token.info
        if token.map and (is_bullet or (token.level == 0 and token.type != "bullet_list_open")):
            starts[token.map[0]] = at
    blocks = []
    for (start, at), end in zip(starts.items(), [*list(starts)[1:], len(lines)], strict=False):
        kind = _KINDS.get(tokens[at].type, _Kind.EXHIBIT)
        if kind is _Kind.HEADING:
            blocks.append(_Block(kind, one_line(tokens[at + 1].content), int(tokens[at].tag[1])))
        else:
            blocks.append(_Block(kind, "\n".join(lines[start:end])))
    return blocks


def _unbulleted(text: str) -> str:
    marker = BULLET.match(text)
    if not marker:
        return text
    return re.sub(f"\n {{0,{marker.end()}}}", "\n", text[marker.end() :])


def _opens_with_pseudo_heading(block: _Block) -> bool:
    return block.kind is _Kind.PROSE and is_pseudo_heading(block.text.partition("\n")[0])


def _leads(block: _Block, following: _Block | None) -> bool:
    if following is None:
        return False
    if following.kind is _Kind.RULE:
        return is_lead_in(last_line(block.text))
    if block.kind is not _Kind.PROSE:
        return points_onward(last_line(block.text))
    before_list = following.kind is not _Kind.PROSE or LIST_ITEM.match(following.text)
    return bool(before_list) or any(map(points_onward, block.text.split("\n")))


def _governs(block: _Block) -> bool:
    """Whether it gives other blocks a meaning, in a way that leaves unclear which."""
    first = block.text.strip().partition("\n")[0]
    return governs_its_neighbours(first) and not is_lead_in(first)


def _loose_pieces(blocks: list[_Block]) -> list[str]:
    """Under no heading, blocks stand alone until one leads in. The rest then stays with that."""
    whole = "\n".join(block.text for block in blocks)
    if len(blocks) > 1 and any(map(_governs, blocks)):
        return [trim(whole)]
    groups: list[list[_Block]] = [[]]
    led = nested = False
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.kind is _Kind.RULE and led and is_lead_in(last_line(groups[-1][-1].text)):
            continue  # it underlines the lead-in
        if block.kind is _Kind.RULE:
            groups.append([])
            led = nested = False
            continue
        if _opens_with_pseudo_heading(block) and not nested:
            # Straight after a lead-in it is a subheading, and so may the next ones be.
            nested = led and points_onward(last_line(groups[-1][-1].text))
            led = nested
        if not led and block.kind is not _Kind.EXHIBIT:
            groups.append([])
        groups[-1].append(block)
        led = led or _leads(block, following)
    pieces = []
    for group in groups:
        text = "\n".join(block.text for block in group)
        pieces.append(trim(_unbulleted(text) if len(group) == 1 else text))
    return list(filter(None, pieces))


def _chapters(body: str) -> list[_Chapter]:
    chapters = [_Chapter("", 0)]
    for block in _blocks(body):
        if block.kind is _Kind.HEADING:
            chapters.append(_Chapter(block.text, block.level))
        else:
            chapters[-1].blocks.append(block)
    # A heading that only leads in stands above all that follows, whatever their levels.
    for at, chapter in enumerate(chapters[1:-1], 1):
        if not chapter.body and is_lead_in(chapter.heading):
            _take_in(chapter, chapters[at + 1 :])
    return chapters


def _take_in(lead_in: _Chapter, following: list[_Chapter]) -> None:
    if following[0].level == lead_in.level:
        for chapter in following:
            if chapter.level < lead_in.level or is_lead_in(chapter.heading):
                return
            chapter.level += 1


def sections_in(text: str, within: tuple[str, ...] = ()) -> list[MarkdownSection]:
    """`within` is the trail of the line that included this text.

    A heading with nothing under it gives a section with no body.
    """
    document = Document(text)
    sections = (
        [MarkdownSection(trim(document.front_matter), within)]
        if document.front_matter.strip()
        else []
    )
    if files := [name for key in _FILE_PATTERN_KEYS for name in document.items(key)]:
        within = (*within, ", ".join(files))
    chapters = _chapters(document.body)
    parents: list[_Chapter] = []
    for chapter, following in zip(chapters, [*chapters[1:], None], strict=True):
        parents = [parent for parent in parents if parent.level < chapter.level]
        inherited = [part for parent in parents for part in (*parent.caption, *parent.lead_in)]
        trail = (*within, *inherited, *chapter.caption)
        parents.append(chapter)
        headings = tuple(parent.heading for parent in parents if parent.heading)
        body = chapter.body
        only_introduces = not body or (bool(chapter.lead_in) and "\n" not in body)
        if following and following.level > chapter.level and only_introduces:
            continue
        if not trail:
            sections += [
                MarkdownSection(piece, (), headings) for piece in _loose_pieces(chapter.blocks)
            ]
        elif body or chapter.caption:
            sections.append(MarkdownSection(body, trail, headings))
    return sections
