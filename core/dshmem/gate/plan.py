"""From an intent to the exact changes that it would make."""

import json
from functools import cached_property

from dshmem.domain.text import digest, fold, one_line
from dshmem.errors import DshmemError, invalid, not_found
from dshmem.gate.budgets import Usage, over_budget, usage_after
from dshmem.gate.draft import Draft
from dshmem.gate.intent import Actor, Intent, Step
from dshmem.gate.limits import MAX_BATCH, checked_string
from dshmem.gate.planners import checked_layer, plan_step
from dshmem.store.contents import ambiguous
from dshmem.store.formats.paths import parse
from dshmem.store.items import Effect, effects_of
from dshmem.store.ledger.audit import Row
from dshmem.store.store import Store
from dshmem.system.projects import Place

_AUDIT_CHARS = 4000


class Plan:
    def __init__(self, draft: Draft, intent: Intent) -> None:
        self.intent = intent
        self.actor = draft.actor
        self.changes = draft.changes
        self._overwritten = draft.overwritten
        self._contents = draft.store.contents

    @cached_property
    def effects(self) -> list[Effect]:
        return list(effects_of(self.changes))

    @cached_property
    def seal(self) -> str:
        """Names the diff. Changes that leave its target alone, such as appends, keep the seal."""
        return digest(json.dumps([self.intent.steps, self._overwritten]))

    @cached_property
    def _usages(self) -> list[tuple[Usage, Place]]:
        return usage_after(self._contents, self.changes, self.actor.place.preset)

    @property
    def usages(self) -> list[Usage]:
        return [usage for usage, _ in self._usages]

    def budget_error(self) -> DshmemError | None:
        for usage, place in self._usages if self.intent.budgeted else ():
            if usage.refused:
                return over_budget(self._contents, usage, place)
        return None

    def row(self, outcome: str) -> Row:
        """The audit row, which names the item that the change leaves behind."""
        actor = self.actor
        row = Row(action=self.intent.action, outcome=outcome, source=actor.source)
        row = row._replace(session=actor.session, workspace=actor.place.workspace)
        effects = list(effects_of(self.changes[-50:]))
        if not effects:
            return row._replace(kind="entry")
        item = effects[-1].item
        track, scope = item.layer or ("", "")
        text = "\n".join(map(summary, [e for e in effects if e.after] or effects))[:_AUDIT_CHARS]
        return row._replace(kind=item.kind, item=item.id, track=track, scope=scope, text=text)


def summary(effect: Effect) -> str:
    item = effect.item
    if item.kind == "entry":
        return item.text
    if item.kind == "notes":
        return f"{item.title}\n{item.text[:300]}".lstrip()
    return effect.new_text or Effect(effect.after, effect.before).new_text or item.shown


def make_plan(store: Store, intent: Intent, actor: Actor) -> Plan:
    if len(intent.steps) > MAX_BATCH:
        raise invalid("error.too_many", name="items", count=len(intent.steps), limit=MAX_BATCH)
    draft = Draft(store, actor)
    for step in intent.steps:
        plan_step(draft, step)
    plan = Plan(draft, intent)
    restored = {step.id for step in intent.steps if step.kind == "file"}
    for path, _, after in plan.changes:
        if not path.startswith("notes/") and path not in restored:
            try:
                parse(path, after)
            except DshmemError as error:
                raise invalid("error.would_damage", cause=error.message("en")) from None
    return plan


def pinned(store: Store, intent: Intent) -> Intent:
    """Turn each `match` into an id, so that a request keeps its target while it waits."""
    steps = [step if step.match is None else _pinned(store, step) for step in intent.steps]
    matched = [new.id for old, new in zip(intent.steps, steps, strict=True) if old.match]
    if len(set(matched)) < len(matched):
        raise invalid("error.same_match")
    return intent._replace(steps=steps)


def _pinned(store: Store, step: Step) -> Step:
    layer, match = checked_layer(step.layer), checked_string(step.match, "match")
    if not match.strip():
        raise invalid("error.empty", name="match")
    visible = [e for e in store.contents.entries(step.place) if e.layer == layer]
    wanted = fold(one_line(match))
    found = [entry for entry in visible if wanted in fold(one_line(entry.text))]
    if len(found) > 1:
        raise ambiguous(match, [one_line(entry.text, 200) for entry in found])
    if not found:
        raise not_found("error.no_match", track=layer.track, scope=layer.scope, match=match[:200])
    return Step(step.kind, step.verb, found[0].id, step.text, tags=step.tags)
