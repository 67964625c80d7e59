"""The audit row of a write that was refused."""

from collections.abc import Sequence

from msgspec.structs import replace

from dshmem.domain.actor import Actor
from dshmem.domain.audit import AuditKind, AuditRow, RefusedLine, Rejected, Verdict
from dshmem.domain.diff import diff
from dshmem.domain.intent import Action
from dshmem.domain.items import Effect
from dshmem.domain.request import Request
from dshmem.domain.screening import masked_effect
from dshmem.words import Say

_KEPT_CHARS = 20_000
_KEPT_EFFECTS = 50


def refusal(
    effects: Sequence[Effect],
    action: Action,
    actor: Actor,
    verdict: Verdict,
    say: Say,
    request: Request | None = None,
) -> AuditRow:
    lines = _refused_lines(effects, say)
    return replace(
        AuditRow.by(actor, action.denied, AuditKind.REFUSED, verdict),
        layer=effects[-1].item.layer if effects else None,
        item=next((effect.before.id for effect in effects if effect.before), ""),
        text="\n".join(f"{line.sign} {line.text}" if line.sign else line.text for line in lines),
        detail=Rejected(request, tuple(lines)),
    )


def _refused_lines(effects: Sequence[Effect], say: Say) -> list[RefusedLine]:
    lines = []
    for effect in map(masked_effect, effects[:_KEPT_EFFECTS]):
        lines.append(RefusedLine(None, f"[{effect.where(say)}]"))
        lines += [RefusedLine(line.sign, line.text) for line in diff(*effect.sides)]
    kept, room = [], _KEPT_CHARS
    for line in lines:
        if room > 0:
            kept.append(replace(line, text=line.text[:room]))
        room -= len(line.text) + 3
    return kept
