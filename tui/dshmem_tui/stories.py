"""Why an item is in memory, and what a session did, as paragraphs."""

from collections.abc import Sequence

from dshmem.domain import times
from dshmem.domain.intent import Action
from dshmem.domain.request import Request
from dshmem.domain.stories import Happening, ItemStory, SessionStory
from dshmem.domain.text import one_line
from dshmem.rendering.stories import recall_reason, use_line, who_and_how
from dshmem_tui.language import say, t
from dshmem_tui.log_lines import action_name, audit_line
from dshmem_tui.paragraphs import effect_paragraphs, facts
from dshmem_tui.sessions import agent_name, said_in, you_said
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.reader import Paragraph, plain

_DIFF_LINES = 12
_CHANGES_TOLD = 50


def _headline(change: Happening) -> Paragraph:
    """The session goes by its title, never by its id."""
    row, occasion = change.row, change.occasion
    writer = agent_name(occasion.agent or row.source)
    named = change._replace(occasion=occasion._replace(session="", agent=writer))
    undone = f" ({t('undone')})" if row.undone else ""
    when = f"{times.local(row.ts, '%Y-%m-%d %H:%M')} "
    action = "" if row.action == Action.EXTERNAL else action_name(row.action)
    what = f"{action}{undone} ".lstrip()
    return Paragraph([(when, Ink.MUTED), (what, Ink.ACCENT), (who_and_how(named, say), Ink.MUTED)])


def _indented(paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    return [one._replace(gutter=[("  ", Ink.PLAIN), *one.gutter]) for one in paragraphs]


def _difference(change: Happening) -> list[Paragraph]:
    lines = [one._replace(max_lines=3) for one in effect_paragraphs(change.effects, headed=False)]
    return lines[:_DIFF_LINES] + plain("…", Ink.MUTED) * (len(lines) > _DIFF_LINES)


def _origin_unknown(story: ItemStory) -> list[Paragraph]:
    known = story.changes and not any(effect.before for effect in story.changes[0].effects)
    return [] if known else [facts(say("story.older_than_log"))]


def gist_of(story: ItemStory) -> list[Paragraph]:
    """The first change and the last."""
    changes, paragraphs = story.changes, _origin_unknown(story)
    for change in changes[:1] + changes[1:][-1:]:
        paragraphs += [_headline(change), *_indented(you_said(change.occasion, max_lines=1))]
    more = t("more_changes", count=len(changes)) if len(changes) > 1 else ""
    return [*paragraphs, facts(f"{use_line(story, say)} {more}")]


def whole_of(story: ItemStory) -> list[Paragraph]:
    paragraphs = [*plain(t("why"), Ink.STRONG), *_origin_unknown(story)]
    changes = story.changes
    for change in changes[:1] + changes[1:][-_CHANGES_TOLD:]:
        paragraphs += [
            _headline(change),
            *_indented(you_said(change.occasion) + _difference(change)),
        ]
    return [*paragraphs, facts(use_line(story, say))]


def recall_line(recall: Happening) -> str:
    said = said_in(recall.occasion)
    why = " · ".join(filter(None, (one_line(said, 60), recall_reason(recall.row, say))))
    return f"↩ {one_line(recall.row.text, 60)} ← {why}"


def _waiting_line(request: Request) -> Paragraph:
    action = (f"{action_name(request.intent.action)} ", Ink.ACCENT)
    return Paragraph(
        [action, (one_line(request.summary.lstrip("-* "), 150), Ink.PLAIN)], max_lines=1
    )


def session_paragraphs(story: SessionStory) -> list[Paragraph]:
    def listed(happenings: Sequence[Happening]) -> list[Paragraph]:
        paragraphs = []
        for one in happenings[-_CHANGES_TOLD:]:
            reason = recall_reason(one.row, say)
            line = [*audit_line(one.row), (f"  {reason}" if reason else "", Ink.MUTED)]
            paragraphs += [Paragraph(line, max_lines=2), *_indented(you_said(one.occasion, 2))]
        earlier = len(happenings) - _CHANGES_TOLD
        return [facts(t("earlier_rows", count=earlier))] * (earlier > 0) + paragraphs

    parts = {
        "recalled": listed(story.recalled),
        "looked_up": listed(story.looked_up),
        "saved": listed(story.saved),
        "refused": listed(story.refused),
        "waiting": list(map(_waiting_line, story.waiting)),
    }
    paragraphs = []
    for name, part in parts.items():
        if part:
            paragraphs += [*plain(say(f"story.heading_{name}"), Ink.STRONG), *part, Paragraph()]
    return paragraphs
