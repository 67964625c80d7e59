"""The list that a person sees before a forget."""

from collections.abc import Sequence

from dshmem.domain.forgetting import ForgetPlan, Trace
from dshmem.domain.text import one_line
from dshmem.words import Say

_LISTED = 30
_TEXT_CHARS = 100


def forget_lines(plan: ForgetPlan, say: Say) -> list[str]:
    lines = [say("forget.going"), *_listed(plan.going, say)]
    if plan.quoting:
        lines += [say("forget.quoting"), *_listed(plan.quoting, say)]
    return lines


def _listed(traces: Sequence[Trace], say: Say) -> list[str]:
    lines = []
    for trace in traces[:_LISTED]:
        where = [say(f"forget.{trace.kind}"), *([trace.item.where(say)] if trace.item else [])]
        text = one_line(trace.text, _TEXT_CHARS)
        lines.append(f"- {' · '.join(where)} [{trace.reference}] {text}".rstrip())
    if len(traces) > _LISTED:
        lines.append(say("forget.more", count=len(traces) - _LISTED))
    return lines
