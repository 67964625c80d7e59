"""A request's card: first what decides, then who asks."""

from collections.abc import Sequence

from dshmem import Memory
from dshmem.domain.actor import Source
from dshmem.domain.kinds import Kind
from dshmem.domain.request import Request, Review
from dshmem.domain.sessions import Occasion
from dshmem.memory import ModelState
from dshmem.rendering import listings
from dshmem_tui.language import age, cause, say, t
from dshmem_tui.likeness import compared, in_one_line
from dshmem_tui.log_lines import action_name
from dshmem_tui.paragraphs import effect_paragraphs, facts, gauge, warning
from dshmem_tui.selection import Detail
from dshmem_tui.sessions import asker, you_said
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.reader import Paragraph, plain

_SHORT_LINES, _SHORT_CHARS = 8, 600


def card(memory: Memory, request: Request, pending: Sequence[Request]) -> Detail:
    shown = memory.card(request, pending)
    review, similar = shown.review, shown.similar
    effects, occasion = review.effects, memory.occasion(request.actor)
    alerts = list(map(warning, listings.warnings(review._replace(error=None), Source.TUI, say)))
    alerts += [warning(cause(review.error))] if review.error else []
    alerts += [warning(shown.rejected.line(say))] if shown.rejected else []
    one_place = len({effect.where(say) for effect in effects}) == 1
    change = effect_paragraphs(effects, headed=not one_place) or plain(request.summary)
    change, beside = compared(change, similar)
    about = _circumstances(review, occasion)
    if not shown.by_meaning and memory.model_state() is not ModelState.READY:
        about.append(facts(t("by_words_only")))
    size = sum(len(text) for paragraph in change for text, _ in paragraph.spans)
    if len(change) > _SHORT_LINES or size > _SHORT_CHARS:
        # Below a long diff these would be out of sight. Told in full, they would hide the diff.
        length = Paragraph([(t("long_diff", lines=len(change), count=size), Ink.WARN)])
        lead = [length, *you_said(occasion, max_lines=1), *map(in_one_line, similar[:1])]
    else:
        lead = you_said(occasion, max_lines=2)
    where = effects[0].where(say) if one_place else say(f"common.{request.target}")
    # The title never scrolls, so it tells of what a small screen may have out of sight.
    signs = "! " * bool(alerts) + f"≈{len(similar)} " * bool(similar)
    action = "" if request.kind is Kind.PERSONA else f"{action_name(request.intent.action)} · "
    title = f"{signs}{action}{where}"
    return Detail(
        title,
        [*alerts, *lead, *change, *beside, *about],
        review,
        similar,
        _small_print(request, occasion),
        awaits_meaning=not shown.by_meaning,
    )


def _circumstances(review: Review, occasion: Occasion) -> list[Paragraph]:
    request, paragraphs = review.request, []
    for usage in review.usages:
        if not usage.needed and not usage.used:  # a persona without a text of its own
            continue
        figures = t("budget_change", used=usage.used, needed=usage.needed, limit=usage.limit)
        label = (f"{t('budget')} ", Ink.MUTED)
        paragraphs.append(
            Paragraph([label, *gauge(usage.needed, usage.limit), (f" {figures}", Ink.MUTED)])
        )
    waiting = (t("agent_waiting"), Ink.GOOD) if request.waiting else (t("agent_gone_on"), Ink.MUTED)
    who = f"{asker(request.actor, occasion)} · {age(request.created)} · "
    return [*paragraphs, Paragraph([(who, Ink.MUTED), waiting])]


def _small_print(request: Request, occasion: Occasion) -> list[Paragraph]:
    actor = request.actor
    return [
        *you_said(occasion),
        facts(t("request_id", id=request.id), actor.client, actor.source, actor.label),
        facts(actor.session and t("session_id", id=actor.session), actor.place.workspace),
    ]
