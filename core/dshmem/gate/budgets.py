"""How full the page, each layer and the persona are, and would be."""

from collections.abc import Iterable
from typing import NamedTuple

from dshmem.domain.page import PAGE, Page
from dshmem.errors import DshmemError, Json
from dshmem.store.contents import Contents
from dshmem.store.formats.entries import LAYERS, Entry, Layer
from dshmem.store.formats.paths import Change, Parsed, parse
from dshmem.store.formats.persona import MAX_CUSTOM_CHARS, PERSONA, Persona
from dshmem.system.projects import Place


class Usage(NamedTuple):
    target: str
    used: int
    limit: int
    needed: int  # what would be used after the change

    @property
    def refused(self) -> bool:
        """A change that does not grow an over-full budget is always allowed."""
        return self.needed > max(self.limit, self.used)

    def to_json(self) -> Json:
        track, _, scope = self.target.partition("/")
        return {"track": track, "scope": scope or None, "used": self.used, "limit": self.limit}


def _used(entries: Iterable[Entry], layer: Layer, place: Place) -> int:
    return sum(len(e.text) for e in entries if e.layer == layer and e.visible_from(place))


def layer_usage(contents: Contents, place: Place | None) -> list[Usage]:
    """As a session at `place` sees it or, with no place, all workspaces and presets together."""
    entries, settings = contents.entries(place), contents.settings()
    sizes = {layer: sum(len(e.text) for e in entries if e.layer == layer) for layer in LAYERS}
    return [Usage(str(layer), used, settings.budget(layer), used) for layer, used in sizes.items()]


def page_usage(contents: Contents) -> Usage:
    size = contents.page().size
    return Usage("core", size, contents.settings()["budgets.core"], size)


def _parsed(path: str, data: bytes | None) -> Parsed:
    try:
        return parse(path, data)
    except DshmemError:
        return None


def _size(parsed: Parsed) -> int:
    if isinstance(parsed, Persona):
        return len(parsed.custom)
    return parsed.size if isinstance(parsed, Page) else 0


def usage_after(
    contents: Contents, changes: list[Change], preset: str
) -> list[tuple[Usage, Place]]:
    """Every budget that the changes touch, with the place from which it is counted."""
    settings = contents.settings()
    limits = {PAGE: ("core", settings["budgets.core"]), PERSONA: ("persona", MAX_CUSTOM_CHARS)}
    usages = []
    gone: list[Entry] = []
    come: list[Entry] = []
    for path, old, new in changes:
        if path.startswith("notes/"):
            continue
        before, after = _parsed(path, old), _parsed(path, new)
        if path in limits:
            target, limit = limits[path]
            # Mending a damaged file is never refused.
            used = _size(before if before is not None else after)
            usages.append((Usage(target, used, limit, _size(after)), Place()))
        gone += [before] if isinstance(before, Entry) else []
        come += [after] if isinstance(after, Entry) else []
    views = {(e.layer, e.place._replace(preset=e.place.preset or preset)): 0 for e in come + gone}
    for layer, place in views:
        used = _used(contents.entries(), layer, place)
        needed = used - _used(gone, layer, place) + _used(come, layer, place)
        usages.append((Usage(str(layer), used, settings.budget(layer), needed), place))
    return usages


def over_budget(contents: Contents, usage: Usage, place: Place) -> DshmemError:
    """Lists what fills the budget, so that a model can make room in one step."""
    if usage.target == "core":
        held = [f"## {s.title} ({len(s.text)})" for s in contents.page().sections[1:]]
    else:
        held = [e.text for e in contents.entries(place) if str(e.layer) == usage.target]
    key = "error.budget_layer" if "/" in usage.target else f"error.budget_{usage.target}"
    listing = "".join(f"\n- {line}" for line in held)
    details = {**usage.to_json(), "needed": usage.needed, "listing": listing}
    return DshmemError("BUDGET_EXCEEDED", key, **details)
