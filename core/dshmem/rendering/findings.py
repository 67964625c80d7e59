"""Tidy's findings as plain text."""

from collections import Counter

from dshmem.domain.findings import Finding, FindingKind, Part, TidyReport
from dshmem.domain.kinds import Kind
from dshmem.domain.text import one_line
from dshmem.rendering.listings import bracketed
from dshmem.words import Say

_OF_EACH_KIND = 30
_PARTS = 5
_ENTRY_ID_CHARS = 8


def report_lines(report: TidyReport, say: Say) -> list[str]:
    lines: list[str] = []
    counts: Counter[FindingKind] = Counter()
    for finding in report.findings:
        counts[finding.kind] += 1
        if counts[finding.kind] <= _OF_EACH_KIND:
            lines += _finding_lines(finding, say)
    for kind, count in counts.items():
        if count > _OF_EACH_KIND:
            lines.append(f"{say(f'tidy.{kind}')}: {say('tidy.more', count=count - _OF_EACH_KIND)}")
    for layer in report.full:
        lines.append(layer.line(say))
        lines += [f"  {len(part.text):>5}  {_name(part)}  {part.excerpt}" for part in layer.parts]
    lines.append(say("tidy.where_to_settle" if lines else "tidy.nothing"))
    return lines if report.by_meaning else [*lines, say("likeness.by_words")]


def _finding_lines(finding: Finding, say: Say) -> list[str]:
    lines = [f"{say(f'tidy.{finding.kind}')}: {finding.advice(say)}"]
    for part in finding.parts[:_PARTS]:
        text = one_line(bracketed(part.text, part.marks), 160)
        lines.append(f"  {_name(part)}  [{part.where(say)}] {text}")
    if len(finding.parts) > _PARTS:
        lines.append(f"  {say('tidy.more', count=len(finding.parts) - _PARTS)}")
    return lines


def _name(part: Part) -> str:
    return part.id[:_ENTRY_ID_CHARS] if part.kind is Kind.ENTRY else part.id
