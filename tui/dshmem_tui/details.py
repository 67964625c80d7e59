"""The selection in full, as paragraphs. Built off the UI thread."""

from dshmem import Memory
from dshmem.domain import times
from dshmem.domain.audit import AuditKind, AuditRow
from dshmem.domain.diff import Line
from dshmem.domain.items import Item, of_entry
from dshmem.domain.kinds import Kind, Layer
from dshmem.domain.page import Section
from dshmem.domain.place import project_name
from dshmem.domain.records import Entry
from dshmem.domain.snippets import spans
from dshmem.domain.usage import Usage
from dshmem.memory import Hit
from dshmem.rendering.stories import recall_reason
from dshmem_tui.card import card
from dshmem_tui.language import cause, say, t
from dshmem_tui.log_lines import action_name, outcome_name, refused_lines
from dshmem_tui.paragraphs import diff_paragraph, effect_paragraphs, facts, gauge, tag_text, warning
from dshmem_tui.selection import (
    CorePage,
    DamagedFile,
    Detail,
    Found,
    LayerHeading,
    LoggedEvent,
    NoRequest,
    PageSection,
    PendingRequest,
    ReplyStyle,
    StoredEntry,
    Subject,
    UnreviewedWrite,
)
from dshmem_tui.sessions import session_name, you_said
from dshmem_tui.state import State
from dshmem_tui.stories import gist_of, whole_of
from dshmem_tui.widgets.painted import Ink, marked
from dshmem_tui.widgets.reader import Paragraph, plain

_FILES_SHOWN = 300
_PASSAGE_CHARS = 800  # in a longer text, the passage that was found is quoted above it
_MOMENT = "%Y-%m-%d %H:%M"


def describe(memory: Memory, subject: Subject, state: State, *, markdown: bool = False) -> Detail:
    match subject:
        case NoRequest():
            about = t("unreviewed_about" if state.unreviewed else "no_requests")
            return Detail(t("no_request_left"), plain(about, Ink.MUTED))
        case PendingRequest(request):
            return card(memory, request, state.pending)
        case LoggedEvent(row) | UnreviewedWrite(row):
            return audit_detail(memory, row)
        case Found(hit):
            return _found(hit, markdown)
        case StoredEntry(entry):
            return _entry(entry)
        case PageSection(item):
            return _section(item, state, markdown)
        case CorePage(usage):
            return Detail(say("common.core"), _cut(state.page.text.strip(), usage.limit, markdown))
        case LayerHeading(layer, usage):
            return _layer(layer, usage, state)
        case ReplyStyle(persona):
            text = persona.injected(state.settings.language)
            paragraphs = plain(text) if text else plain(t("no_persona"), Ink.MUTED)
            return Detail(say("common.persona"), paragraphs)
        case DamagedFile(problem):
            return Detail(problem.path, [warning(cause(problem.error))])


def with_story(memory: Memory, item: Item, detail: Detail) -> Detail:
    story = memory.why(item)
    return detail._replace(
        footnote=gist_of(story), small_print=[*whole_of(story), Paragraph(), *detail.small_print]
    )


def audit_detail(memory: Memory, row: AuditRow, path: str | None = None) -> Detail:
    effects, occasion = memory.effects(row.seq, _FILES_SHOWN, path), memory.occasion(row)
    paragraphs = [Paragraph([(row.reason, Ink.WARN)])] if row.reason else []
    paragraphs += you_said(occasion)
    if effects:
        paragraphs += effect_paragraphs(effects)
    elif lines := refused_lines(row):
        for line in lines:
            paragraphs += (
                [diff_paragraph(Line(line.sign, line.text))] if line.sign else plain(line.text)
            )
    elif row.kind is AuditKind.RECALL:
        paragraphs.append(Paragraph([(row.text, Ink.STRONG)], [("↩ ", Ink.ACCENT)], hanging=True))
        paragraphs += plain(reason) if (reason := recall_reason(row, say)) else []
    else:
        paragraphs += plain(row.text)
    if row.files > _FILES_SHOWN and not path:
        paragraphs += plain(t("more_files", count=row.files - _FILES_SHOWN), Ink.MUTED)
    who = (
        session_name(occasion, row.source),
        row.via if row.via != row.source else "",
        project_name(row.workspace),
    )
    paragraphs += [facts(times.local(row.ts, _MOMENT), *who)]
    state = t("undone") if row.undone else t("unreviewed") if row.unreviewed else outcome_name(row)
    return Detail(
        " · ".join(filter(None, (f"#{row.seq} {action_name(row.action)}", state))),
        paragraphs,
        small_print=[facts(row.session and t("session_id", id=row.session), row.workspace)],
    )


def _with_matches(hit: Hit) -> list[Paragraph]:
    needles = hit.query.needles
    lines = hit.text.split("\n", 200)
    # Marking is for the part that is read; a megabyte of it would hold up the next key.
    paragraphs = [
        Paragraph(marked(line, spans(line[:5000], needles), Ink.PLAIN, Ink.MATCH))
        for line in lines[:200]
    ]
    return paragraphs + plain(lines[200]) if lines[200:] else paragraphs


def _prose(text: str, markdown: bool) -> list[Paragraph]:
    if not markdown:
        return plain(text)
    from dshmem_tui.formatted import formatted

    return formatted(text)


def _found(hit: Hit, markdown: bool) -> Detail:
    info, item = hit.info, hit.item
    paragraphs = _prose(hit.text, markdown) if markdown else _with_matches(hit)
    if hit.by_meaning and len(hit.text) > _PASSAGE_CHARS:
        paragraphs = [
            Paragraph([(hit.snippet, Ink.PLAIN)], [("≈ ", Ink.ACCENT)], hanging=True),
            Paragraph(),
            *paragraphs,
        ]
    if not info:
        return Detail(item.where(say), paragraphs, small_print=[facts(item.path)])
    head = facts(
        times.local(info.created, _MOMENT),
        tag_text(info.tags),
        info.place.name or say("common.everywhere"),
    )
    return Detail(info.title, [head, *paragraphs], small_print=[facts(info.id, info.path)])


def _entry(entry: Entry) -> Detail:
    size = t("characters", count=len(entry.text))
    title = " · ".join(filter(None, (of_entry(entry).where(say), size, tag_text(entry.tags))))
    small_print = [facts(entry.path, f"v{entry.version}", entry.source)]
    return Detail(title, plain(entry.text), small_print=small_print)


def _cut(text: str, room: int, markdown: bool) -> list[Paragraph]:
    if len(text) <= room:
        return _prose(text, markdown)
    seen = _prose(text[:room], markdown) if room > 0 else []
    return [*seen, warning(t("cut_here")), *plain(text[max(room, 0) :], Ink.MUTED)]


def room_in_page(section: Section, state: State) -> int:
    """How much of a section's text the model gets."""
    text = state.page.text
    start = text.find(section.text, section.body_at) - (len(text) - len(text.lstrip()))
    return state.usages[Kind.CORE].limit - max(start, 0)


def _section(item: Item, state: State, markdown: bool) -> Detail:
    section = state.page.find(item.id)
    room = room_in_page(section, state) if section else len(item.text)
    return Detail(
        item.where(say),
        _cut(item.text, room, markdown) if item.text else plain(t("empty_section"), Ink.MUTED),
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
