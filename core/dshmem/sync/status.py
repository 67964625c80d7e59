"""When this machine last synced, and what it has not sent. It runs no git."""

from pathlib import Path

from dshmem.domain.files import CONFIG
from dshmem.domain.syncing import THIS_MACHINE, SyncStatus
from dshmem.domain.text import digest
from dshmem.store.formats.parsing import is_local
from dshmem.store.store import Store
from dshmem.sync.state import Cursor, LinkFile

_COUNTED = 1000


def sync_folder(store: Store) -> Path:
    return store.markers.folder.parent


def sync_status(store: Store) -> SyncStatus | None:
    """None where sync is not set up."""
    link = LinkFile(sync_folder(store)).read()
    if link is None:
        return None
    cursor, copies = Cursor.read(store), store.copies
    changed = {
        digest(path)
        for path in copies.changed_since(cursor.revision, _COUNTED)
        if path != CONFIG and not _stays(path, copies.get(path).data)
    }
    forgets = copies.revision().forgets - cursor.forgets if cursor.forgets >= 0 else 0
    return SyncStatus(link.synced, len(changed.union(cursor.left)) + forgets)


def _stays(path: str, data: bytes | None) -> bool:
    if THIS_MACHINE.encode() not in (data or b"").lower():  # spares parsing nearly every file
        return False
    return is_local(path, data)
