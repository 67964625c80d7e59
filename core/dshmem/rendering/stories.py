"""Why an item is in memory and what a session did, as lines of text."""

from collections.abc import Sequence

from dshmem.domain import times
from dshmem.domain.audit import AuditRow, Recalled, Verdict
from dshmem.domain.diff import Sign, diff
from dshmem.domain.intent import Action
from dshmem.domain.kinds import Kind
from dshmem.domain.place import project_name
from dshmem.domain.sessions import Occasion
from dshmem.domain.stories import Happening, ItemStory, SessionStory, SessionSummary
from dshmem.domain.text import one_line
from dshmem.words import Say

_MOMENT = "%Y-%m-%d %H:%M"
_DIFF_LINES = 12
_LINE_CHARS = 160


def session_name(occasion: Occasion) -> str:
    title = f"“{occasion.title}”" if occasion.title else occasion.session
    return " ".join(filter(None, (occasion.agent, title)))


def who_and_how(happening: Happening, say: Say) -> str:
    """Who wrote it, and who let it through."""
    row = happening.row
    if row.action == Action.EXTERNAL:
        return say("story.outside")
    if row.outcome == Verdict.SAVED:
        return say("story.by_you", via=row.via)
    writer = session_name(happening.occasion) or row.source
    if row.outcome in (Verdict.APPROVED, Verdict.EDITED, Verdict.AUTO):
        return say(f"story.{row.outcome}", writer=writer, via=row.via)
    return writer


def use_line(story: ItemStory, say: Say) -> str:
    use = story.use
    parts = [] if story.item.kind is Kind.NOTES else [say("story.always_shown")]
    if use.last:
        parts.append(say("story.used", count=use.count, when=times.local(use.last, _MOMENT)))
    return " ".join(parts) or say("story.never_used")


def item_story_lines(story: ItemStory, say: Say) -> list[str]:
    item = story.item
    lines = [f"{item.where(say)} [{item.id}]", one_line(item.shown, 400), ""]
    if not story.changes or any(effect.before for effect in story.changes[0].effects):
        lines += [say("story.older_than_log"), ""]
    for change in story.changes:
        lines += [f"{_head(change, say)} · {who_and_how(change, say)}", *_details(change, say), ""]
    return [*lines, use_line(story, say)]


def _head(happening: Happening, say: Say) -> str:
    row = happening.row
    undone = f" ({say('story.undone')})" if row.undone else ""
    return f"{times.local(row.ts, _MOMENT)}  #{row.seq} {row.action}{undone}"


def _details(happening: Happening, say: Say) -> list[str]:
    said = happening.occasion.said
    changed = [
        f"{line.sign} {one_line(line.text, _LINE_CHARS)}"
        for effect in happening.effects
        for line in diff(*effect.sides)
        if line.sign in (Sign.ADDED, Sign.REMOVED) and line.text.strip()
    ]
    lines = [say("story.after", said=said)] if said else []
    lines += changed[:_DIFF_LINES] + ["…"] * (len(changed) > _DIFF_LINES)
    return [f"  {line}" for line in lines]


def session_line(summary: SessionSummary, say: Say) -> str:
    counts = say(
        "story.counts",
        recalled=summary.recalled,
        looked_up=summary.looked_up,
        saved=summary.saved,
        waiting=summary.waiting,
    )
    about = [summary.title, project_name(summary.workspace), summary.agent, counts]
    head = f"{times.local(summary.last_active, _MOMENT)}  {summary.id}"
    return f"{head}\n  {' · '.join(filter(None, about))}"


def recall_reason(row: AuditRow, say: Say) -> str:
    if not isinstance(row.detail, Recalled):
        return ""
    return f"{say(f'recall.{row.detail.certainty}')} · {say(f'meaning.by_{row.detail.ground}')}"


def session_story_lines(story: SessionStory, say: Say) -> list[str]:
    def listed(happenings: Sequence[Happening]) -> list[str]:
        lines = []
        for one in happenings:
            row = one.row
            text = row.rejected_request.summary if row.rejected_request else row.text or row.item
            about = [_head(one, say), "" if one.effects else one_line(text, _LINE_CHARS)]
            about += [recall_reason(row, say), row.reason]
            lines += [" · ".join(filter(None, about)), *_details(one, say)]
        return lines

    parts = {
        "recalled": listed(story.recalled),
        "looked_up": listed(story.looked_up),
        "saved": listed(story.saved),
        "refused": listed(story.refused),
        "waiting": [f"{request.id} {request.summary}" for request in story.waiting],
        "told": story.told.splitlines(),
    }
    lines = session_line(story.summary, say).split("\n")
    for name, part in parts.items():
        if part:
            lines += ["", say(f"story.heading_{name}"), *(f"  {line}" for line in part)]
    return lines
