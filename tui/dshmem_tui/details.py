"""The selection in full, as paragraphs. Built off the UI thread."""

from collections.abc import Sequence

from dshmem import Memory
from dshmem.domain import times
from dshmem.domain.actor import Source
from dshmem.domain.audit import AuditRow
from dshmem.domain.diff import Line
from dshmem.domain.items import Item, of_entry
from dshmem.domain.kinds import Kind, Layer
from dshmem.domain.page import Section
from dshmem.domain.place import project_name
from dshmem.domain.records import Entry
from dshmem.domain.request import Request, Review, Similar
from dshmem.domain.snippets import spans
from dshmem.domain.text import one_line
from dshmem.domain.usage import Usage
from dshmem.memory import Hit
from dshmem.rendering import listings
from dshmem_tui.language import age, cause, say, t
from dshmem_tui.log_lines import action_name, outcome_name, refused_lines
from dshmem_tui.paragraphs import diff_paragraph, effect_paragraphs, facts, gauge, tag_text, warning
from dshmem_tui.selection import (
    CorePage,
    DamagedFile,
    Detail,
    FoundNote,
    LayerHeading,
    LoggedEvent,
    PageSection,
    PendingRequest,
    ReplyStyle,
    StoredEntry,
    Subject,
    UnreviewedWrite,
)
from dshmem_tui.state import State
from dshmem_tui.widgets.painted import Ink, marked
from dshmem_tui.widgets.reader import Paragraph, plain

_FILES_SHOWN = 300
_SHORT_LINES, _SHORT_CHARS = 10, 800
_MOMENT = "%Y-%m-%d %H:%M"


def describe(memory: Memory, subject: Subject, state: State) -> Detail:
    match subject:
        case PendingRequest(request):
            return card(memory, request)
        case LoggedEvent(row) | UnreviewedWrite(row):
            return audit_detail(memory, row)
        case FoundNote(hit):
            return _note(hit)
        case StoredEntry(entry):
            return _entry(entry)
        case PageSection(item):
            return _section(item, state)
        case CorePage(usage):
            return Detail(say("common.core"), _cut(state.page.text.strip(), usage.limit))
        case LayerHeading(layer, usage):
            return _layer(layer, usage, state)
        case ReplyStyle(persona):
            text = persona.injected(state.settings.language)
            paragraphs = plain(text) if text else plain(t("no_persona"), Ink.MUTED)
            return Detail(say("common.persona"), paragraphs)
        case DamagedFile(problem):
            return Detail(problem.path, [warning(cause(problem.error))])


def card(memory: Memory, request: Request) -> Detail:
    shown = memory.card(request)
    review, similar = shown.review, shown.similar
    effects = review.effects
    alerts = list(map(warning, listings.warnings(review._replace(error=None), Source.TUI, say)))
    alerts += [warning(cause(review.error))] if review.error else []
    one_place = len({effect.where(say) for effect in effects}) == 1
    change = effect_paragraphs(effects, headed=not one_place) or plain(request.summary)
    about = _about_request(review, similar)
    size = sum(len(text) for paragraph in change for text, _ in paragraph.spans)
    if len(change) > _SHORT_LINES or size > _SHORT_CHARS:
        # Below a long diff these would be out of sight, and so would its length.
        length = Paragraph([(t("long_diff", lines=len(change), count=size), Ink.WARN)])
        change, about = [*about, length], change
    where = effects[0].where(say) if one_place else say(f"common.{request.target}")
    title = f"{action_name(request.intent.action)} · {where}"
    return Detail(title, [*alerts, *change, Paragraph(), *about], review, similar)


def _about_request(review: Review, similar: Sequence[Similar]) -> list[Paragraph]:
    request, actor, paragraphs = review.request, review.request.actor, []
    for usage in review.usages:
        figures = f" {usage.used} → {usage.needed} / {usage.limit}"
        paragraphs.append(Paragraph([*gauge(usage.needed, usage.limit), (figures, Ink.MUTED)]))
    for other in similar:
        where = other.item.where(say) if other.item else t("also_pending")
        words = [(one_line(other.text, 160), Ink.PLAIN), (f"  {where}", Ink.MUTED)]
        paragraphs.append(Paragraph(words, [("≈ ", Ink.WARN)], hanging=True))
    waiting = (t("agent_waiting"), Ink.GOOD) if request.waiting else (t("agent_gone_on"), Ink.MUTED)
    who = (actor.client, actor.source, actor.label, actor.place.workspace, actor.session)
    waited = Paragraph([waiting, (f" · {age(request.created)}", Ink.MUTED)])
    return [*paragraphs, waited, facts(*who, request.id)]


