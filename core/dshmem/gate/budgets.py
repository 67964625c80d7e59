"""How full the page, each layer and the persona are, and would be."""

from collections.abc import Iterable
from typing import NamedTuple

from dshmem.domain.files import Change, kind_of
from dshmem.domain.kinds import Kind, Layer
from dshmem.domain.page import Page
from dshmem.domain.place import Place
from dshmem.domain.records import MAX_CUSTOM_CHARS, Entry, Persona
from dshmem.domain.usage import Usage
from dshmem.errors import Code, DshmemError
from dshmem.store.contents import Contents
from dshmem.store.formats.parsing import Parsed, parse_file
from dshmem.system.identity import visible_entries


class PlacedUsage(NamedTuple):
    usage: Usage
    place: Place  # from which it is counted


def _used(entries: Iterable[Entry], layer: Layer, place: Place) -> int:
    return sum(len(entry.text) for entry in visible_entries(entries, place) if entry.layer is layer)


def layer_usage(contents: Contents, place: Place | None) -> list[Usage]:
    """As a session at `place` sees it or, with no place, all workspaces and presets together."""
    entries, settings = contents.entries(place), contents.settings()
    sizes = {layer: sum(len(e.text) for e in entries if e.layer == layer) for layer in Layer}
    return [Usage(layer, used, settings.budget(layer), used) for layer, used in sizes.items()]


def page_usage(contents: Contents) -> Usage:
    size = contents.page().size
    return Usage(Kind.CORE, size, contents.settings().core_budget, size)


def _parsed(path: str, data: bytes | None) -> Parsed:
    try:
        return parse_file(path, data)
    except DshmemError:
        return None


def _size(parsed: Parsed) -> int:
    if isinstance(parsed, Persona):
        return len(parsed.custom)
    return parsed.size if isinstance(parsed, Page) else 0


def usage_after(contents: Contents, changes: Iterable[Change], preset: str) -> list[PlacedUsage]:
    """Every budget that the changes touch."""
    settings = contents.settings()
    limits = {Kind.CORE: settings.core_budget, Kind.PERSONA: MAX_CUSTOM_CHARS}
    usages = []
    removed: list[Entry] = []
    added: list[Entry] = []
    for change in changes:
        kind = kind_of(change.path)
        if kind is Kind.NOTES:
            continue
        before, after = _parsed(change.path, change.before), _parsed(change.path, change.after)
        if kind in limits:
            # Mending a damaged file is never refused.
            used = _size(before if before is not None else after)
            usages.append(PlacedUsage(Usage(kind, used, limits[kind], _size(after)), Place()))
        if isinstance(before, Entry):
            removed.append(before)
        if isinstance(after, Entry):
            added.append(after)
    views = ((e.layer, e.place.with_preset(e.place.preset or preset)) for e in added + removed)
    for layer, place in dict.fromkeys(views):
        used = _used(contents.entries(), layer, place)
        needed = used - _used(removed, layer, place) + _used(added, layer, place)
        usages.append(PlacedUsage(Usage(layer, used, settings.budget(layer), needed), place))
    return usages


def over_budget(contents: Contents, usage: Usage, place: Place) -> DshmemError:
    """Lists what fills the budget, so that a model can make room in one step."""
    if usage.target is Kind.CORE:
        held = [f"## {s.title} ({len(s.text)})" for s in contents.page().titled_sections]
    else:
        held = [e.text for e in contents.entries(place) if e.layer is usage.target]
    key = (
        "error.budget_layer" if isinstance(usage.target, Layer) else f"error.budget_{usage.target}"
    )
    listing = "".join(f"\n- {line}" for line in held)
    details = {**usage.to_json(), "needed": usage.needed, "listing": listing}
    return DshmemError(Code.BUDGET_EXCEEDED, key, **details)
