"""How tidy's findings are listed, and what each shows for itself."""

import re

from dshmem import Memory
from dshmem.domain import times
from dshmem.domain.diff import CharRange
from dshmem.domain.findings import Finding, FindingKind, FullLayer, Part, TidyReport
from dshmem.domain.kinds import Kind
from dshmem.domain.text import one_line
from dshmem_tui.language import say
from dshmem_tui.paragraphs import facts, gauge
from dshmem_tui.widgets.painted import Ink, marked
from dshmem_tui.widgets.reader import Paragraph, plain
from dshmem_tui.widgets.rows import ListRow

_LISTED = 500  # the rest come up as these are settled
_PARTS = 50
_NOTE_CHARS = 4000


def rows_of(report: TidyReport) -> list[ListRow[Finding]]:
    rows = list(map(_row, report.findings[:_LISTED]))
    for layer in report.full:
        large = [Finding(FindingKind.LARGE, (part,)) for part in layer.parts]
        if large:
            rows += [_heading(layer, large[0]), *map(_row, large)]
    return rows


def _heading(layer: FullLayer, first: Finding) -> ListRow[Finding]:
    usage = layer.usage
    name = [(f"{say(f'common.{usage.target}')} ", Ink.HEADING), *gauge(usage.used, usage.limit)]
    return ListRow(
        usage.target, first, name, [(f" {usage.used}/{usage.limit}", Ink.WARN)], heading=True
    )


def _row(finding: Finding) -> ListRow[Finding]:
    last = finding.parts[-1]
    text = last.place.workspace if finding.kind is FindingKind.ORPHANED else last.excerpt
    if finding.kind is FindingKind.LARGE:
        return ListRow(
            finding.key, finding, [(text, Ink.PLAIN)], [(f" {len(last.text)}", Ink.MUTED)]
        )
    ink = Ink.MUTED if finding.kind is FindingKind.UNUSED else Ink.WARN
    return ListRow(
        finding.key, finding, [(f"{say(f'tidy.{finding.kind}')} ", ink), (text, Ink.PLAIN)]
    )


def evidence(memory: Memory, finding: Finding, report: TidyReport) -> list[Paragraph]:
    paragraphs = plain(finding.advice(say), Ink.WARN)
    if finding.kind is FindingKind.ORPHANED:
        return paragraphs + [
            Paragraph([(p.excerpt, Ink.PLAIN)], [("- ", Ink.MUTED)], hanging=True)
            for p in finding.parts[:_PARTS]
        ]
    for number, part in enumerate(finding.parts, 1):
        gutter = f"{number} " if finding.is_pair else ""
        changed = Ink.ADDED if number > 1 else Ink.REMOVED
        paragraphs += _part(memory, part, finding, gutter, changed)
    targets = {part.layer or part.kind for part in finding.parts}
    return paragraphs + [facts(one.line(say)) for one in report.full if one.usage.target in targets]


def _part(memory: Memory, part: Part, finding: Finding, gutter: str, ink: Ink) -> list[Paragraph]:
    whole, text, marks = memory.whole_text(part), part.text, part.marks
    if part.kind is Kind.NOTES and finding.is_pair:
        passage = text.partition("\n")[2]
        text += whole.partition(passage)[2][:_NOTE_CHARS] if passage else ""
    elif part.kind is Kind.NOTES:
        text = f"{one_line(text)}\n{_around(whole, finding)}"
        marks = _cited_in(text, finding)
    paragraphs, start = [], 0
    for line in text.split("\n"):
        end = start + len(line)
        within = [
            (max(a, start) - start, min(b, end) - start) for a, b in marks if a < end and b > start
        ]
        lead = " " * len(gutter) if start else gutter
        paragraphs.append(
            Paragraph(marked(line, within, Ink.PLAIN, ink), [(lead, Ink.ACCENT)], hanging=True)
        )
        start = end + 1
    about = facts(
        part.where(say),
        part.updated and times.local(part.updated),
        say("tidy.size", count=len(whole)),
    )
    return [*paragraphs, about._replace(gutter=[(" " * len(gutter), Ink.PLAIN)])]


def _around(text: str, finding: Finding) -> str:
    """A note from its start or, for dead paths, the lines that cite them."""
    lines = [line for line in text.split("\n") if any(one.cited in line for one in finding.missing)]
    return ("\n".join(lines) or text)[:_NOTE_CHARS]


def _cited_in(text: str, finding: Finding) -> tuple[CharRange, ...]:
    cited = "|".join(re.escape(one.cited) for one in finding.missing)
    return tuple(found.span() for found in re.finditer(cited, text)) if cited else ()
