"""A page past its budget is cut in the block. A model may not overwrite what it has not seen."""

from dshmem.domain.actor import Actor
from dshmem.domain.page import Section
from dshmem.errors import conflict
from dshmem.store import marks
from dshmem.store.store import Store


def cut_sections(store: Store) -> list[Section]:
    """The sections that the block does not show in full."""
    page = store.contents.page()
    end = len(page.text) - len(page.text.lstrip()) + store.contents.settings().core_budget
    return [s for s in page.sections[1:] if len(page.text[: s.end].rstrip()) > end]


def has_read(store: Store, actor: Actor, text: str, end: int) -> bool:
    return not end or bool(store.audit.marked(marks.of_reading(actor.session, text, end)))


def check_seen_whole(store: Store, section: Section, actor: Actor) -> None:
    text = section.text
    if section in cut_sections(store) and not has_read(store, actor, text, len(text)):
        raise conflict("error.unread_section", section=section.title)
