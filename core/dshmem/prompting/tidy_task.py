"""Words tidy's findings as a task for the running agent."""

from dshmem.domain import times
from dshmem.domain.findings import Finding, FindingKind, Part, TidyReport, TidyTask
from dshmem.domain.kinds import Kind
from dshmem.domain.place import Place
from dshmem.domain.screening import masked
from dshmem.domain.text import one_line
from dshmem.store.store import Store

_HANDED_OVER = 20
_QUOTED_CHARS = 400


def tidy_task(store: Store, report: TidyReport, here: Place) -> TidyTask:
    """Only what a session here sees anyway."""
    say, sees_note = store.say, store.contents.note_filter(here)
    entries = {entry.id for entry in store.contents.entries(here)}

    def sees(part: Part) -> bool:
        if part.kind is Kind.NOTES:
            return sees_note(part.place)
        return part.kind is Kind.CORE or part.id in entries

    findings = [
        finding
        for finding in report.findings
        if finding.kind is not FindingKind.ORPHANED and all(map(sees, finding.parts))
    ][:_HANDED_OVER]
    lines = [say("tidy.task"), *(layer.line(say) for layer in report.full)]
    for number, finding in enumerate(findings, 1):
        lines += _lines(store, number, finding)
    return TidyTask(len(findings), masked("\n".join(lines)) if findings or report.full else "")


def _lines(store: Store, number: int, finding: Finding) -> list[str]:
    say = store.say
    lines = [f"{number}. {say(f'tidy.{finding.kind}')}: {finding.advice(say)}"]
    for part in finding.parts:
        name = f" [{part.id}]" if part.kind is Kind.NOTES else ""
        date = f" ({times.local(part.updated)})" if part.updated else ""
        text = one_line(masked(part.text), _QUOTED_CHARS)
        lines.append(f"   - {part.where(say)}{name}{date}: {text}")
    return lines
