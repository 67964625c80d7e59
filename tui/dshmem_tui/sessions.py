"""Sessions, by names that a person knows them by, and what the person said in them."""

from dshmem.domain.actor import Actor, Source
from dshmem.domain.sessions import Occasion
from dshmem.domain.text import one_line
from dshmem.system.shell import agent_shell_marker
from dshmem_tui.language import t
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.reader import Paragraph


def agent_name(name: str) -> str:
    """A session that never introduced itself is known only by the way that its writes came."""
    return t("an_agent") if name == Source.TOOL else name


def session_name(occasion: Occasion, agent: str = "") -> str:
    names = (one_line(occasion.title, 60), agent_name(occasion.agent or agent))
    return " · ".join(filter(None, names))


def asker(actor: Actor, occasion: Occasion) -> str:
    return session_name(occasion, actor.client or actor.label or actor.source)


def said_in(occasion: Occasion) -> str:
    """What a person said stays out of an agent's sight."""
    return "" if agent_shell_marker() else one_line(occasion.said)


def you_said(occasion: Occasion, max_lines: int | None = None) -> list[Paragraph]:
    if not (said := said_in(occasion)):
        return []
    label = [(f"{t('you_said')} ", Ink.MUTED)]
    return [Paragraph([*label, (said, Ink.EMPHASIS)], max_lines=max_lines)]
