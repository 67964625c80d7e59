"""The intents of dsh-memory-protocol's writes, from the `memory` tool or from another plugin."""

from collections.abc import Sequence

from msgspec.structs import replace

from dshmem.domain.actor import Actor
from dshmem.domain.intent import Action, Intent
from dshmem.domain.kinds import Layer, Scope, Track
from dshmem.domain.limits import (
    MAX_MATCHES,
    checked_choice,
    checked_string,
    checked_tags,
    checked_text,
    checked_title,
)
from dshmem.domain.place import Place, preset_key
from dshmem.domain.records import Entry
from dshmem.domain.request import Request, Revision
from dshmem.domain.steps import AddEntry, EditEntry, Provenance, RemoveEntry, overwritten_id
from dshmem.domain.syncing import stays_here, tags_staying
from dshmem.errors import Json, invalid, not_found
from dshmem.exchange.fragments import texts_for_model
from dshmem.gate.admission import own_requests
from dshmem.prompting.matching import Candidate, pick
from dshmem.store.store import Store
from dshmem.system.projects import default_scope, locate_recorded


def scope_of(given: Json, place: Place) -> Scope:
    return checked_choice(Scope, given.get("scope") or default_scope(place), "scope")


def seed_intent(entries: object, place: Place) -> Intent:
    if isinstance(entries, str) or not isinstance(entries, Sequence) or not entries:
        raise invalid("error.empty", name="entries")
    return Intent(Action.SEED, tuple(_addition(entry, place) for entry in entries))


def _place_of(given: Json, place: Place) -> Place:
    """A plugin may name another workspace or preset than its agent's."""
    if workspace := given.get("workspaceKey"):
        place = locate_recorded(checked_title(workspace, "workspaceKey"), place.preset)
    if given.get("agentKey") is not None:
        place = place.with_preset(preset_key(checked_string(given["agentKey"], "agentKey")))
    return place


def _addition(given: object, place: Place) -> AddEntry:
    if not isinstance(given, dict):
        raise invalid("error.type", name="entry", expected="object")
    place = _place_of(given, place)
    track = checked_choice(Track, given.get("track") or Track.USER, "track")
    layer = Layer.of(track, scope_of(given, place))
    source = checked_title(given["source"], "source") if given.get("source") else ""
    text, tags = checked_text(given.get("text")), checked_tags(given.get("tags"))
    return AddEntry(layer, layer.home(place), text, tags, Provenance(source))


class EntryWrites:
    def __init__(self, store: Store, actor: Actor, given: Json) -> None:
        self._store, self._actor, self._given = store, actor, given

    def compose(self, action: Action) -> Intent | Revision:
        match action:
            case Action.ADD:
                return Intent.of(_addition(self._given, self._actor.place))
            case Action.REPLACE:
                return self._replace()
            case Action.REMOVE:
                return self._remove()
        return self._consolidate()

    def _replace(self) -> Intent | Revision:
        given = self._given
        text, tags = checked_text(given.get("text")), checked_tags(given.get("tags")) or None
        matched = self._matched(given.get("match")).source
        if tags and _stays_here(matched):
            tags = tags_staying(tags, here=True)
        if isinstance(matched, Request):
            return Revision((matched,), matched.reworded(text, tags=tags))
        return Intent.of(EditEntry(matched.id, text, tags))

    def _remove(self) -> Intent | Revision:
        matched = self._matched(self._given.get("match")).source
        if isinstance(matched, Entry):
            return Intent.of(RemoveEntry(matched.id))
        removals = _removals(matched)
        return Revision((matched,), Intent.of(*removals) if removals else None)

    def _consolidate(self) -> Intent | Revision:
        given, matches = self._given, self._given.get("matches")
        checked_text(given.get("text"))
        if not isinstance(matches, list) or not 0 < len(matches) <= MAX_MATCHES:
            raise invalid("error.matches", limit=MAX_MATCHES)
        matched = [self._matched(match) for match in matches]
        if len({candidate.source.id for candidate in matched}) < len(matched):
            raise invalid("error.same_match")
        layers = {candidate.layer for candidate in matched}
        if len(layers) > 1:
            raise invalid("error.several_layers", layers=", ".join(sorted(layers)))
        layer = layers.pop()
        added = _addition(given | {"track": layer.track, "scope": layer.scope}, self._actor.place)
        if any(_stays_here(candidate.source) for candidate in matched):
            added = replace(added, tags=tags_staying(added.tags, here=True))
        removals = [step for candidate in matched for step in _removals(candidate.source)]
        intent = Intent(Action.CONSOLIDATE, (*dict.fromkeys(removals), added))
        requests = tuple(c.source for c in matched if isinstance(c.source, Request))
        return Revision(requests, intent) if requests else intent

    def _matched(self, given_match: object) -> Candidate:
        """In every layer that the session sees, unless the call names a track or a scope."""
        match, layers = checked_text(given_match, "match"), list(Layer)
        if track := self._given.get("track"):
            layers = [one for one in layers if one.track is checked_choice(Track, track, "track")]
        if scope := self._given.get("scope"):
            layers = [one for one in layers if one.scope is checked_choice(Scope, scope, "scope")]
        if found := pick([c for c in self._candidates() if c.layer in layers], match):
            return found
        raise not_found("error.no_match", layers=", ".join(layers), match=match[:200])

    def _candidates(self) -> list[Candidate]:
        visible = self._store.contents.entries(_place_of(self._given, self._actor.place))
        texts = texts_for_model(visible)
        candidates = [Candidate(texts[entry.id], entry.layer, entry) for entry in visible]
        for request in own_requests(self._store.queue, self._actor):
            if request.layer and request.wording:
                candidates.append(Candidate(request.wording.text, request.layer, request))
        return candidates


def _stays_here(matched: Entry | Request) -> bool:
    """Only a person lets such an entry travel again."""
    if isinstance(matched, Entry):
        return stays_here(matched.tags)
    return stays_here((matched.wording and matched.wording.tags) or ())


def _removals(matched: Entry | Request) -> list[RemoveEntry]:
    """For a request, the removal of the entries that its text was to take the place of."""
    if isinstance(matched, Entry):
        return [RemoveEntry(matched.id)]
    return [RemoveEntry(name) for name in map(overwritten_id, matched.intent.steps) if name]
