"""A page past its budget is cut in the block. A model may not overwrite what it has not seen."""

from dshmem.domain.actor import Actor
from dshmem.domain.page import PAGE, Page, Section
from dshmem.domain.text import decode
from dshmem.errors import conflict
from dshmem.store import marks
from dshmem.store.store import Store

_RECENT_WRITES = 20


def cut_sections(store: Store) -> list[Section]:
    """The sections that the block does not show in full."""
    return _cut_from(store.contents.page(), store.contents.settings().core_budget)


def _cut_from(page: Page, budget: int) -> list[Section]:
    end = len(page.text) - len(page.text.lstrip()) + budget
    return [s for s in page.titled_sections if len(page.text[: s.end].rstrip()) > end]


def has_read(store: Store, actor: Actor, text: str, end: int) -> bool:
    return not end or bool(store.audit.marked(marks.of_reading(actor.session, text, end)))


def _was_cut_until_it_made_room(store: Store, section: Section, actor: Actor) -> bool:
    """A model may shorten one section and overwrite the next before it is shown the page again."""
    budget = store.contents.settings().core_budget
    rows = store.audit.touching(PAGE, _RECENT_WRITES) if actor.session else []
    for row in rows:
        if row.session != actor.session:
            continue
        for change in store.audit.changes(row.seq, path=PAGE):
            cut = _cut_from(Page(decode(change.before or b"", PAGE)), budget)
            if any((one.title, one.text) == (section.title, section.text) for one in cut):
                return True
    return False


def check_seen_whole(store: Store, section: Section, actor: Actor) -> None:
    text = section.text
    is_cut = section in cut_sections(store) or _was_cut_until_it_made_room(store, section, actor)
    if is_cut and not has_read(store, actor, text, len(text)):
        raise conflict("error.unread_section", section=section.title)
