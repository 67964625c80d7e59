"""What a request is like, set beside its text with the differences marked."""

from collections.abc import Sequence

from dshmem.domain.diff import CharRange
from dshmem.domain.relation import Relation
from dshmem.domain.request import Similar
from dshmem.domain.superseding import EXCERPT_CHARS
from dshmem_tui.language import say
from dshmem_tui.widgets.painted import Ink, StyledText, marked
from dshmem_tui.widgets.reader import Paragraph

_LEAD_CHARS = 60


def where_is(other: Similar) -> str:
    return other.item.where(say) if other.item else say("likeness.pending")


def sure_match(similar: Sequence[Similar]) -> Similar | None:
    """The item that a request would replace, if there is no doubt which."""
    return similar[0] if len(similar) == 1 and similar[0].relation is not Relation.NEAR else None


def relation_of(other: Similar) -> StyledText:
    ink = Ink.MUTED if other.relation is Relation.NEAR else Ink.WARN
    return f"{say(f'likeness.{other.relation}')} ", ink


def _excerpt(text: str, marks: Sequence[CharRange], ink: Ink, mark: Ink) -> list[StyledText]:
    """A long text is shown from just before its first difference."""
    start = max(0, marks[0][0] - _LEAD_CHARS) if marks and len(text) > EXCERPT_CHARS else 0
    end = start + EXCERPT_CHARS
    shown = [(first - start, last - start) for first, last in marks if first < end]
    spans = marked(text[start:end].replace("\n", " "), shown, ink, mark)
    return [("…" * bool(start), ink), *spans, ("…" * (len(text) > end), ink)]


def _paragraph(other: Similar) -> Paragraph:
    near, relation = other.relation is Relation.NEAR, relation_of(other)
    text = _excerpt(other.text, other.marks, Ink.MUTED if near else Ink.PLAIN, Ink.REMOVED)
    spans = [relation, *text, (f"  {where_is(other)}", Ink.MUTED)]
    return Paragraph(spans, [("≈ ", relation[1])], hanging=True, max_lines=1 if near else None)


def in_one_line(other: Similar) -> Paragraph:
    return _paragraph(other)._replace(max_lines=1)


def compared(
    change: Sequence[Paragraph], similar: Sequence[Similar]
) -> tuple[list[Paragraph], list[Paragraph]]:
    """The diff, and the similar items.

    The new side's differences are marked in the diff's own line where that has no marks yet, and
    otherwise in an excerpt below the item.
    """
    lines, beside = list(change), []
    for other in similar:
        beside.append(_paragraph(other))
        if not other.new_marks:
            continue
        unmarked = [(other.new_text, Ink.GOOD)]
        at = next((at for at, line in enumerate(lines) if line.spans == unmarked), None)
        if at is None:
            spans = _excerpt(other.new_text, other.new_marks, Ink.GOOD, Ink.ADDED)
            beside.append(Paragraph(spans, [("  ↳ ", Ink.GOOD)], hanging=True))
        else:
            spans = marked(other.new_text, other.new_marks, Ink.GOOD, Ink.ADDED)
            lines[at] = lines[at]._replace(spans=spans)
    return lines, beside
