"""Words a request for dsh's approval prompt, which shows one paragraph of plain text."""

import re
from collections.abc import Iterator
from itertools import groupby

from dshmem.domain.diff import diff
from dshmem.domain.items import Effect, Item
from dshmem.domain.kinds import Kind
from dshmem.domain.request import Review
from dshmem.domain.screening import masked, masked_effect
from dshmem.domain.text import one_line, visible
from dshmem.words import Say

_MAX_CHARS = 6000
_HEADING_MARKS = re.compile(r"^\s*#{1,6}\s+")


def question(review: Review, say: Say) -> str:
    """Credentials are masked, as the harness logs what it asks."""
    space, request = say("host.space"), review.request
    warnings = [say("host.warning", flag=say(f"common.flag_{flag}")) for flag in request.flags]
    sentences = [sentence for effect in review.effects for sentence in _sentences(effect, say)]
    changes = space.join(sentences) or _quoted(masked(request.summary), say)
    if len(changes) > _MAX_CHARS:
        changes = changes[:_MAX_CHARS] + say("host.cut", count=len(changes) - _MAX_CHARS)
    parts = [say("host.ask"), *warnings, changes, say("host.request", id=request.id)]
    return one_line(visible(space.join(parts)))


def _sentences(effect: Effect, say: Say) -> list[str]:
    effect = masked_effect(effect)
    before, after = effect.before, effect.after
    if before and after:
        unseen = say("host.change_unseen", name=_name(after, say))
        return list(_changes(before, after, say)) or [unseen]
    item = effect.item
    name, text = _name(item, say), _quoted(_text(item), say)
    if not _text(item).strip():
        return [say("host.create_empty" if after else "host.delete_empty", name=name)]
    if before:
        return [say("host.delete", name=name, text=text)]
    tags = [say("host.tags", tags=_tags(item, say))] if item.tags else []
    return [say("host.create", name=name, text=text), *tags]


def _changes(before: Item, after: Item, say: Say) -> Iterator[str]:
    name = _name(after, say)
    if _name(before, say) != name:
        yield say("host.move", old=_name(before, say), new=name)
    if before.layer and before.text != after.text:  # an entry is short, and reads best whole
        old, new = _quoted(before.text, say), _quoted(after.text, say)
        yield say("host.replace", name=name, old=old, new=new)
    else:
        yield from _edits(_text(before), _text(after), name, say)
    if before.tags != after.tags:
        yield say("host.retag", name=name, old=_tags(before, say), new=_tags(after, say))


def _edits(before: str, after: str, name: str, say: Say) -> Iterator[str]:
    for _, run in groupby(diff(before, after), key=lambda line: line.sign in ("+", "-")):
        lines = [line for line in run if line.text.strip()]
        old = "\n".join(line.text for line in lines if line.sign == "-")
        new = "\n".join(line.text for line in lines if line.sign == "+")
        if old and new:
            yield say("host.replace", name=name, old=_quoted(old, say), new=_quoted(new, say))
        elif old:
            yield say("host.remove", name=name, text=_quoted(old, say))
        elif new:
            yield say("host.add", name=name, text=_quoted(new, say))


def _text(item: Item) -> str:
    """A persona's preset and switch are part of what it says."""
    return item.shown if item.kind is Kind.PERSONA else item.text


def _name(item: Item, say: Say) -> str:
    match item.kind:
        case Kind.ENTRY:
            return say("host.entry", where=item.where(say))
        case Kind.NOTES:
            return say(
                "host.note",
                title=item.title or item.id,
                where=item.place.name or say("common.everywhere"),
            )
        case Kind.CORE:
            return say("host.section", title=item.title) if item.title else say("host.page")
        case Kind.PERSONA:
            return say("host.persona")
    return item.path


def _quoted(text: str, say: Say) -> str:
    lines = (_HEADING_MARKS.sub("", line).strip() for line in visible(text).split("\n"))
    return say("host.quoted", text=" / ".join(filter(None, lines)))


def _tags(item: Item, say: Say) -> str:
    return say("host.comma").join(item.tags) or say("common.none")
