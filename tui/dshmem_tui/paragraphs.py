"""Small pieces that details, dialogs and rows are made of."""

from collections.abc import Iterable, Sequence

from dshmem.domain import diff
from dshmem.domain.diff import Sign
from dshmem.domain.items import Effect
from dshmem_tui.language import say
from dshmem_tui.widgets.painted import Ink, StyledText, marked
from dshmem_tui.widgets.reader import Paragraph

_LINE_INKS: dict[str, Ink] = {
    Sign.ADDED: Ink.GOOD,
    Sign.REMOVED: Ink.BAD,
    Sign.SAME: Ink.MUTED,
    Sign.SKIPPED: Ink.MUTED,
}


def facts(*parts: object) -> Paragraph:
    return Paragraph([(" · ".join(str(part) for part in parts if part), Ink.MUTED)])


def warning(text: str) -> Paragraph:
    return Paragraph([(text, Ink.WARN)], [("! ", Ink.WARN)], hanging=True)


def tag_text(tags: Iterable[str]) -> str:
    return " ".join(f"#{tag}" for tag in tags)


def gauge(used: int, limit: int, cells: int = 6) -> list[StyledText]:
    full = min(cells, -(-cells * used // limit))
    style = Ink.BAD if used > limit else Ink.WARN if used > 0.9 * limit else Ink.ACCENT
    return [("▰" * full, style), ("▱" * (cells - full), Ink.MUTED)]


def diff_paragraphs(before: str, after: str) -> list[Paragraph]:
    return list(map(diff_paragraph, diff.diff(before, after, words=True)))


def diff_paragraph(line: diff.Line) -> Paragraph:
    ink = _LINE_INKS[line.sign]
    changed = Ink.ADDED if line.sign is Sign.ADDED else Ink.REMOVED
    return Paragraph(marked(line.text, line.marks, ink, changed), [(f"{line.sign} ", ink)])


def effect_paragraphs(effects: Sequence[Effect], *, headed: bool = True) -> list[Paragraph]:
    paragraphs = []
    for effect in effects:
        if headed:
            paragraphs.append(Paragraph([(effect.where(say), Ink.STRONG)]))
        paragraphs += diff_paragraphs(*effect.sides)
    return paragraphs
