"""Plain-text lines for requests, audit rows and budgets, shared by `/memory` and the CLI."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dshmem.domain import diff, times
from dshmem.domain.actor import Source
from dshmem.domain.audit import AuditRow
from dshmem.domain.diff import CharRange
from dshmem.domain.items import OtherProject
from dshmem.domain.place import project_name
from dshmem.domain.records import Entry
from dshmem.domain.request import Card, Review, Similar
from dshmem.domain.text import indented, one_line
from dshmem.domain.usage import Usage
from dshmem.words import Say

if TYPE_CHECKING:
    from dshmem.memory.exchanging import Imported


def warnings(review: Review, via: Source, say: Say) -> list[str]:
    lines = [say(f"common.flag_{flag}") for flag in review.request.flags]
    lines += [say("common.stale")] * review.is_stale(via)
    if review.error:
        lines.append(say(review.error.key, **review.error.details).partition("\n")[0])
    return lines


def cards_text(cards: Sequence[Card], via: Source, say: Say) -> list[str]:
    lines = []
    for card in cards:
        notes = [f"⚠ {card.rejected.line(say)}"] if card.rejected else []
        notes += [_similar_line(other, say) for other in card.similar]
        lines.append("\n  ".join([request_text(card.review, via, say), *notes]))
    if not all(card.by_meaning for card in cards):
        lines.append(say("likeness.by_words"))
    return lines


def _similar_line(other: Similar, say: Say) -> str:
    where = f"{say('likeness.pending')} {other.request_id}"
    if other.item:
        where = other.item.where(say)
    text = one_line(bracketed(other.text, other.marks), 160)
    return f"≈ {say(f'likeness.{other.relation}')} ({where}): {text}"


def bracketed(text: str, marks: Sequence[CharRange]) -> str:
    """Marks, where there is no colour to show them in."""
    for start, end in reversed(marks):
        text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    return text


def request_text(review: Review, via: Source, say: Say) -> str:
    request, actor = review.request, review.request.actor
    who = [actor.client or actor.source, project_name(actor.place.workspace), actor.session]
    head = [
        request.id,
        request.intent.action,
        times.local(int(request.created), "%m-%d %H:%M"),
        *who,
    ]
    lines = ["  ".join(filter(None, head))]
    lines += [f"⚠ {warning}" for warning in warnings(review, via, say)]
    lines.append(diff.as_text(review.effects, say) or request.summary)
    return indented("\n".join(lines))


def audit_line(row: AuditRow) -> str:
    head = f"{row.seq:>5}  {times.local(row.ts, '%Y-%m-%d %H:%M')}  {row.action}  {row.outcome}"
    return "  ".join(
        filter(None, [head, row.source, one_line(row.reason, 60), one_line(row.text, 80)])
    )


def usage_line(usage: Usage, say: Say) -> str:
    return f"{usage.target:<18} {usage.used:>5}/{usage.limit:<5} {say(f'common.{usage.target}')}"


def entry_line(entry: Entry) -> str:
    where = " ".join(
        filter(None, [str(entry.layer), project_name(entry.place.workspace), entry.place.preset])
    )
    return f"{entry.id[:8]}  [{where}] {indented(entry.text)}" + "".join(
        f" #{tag}" for tag in entry.tags
    )


def import_text(imported: "Imported", say: Say) -> str:
    plan, outcome = imported.plan, imported.outcome
    ending = say("common.import_unchanged")
    if outcome.request:
        ending = say("model.queued", id=outcome.request.id)
    elif outcome.row:
        ending = say("common.import_done", seq=outcome.row.seq)
    return f"{plan.report(say)}\n{ending}"


def project_line(project: OtherProject, say: Say) -> str:
    counts = say("common.project_holds", entries=len(project.entries), notes=len(project.notes))
    maybe = say("common.maybe_this_project") if project.maybe_this_one else ""
    return "  ".join(filter(None, [project.workspace, project.origin, counts, maybe]))
