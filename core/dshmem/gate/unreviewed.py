"""The writes that were saved without asking, and that a person has yet to keep or undo."""

from dshmem.domain.audit import AuditRow
from dshmem.domain.intent import Action
from dshmem.domain.items import Effect, of_page
from dshmem.store.formats.parsing import effects_of
from dshmem.store.past.page import PagePast
from dshmem.store.store import Store


def unreviewed(store: Store, limit: int) -> list[AuditRow]:
    """A write whose text has gone since leaves nothing to decide, unless that is undone too."""
    return [row for row in store.audit.unreviewed(limit) if _still_shows(store, row)]


def _still_shows(store: Store, row: AuditRow) -> bool:
    if row.action not in (Action.CORE_APPEND, Action.CORE_REPLACE):
        return True
    return any(
        effect.only_removes or _lines_remain(store, effect, row.seq)
        for effect in effects_of(store.audit.changes(row.seq))
    )


def _lines_remain(store: Store, effect: Effect, seq: int) -> bool:
    """In their own section: another may hold the same line."""
    written, page = set(filter(None, effect.new_text.split("\n"))), store.contents.page()
    if written.isdisjoint(page.text.split("\n")):
        return False
    section = next((item for item in of_page(page) if item.id == effect.item.id), None)
    if section is None:  # renamed or removed, which only the page's whole past can tell
        past = PagePast(store)
        section = past.now.get(past.titled(effect.item.id, seq + 1) or 0)
    return section is not None and not written.isdisjoint(section.shown.split("\n"))
