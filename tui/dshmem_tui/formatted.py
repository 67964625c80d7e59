"""Markdown as paragraphs. Nothing is hidden: HTML stays text, and a link shows its target."""

from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from dshmem_tui.widgets.painted import Ink, StyledText, width_of
from dshmem_tui.widgets.reader import Paragraph, plain

_FORMATTED_CHARS = 30_000  # the parser is slow, and would hold up the next key
_INKS = {"strong": Ink.STRONG, "em": Ink.EMPHASIS, "s": Ink.MUTED, "link": Ink.ACCENT}
_PARSER = MarkdownIt("js-default").disable("reference")


def formatted(text: str) -> list[Paragraph]:
    end = len(text) if len(text) <= _FORMATTED_CHARS else text.rfind("\n", 0, _FORMATTED_CHARS) + 1
    paragraphs = _blocks(SyntaxTreeNode(_PARSER.parse(text[:end])), spaced=True)
    return paragraphs + plain(text[end:]) if text[end:] else paragraphs


def _blocks(parent: SyntaxTreeNode, *, spaced: bool) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for node in parent.children:
        if paragraphs and spaced:
            paragraphs.append(Paragraph())
        paragraphs += _block(node)
    return paragraphs


def _block(node: SyntaxTreeNode) -> list[Paragraph]:
    match node.type:
        case "heading":
            return [Paragraph(list(_spans(node, Ink.HEADING)))]
        case "fence" | "code_block":
            lines = node.content.rstrip("\n").split("\n")
            return [Paragraph([(line, Ink.CODE)], [("  ", Ink.PLAIN)]) for line in lines]
        case "blockquote":
            quoted = _blocks(node, spaced=True)
            return [one._replace(gutter=[("▎ ", Ink.MUTED), *one.gutter]) for one in quoted]
        case "bullet_list" | "ordered_list":
            return [paragraph for item in node.children for paragraph in _list_item(item)]
        case "table":
            return _table(node)
        case "hr":
            return plain("─" * 20, Ink.MUTED)
    return _lines(list(_spans(node, Ink.PLAIN)))


def _list_item(item: SyntaxTreeNode) -> Iterator[Paragraph]:
    marker = f"{item.info}. " if item.info else "• "
    for paragraph in _blocks(item, spaced=False) or [Paragraph()]:
        yield Paragraph(paragraph.spans, [(marker, Ink.ACCENT), *paragraph.gutter], hanging=True)
        marker = " " * len(marker)


def _table(table: SyntaxTreeNode) -> list[Paragraph]:
    rows = [
        [
            list(_spans(cell, Ink.STRONG if cell.type == "th" else Ink.PLAIN))
            for cell in row.children
        ]
        for part in table.children
        for row in part.children
    ]
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    paragraphs = []
    for row in rows:
        spans: list[StyledText] = []
        for cell, width in zip(row, widths, strict=True):
            spans += [*cell, (" " * (width - width_of(cell)), Ink.PLAIN), (" │ ", Ink.MUTED)]
        paragraphs.append(Paragraph(spans[:-2]))
    return paragraphs


def _spans(parent: SyntaxTreeNode, ink: Ink) -> Iterator[StyledText]:
    for node in parent.children:
        if node.type in ("softbreak", "hardbreak"):
            yield "\n", ink
        elif node.children:
            yield from _spans(node, _INKS.get(node.type, ink))
        else:
            yield node.content, Ink.CODE if node.type == "code_inline" else ink
        if node.type in ("link", "image") and node.markup != "autolink":
            yield f" ({' '.join(str(value) for value in node.attrs.values() if value)})", Ink.MUTED


def _lines(spans: list[StyledText]) -> list[Paragraph]:
    """Notes are written line by line, so a single line break is kept."""
    lines: list[list[StyledText]] = [[]]
    for text, ink in spans:
        if text == "\n":
            lines.append([])
        else:
            lines[-1].append((text, ink))
    return list(map(Paragraph, lines))
