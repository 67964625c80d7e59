"""A person's choices about what is synced, as intents."""

from collections.abc import Iterable

from dshmem.domain.intent import Intent, edit
from dshmem.domain.items import Item
from dshmem.domain.kinds import Kind
from dshmem.domain.merging import both_texts
from dshmem.domain.request import Request, Review
from dshmem.domain.steps import Reconcile
from dshmem.domain.syncing import tags_staying
from dshmem.errors import invalid


def has_two_sides(request: Request) -> bool:
    return isinstance(request.text_step, Reconcile)


def with_both_sides(review: Review) -> Intent:
    """Of a deletion and an edit, that is the edit."""
    if not has_two_sides(review.request):
        raise invalid("sync.not_a_card")
    if not review.effects:
        return review.request.intent
    effect = review.effects[0]
    mine, theirs = (item.text if item else "" for item in (effect.before, effect.after))
    return review.request.reworded(both_texts(mine, theirs))


def can_stay(item: Item) -> bool:
    return item.kind in (Kind.ENTRY, Kind.NOTES)


def staying(items: Iterable[Item], *, here: bool) -> Intent:
    """Keeps entries and notes to this machine, or lets them travel again."""
    steps = []
    for item in items:
        if not can_stay(item):
            raise invalid("sync.only_items")
        steps.append(edit(item, item.title, item.text, tags_staying(item.tags, here=here)))
    return Intent.of(*steps)
