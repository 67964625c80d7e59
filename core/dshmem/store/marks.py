"""The names under which audit rows are found again."""

from dshmem.domain.actor import Actor
from dshmem.domain.text import digest

ACCEPTED = "accepted:"  # followed by the key of a finding that is fine
OVERRULED = "overruled:"  # followed by the seq of a rejection whose text was approved after all


def about(item_id: str) -> str:
    """The row's other marks are derived from that item, and go when it is forgotten."""
    return f"about:{item_id}"


def of_call(actor: Actor) -> list[str]:
    return [f"call:{actor.session}:{actor.call}"] if actor.call else []


def of_request(request_id: str) -> str:
    return f"request:{request_id}"


def of_proposal(session: str) -> str:
    return f"proposal:{session}"


def of_warning(session: str, seq: int) -> str:
    """The session has been told of the rejection in that row."""
    return f"warned:{session}:{seq}"


def of_overruling(seq: int) -> str:
    return f"{OVERRULED}{seq}"


def to_tell(session: str) -> str:
    return f"tell:{session}"


def of_sender(actor: Actor) -> list[str]:
    """A subagent may be gone by the time of the decision, so its parent is told too."""
    return of_call(actor) + [to_tell(name) for name in (actor.session, actor.parent) if name]


def is_to_tell(mark: str) -> bool:
    return mark.startswith(to_tell(""))


def of_reading(session: str, text: str, end: int) -> str:
    """The session has read this text from its start up to `end`."""
    return f"read:{session}:{digest(text)}:{end}"


DISMISSAL = "dismissal"
