"""Sessions, by names that a person knows them by."""

from dshmem.domain.request import Request


def asker(request: Request) -> str:
    actor = request.actor
    return actor.client or actor.label or actor.source
