"""The writes that were saved without asking, and that a person has yet to keep or undo."""

from dshmem.domain.audit import AuditRow
from dshmem.domain.intent import Action
from dshmem.store.formats.parsing import effects_of
from dshmem.store.store import Store


def unreviewed(store: Store, limit: int) -> list[AuditRow]:
    """A write whose text has gone since leaves nothing to decide, unless that is undone too."""
    return [row for row in store.audit.unreviewed(limit) if _still_shows(store, row)]


def _still_shows(store: Store, row: AuditRow) -> bool:
    if row.action not in (Action.CORE_APPEND, Action.CORE_REPLACE):
        return True
    page = store.contents.page()
    for effect in effects_of(store.audit.changes(row.seq)):
        if effect.only_removes or set(filter(None, effect.new_text.split("\n"))) & set(
            page.text.split("\n")
        ):
            return True
    return False
