"""Whether a write is applied, waits for a person, or is refused."""

from dshmem.domain.actor import Source
from dshmem.domain.kinds import Kind
from dshmem.domain.settings import Policy, Settings
from dshmem.domain.steps import AddEntry
from dshmem.gate.plan import Plan


def policy_for(settings: Settings, plan: Plan) -> Policy:
    """The strictest policy among a write's targets. A caller's own label can only tighten it."""
    actor, table = plan.actor, settings.write_policies
    targets = {item.target for effect in plan.effects for item in effect.items} or {Kind.NOTES}
    if not settings.enabled:
        return Policy.OFF
    by_source = table.get(f"source:{actor.source}")
    policies = [by_source or table.get(target) or settings.write_policy for target in targets]
    if actor.source == Source.COMMAND and not by_source:
        # The person typed it, so there is nobody else to ask.
        policies = [Policy.AUTO if policy is Policy.ASK else policy for policy in policies]
    elif Kind.SETTINGS in targets:
        return Policy.OFF
    if actor.source == Source.AGENT_SHELL:
        policies.append(Policy.ASK)
    labels = {step.provenance.source for step in plan.intent.steps if isinstance(step, AddEntry)}
    policies += [table.get(f"source:{label}", Policy.AUTO) for label in (actor.label, *labels)]
    return max(policies, key=list(Policy).index)
