"""From an intent to the exact changes that it would make."""

from collections.abc import Callable, Sequence
from functools import cached_property

from msgspec.structs import replace

from dshmem.domain.actor import Actor
from dshmem.domain.audit import AuditKind, AuditRow, Verdict
from dshmem.domain.files import Change
from dshmem.domain.intent import Intent
from dshmem.domain.items import Effect
from dshmem.domain.limits import MAX_BATCH
from dshmem.domain.steps import RestoreFile
from dshmem.domain.usage import Usage
from dshmem.errors import DshmemError, invalid
from dshmem.gate.budgets import PlacedUsage, over_budget, usage_after
from dshmem.gate.draft import Draft
from dshmem.gate.planners import plan_step
from dshmem.store.formats.parsing import effects_of, parse_file
from dshmem.store.store import Store

_AUDIT_CHARS = 4000
_DESCRIBED_FILES = 50

# Whether a budget may be exceeded after all.
Excuse = Callable[[PlacedUsage], bool]


class Plan:
    def __init__(self, draft: Draft, intent: Intent) -> None:
        self.intent = intent
        self.actor = draft.actor
        self.changes = draft.changes
        self.existing = draft.existing
        self._overwritten = draft.overwritten
        self._contents = draft.store.contents

    @cached_property
    def effects(self) -> list[Effect]:
        return list(effects_of(self.changes))

    @cached_property
    def seal(self) -> str:
        return self.intent.seal(self._overwritten)

    @cached_property
    def _usages(self) -> list[PlacedUsage]:
        return usage_after(self._contents, self.changes, self.actor.place.preset)

    @property
    def usages(self) -> list[Usage]:
        return [placed.usage for placed in self._usages]

    def budget_error(self, excused: Excuse | None = None) -> DshmemError | None:
        for placed in self._usages if self.intent.budgeted else ():
            if placed.usage.refused and not (excused and excused(placed)):
                return over_budget(self._contents, placed.usage, placed.place)
        return None

    def row(self, outcome: Verdict) -> AuditRow:
        row = AuditRow.by(self.actor, self.intent.action, AuditKind.ENTRY, outcome)
        return described(row, self.changes)


def described(row: AuditRow, changes: Sequence[Change]) -> AuditRow:
    """The row, naming the item that the changes leave behind."""
    effects = list(effects_of(changes[-_DESCRIBED_FILES:]))
    if not effects:
        return row
    item = effects[-1].item
    telling = [effect for effect in effects if effect.after] or effects
    text = "\n".join(effect.summary for effect in telling)[:_AUDIT_CHARS]
    return replace(row, kind=AuditKind(item.kind), item=item.id, layer=item.layer, text=text)


def make_plan(store: Store, intent: Intent, actor: Actor) -> Plan:
    if len(intent.steps) > MAX_BATCH:
        raise invalid("error.too_many", name="items", count=len(intent.steps), limit=MAX_BATCH)
    draft = Draft(store, actor)
    for step in intent.steps:
        plan_step(draft, step)
    plan = Plan(draft, intent)
    restored = {step.path for step in intent.steps if isinstance(step, RestoreFile)}
    for change in plan.changes:
        if change.path not in restored:
            try:
                parse_file(change.path, change.after)
            except DshmemError as error:
                raise invalid("error.would_damage", cause=error.message("en")) from None
    return plan
