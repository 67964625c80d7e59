"""A request that is approved in place of something else."""

from collections.abc import Callable
from enum import StrEnum, auto

from msgspec.structs import replace

from dshmem.domain.intent import Action, Intent, edit, remove
from dshmem.domain.items import Item
from dshmem.domain.kinds import Kind, Scope
from dshmem.domain.moves import with_line, without_bullet
from dshmem.domain.place import Place
from dshmem.domain.request import Request, Similar
from dshmem.domain.steps import AddEntry, Addition, AddNote, Edit, EditNote, TextStep, wording_of
from dshmem.domain.syncing import stays_here

EXCERPT_CHARS = 160  # of a similar item, on a card


class Surprise(StrEnum):
    """What replacing would do beyond exchanging the two texts on the card."""

    SPREADS = auto()  # the new text reaches sessions that it was not meant for
    WITHDRAWS = auto()  # other sessions lose the old text, and do not get the new
    DROPS_MORE = auto()  # what goes is more than the part that was compared


def superseding(request: Request, item: Item, line: str, sees: Callable[[Place], bool]) -> Intent:
    """The request, made to take the place of a stored item or of one line of a section.

    A fact is rewritten where it stands, and so is a note. One is never turned into the other, and
    the text reaches every session that it was meant for: otherwise the old item is removed instead.
    """
    if (step := _rewriting_step(request, item)) and sees(item.place.project):
        return Intent.of(_rewritten(item, line, step))
    removal = [with_line(item, line, "")] if item.kind is Kind.CORE and line else remove([item])
    return Intent(Action.CONSOLIDATE, (*removal, *request.intent.steps))


def surprises(request: Request, other: Similar, pending: Request | None) -> list[Surprise]:
    """`pending` is the request that `other` is part of, if it is not stored."""
    item, found = other.item, []
    if item and not _meant_for(request).covers(item.place):
        found.append(Surprise.SPREADS if _rewriting_step(request, item) else Surprise.WITHDRAWS)
    if _has_more(other, pending):
        found.append(Surprise.DROPS_MORE)
    return found


def _has_more(other: Similar, pending: Request | None) -> bool:
    if pending:
        step, *rest = pending.intent.steps
        text = step.text if isinstance(step, TextStep) else ""
        return bool(rest) or (text or "").strip() not in other.text
    if other.item and other.item.kind is Kind.NOTES and other.text:
        return other.item.text.strip() not in other.text
    is_wrapped = bool(other.item and other.item.kind is Kind.CORE) and "\n" in other.text
    return is_wrapped or len(other.text) > EXCERPT_CHARS


def _meant_for(request: Request) -> Place:
    step = request.text_step
    if isinstance(step, AddNote | AddEntry):
        return step.place
    is_for_project = request.layer and request.layer.scope is Scope.PROJECT
    return request.actor.place.project if is_for_project else Place()


def _rewriting_step(request: Request, item: Item) -> Addition | None:
    """The request's only step, if its text can stand where the item does."""
    step, *rest = request.intent.steps
    if rest or not isinstance(step, Addition):
        return None
    if item.kind is Kind.CORE and isinstance(step, AddEntry) and stays_here(step.tags):
        return None  # the page travels, and has no tags
    is_alike = isinstance(step, AddNote) == (item.kind is Kind.NOTES)
    return step if is_alike and item.place.covers(_meant_for(request)) else None


def _rewritten(item: Item, line: str, step: Addition) -> Edit:
    new = wording_of(step)
    if item.kind is Kind.CORE and line:
        return with_line(item, line, new.text)
    tags = list(dict.fromkeys([*item.tags, *(new.tags or ())]))
    rewrite = edit(item, new.title or item.title, without_bullet(new.text), tags)
    if isinstance(step, AddNote) and isinstance(rewrite, EditNote) and step.hints:
        return replace(rewrite, hints=step.hints)
    return rewrite