def audit_detail(memory: Memory, row: AuditRow, path: str | None = None) -> Detail:
    effects = memory.effects(row.seq, _FILES_SHOWN, path)
    paragraphs = [Paragraph([(row.reason, Ink.WARN)])] if row.reason else []
    if effects:
        paragraphs += effect_paragraphs(effects)
    elif lines := refused_lines(row):
        for line in lines:
            paragraphs += (
                [diff_paragraph(Line(line.sign, line.text))] if line.sign else plain(line.text)
            )
    else:
        paragraphs += plain(row.text)
    if row.files > _FILES_SHOWN and not path:
        paragraphs += plain(t("more_files", count=row.files - _FILES_SHOWN), Ink.MUTED)
    who = (
        row.source,
        row.via if row.via != row.source else "",
        project_name(row.workspace),
        row.session,
    )
    paragraphs += [Paragraph(), facts(times.local(row.ts, _MOMENT), *who)]
    state = t("undone") if row.undone else t("unreviewed") if row.unreviewed else outcome_name(row)
    return Detail(
        " · ".join(filter(None, (f"#{row.seq} {action_name(row.action)}", state))), paragraphs
    )


def _note(hit: Hit) -> Detail:
    info, needles = hit.info, hit.query.needles
    assert info
    lines = hit.text.split("\n")
    # Marking is for the part that is read; a megabyte of it would hold up the next key.
    paragraphs = [
        Paragraph(marked(line, spans(line[:5000], needles), Ink.PLAIN, Ink.MATCH))
        for line in lines[:200]
    ]
    paragraphs += [Paragraph([(line, Ink.PLAIN)]) for line in lines[200:]]
    head = facts(
        times.local(info.created, _MOMENT),
        tag_text(info.tags),
        info.place.name or say("common.everywhere"),
        info.id,
    )
    return Detail(info.title, [head, *paragraphs])


def _entry(entry: Entry) -> Detail:
    about = (tag_text(entry.tags), t("characters", count=len(entry.text)), f"v{entry.version}")
    recalled = t("recalled", count=entry.recall_count) if entry.recall_count else ""
    more = (recalled, entry.source, times.local(entry.updated, _MOMENT) if entry.updated else "")
    return Detail(
        of_entry(entry).where(say), [*plain(entry.text), Paragraph(), facts(*about, *more)]
    )


def _cut(text: str, room: int) -> list[Paragraph]:
    if len(text) <= room:
        return plain(text)
    seen = plain(text[:room]) if room > 0 else []
    return [*seen, warning(t("cut_here")), *plain(text[max(room, 0) :], Ink.MUTED)]


def room_in_page(section: Section, state: State) -> int:
    """How much of a section's text the model gets."""
    text = state.page.text
    start = text.find(section.text, section.body_at) - (len(text) - len(text.lstrip()))
    return state.usages[Kind.CORE].limit - max(start, 0)


def _section(item: Item, state: State) -> Detail:
    section = state.page.find(item.id)
    room = room_in_page(section, state) if section else len(item.text)
    return Detail(
        item.where(say),
        _cut(item.text, room) if item.text else plain(t("empty_section"), Ink.MUTED),
    )


def _layer(layer: Layer, usage: Usage, state: State) -> Detail:
    lines = [
        Paragraph(
            [*gauge(usage.used, usage.limit, 20), (f" {usage.used} / {usage.limit}", Ink.MUTED)]
        )
    ]
    for entry in state.entries:
        if entry.layer == layer:
            lines += plain("- " + entry.text.replace("\n", "\n  "))
    return Detail(say(f"common.{usage.target}"), lines + plain(t("layer_hint"), Ink.MUTED))
