"""Who is acting, from the relay's description of a dsh session."""

from dshmem.domain.actor import Actor, Source
from dshmem.errors import Json
from dshmem.system.projects import locate


def actor_of(source: Source, params: Json) -> Actor:
    session = params.get("session") or {}
    place = locate(session.get("cwd"), session.get("preset"))
    names = session.get("id") or "", session.get("parent") or ""
    return Actor(source, place, *names, call=params.get("call", ""))
