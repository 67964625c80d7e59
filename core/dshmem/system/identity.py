"""Whether a place recorded in a file is the project that a session works in."""

import os
from collections.abc import Iterable
from functools import cache, lru_cache, partial
from pathlib import Path

from msgspec.structs import replace

from dshmem.domain.kinds import Layer, Scope
from dshmem.domain.place import Place
from dshmem.domain.records import Entry
from dshmem.system import disk
from dshmem.system.projects import first_commit, locate


def is_visible(layer: Layer, home: Place, viewer: Place) -> bool:
    """Whether a session at `viewer` sees an entry of this layer that was saved at `home`."""
    if home.preset not in ("", viewer.preset):
        return False
    return layer.scope is Scope.EVERYWHERE or same_project(home, viewer)


def visible_entries(entries: Iterable[Entry], viewer: Place) -> list[Entry]:
    visible = cache(partial(is_visible, viewer=viewer))
    return [entry for entry in entries if visible(entry.layer, entry.place)]


def same_project(recorded: Place, here: Place) -> bool:
    if _same_checkout(recorded, here):
        return True
    if not (here.origin or here.checkout or recorded.first_commit):
        return _plainly_same(recorded, here)
    # An origin that the checkout has since left proves nothing: it may be a template.
    if today := _as_it_is_today(recorded):
        return _plainly_same(replace(today, first_commit=recorded.first_commit), here)
    if _plainly_same(recorded, here):
        return True
    # Two origins with one history may be a fork, or two projects begun from one template.
    return not (recorded.origin and here.origin) and _same_history(recorded, here)


def might_be_same_project(recorded: Place, here: Place) -> bool:
    """Of two that are not known to be: whether a person should be asked."""
    if recorded.workspace == here.workspace or _same_history(recorded, here):
        return True
    return recorded.name == here.name and not os.path.isdir(recorded.workspace)


def _same_checkout(recorded: Place, here: Place) -> bool:
    return bool(recorded.checkout) and recorded.checkout == here.checkout


def _same_origin(recorded: Place, here: Place) -> bool:
    """Hosts ignore the case of a name. A local folder may hold another repository by now."""
    if os.path.isabs(recorded.origin):
        return recorded.origin == here.origin and _history_agrees(recorded, here)
    return bool(recorded.origin) and recorded.origin.lower() == here.origin.lower()


def _plainly_same(recorded: Place, here: Place) -> bool:
    if _same_checkout(recorded, here) or _same_origin(recorded, here):
        return True
    if recorded.workspace == here.workspace:
        # The path is enough only where nothing else was known.
        return not (recorded.checkout or recorded.origin or recorded.first_commit)
    if recorded.origin and recorded.origin == here.workspace:
        return not recorded.first_commit or _same_history(recorded, here)
    return (
        bool(here.origin) and here.origin == recorded.workspace and _history_agrees(recorded, here)
    )


def _history_agrees(recorded: Place, here: Place) -> bool:
    """As far as both are known."""
    return not recorded.first_commit or first_commit(here) in ("", recorded.first_commit)


def _same_history(recorded: Place, here: Place) -> bool:
    return bool(recorded.first_commit) and recorded.first_commit == first_commit(here)


def _as_it_is_today(recorded: Place) -> Place | None:
    """The recorded folder, if it still holds that repository, with the remote that it has now."""
    stamp = disk.stamp(Path(recorded.workspace, ".git", "config")) if recorded.workspace else None
    today = _located(recorded.workspace, stamp) if stamp else None
    return today if today and _plainly_same(recorded, today) else None


@lru_cache(512)
def _located(workspace: str, _config_stamp: int) -> Place:
    return locate(workspace)
