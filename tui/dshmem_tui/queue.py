"""The order in which requests are listed, and how the list is narrowed."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from dshmem.domain.audit import AuditRow
from dshmem.domain.kinds import Kind, Scope, Target
from dshmem.domain.place import project_name
from dshmem.domain.request import Request
from dshmem.domain.steps import added_item


class Group(NamedTuple):
    workspace: str
    session: str


def group_of(one: Request | AuditRow) -> Group:
    if isinstance(one, Request):
        return Group(one.actor.place.workspace, one.actor.session)
    return Group(one.workspace, one.session)


def grouped(
    requests: Sequence[Request], earlier: Iterable[Group] = ()
) -> dict[Group, list[Request]]:
    """By project, then by session, each in the order of its oldest request.

    Groups that were listed `earlier` keep that order, so that deciding never reshuffles the list.
    """
    projects: dict[str, dict[Group, list[Request]]] = {}
    for group in earlier:
        projects.setdefault(group.workspace, {})[group] = []
    for request in requests:
        group = group_of(request)
        projects.setdefault(group.workspace, {}).setdefault(group, []).append(request)
    return {group: own for sessions in projects.values() for group, own in sessions.items() if own}


def scope_of(request: Request) -> Scope | None:
    """None for a change to a stored note, which only its card can tell."""
    if request.layer:
        return request.layer.scope
    if request.kind is not Kind.NOTES:
        return Scope.EVERYWHERE
    if added := added_item(request.text_step):
        return Scope.PROJECT if added.place.name else Scope.EVERYWHERE
    return None


class Only(StrEnum):
    ALL = auto()
    WAITING = auto()
    FLAGGED = auto()
    UNREVIEWED = auto()


class QueueFilter(NamedTuple):
    only: Only = Only.ALL
    workspace: str | None = None
    session: str | None = None
    target: Target | None = None
    text: str = ""

    def narrowed(self, groups: Mapping[Group, Sequence[Request]]) -> dict[Group, list[Request]]:
        admitted = {group: list(filter(self.admits_request, own)) for group, own in groups.items()}
        return {group: own for group, own in admitted.items() if own}

    def admits_request(self, request: Request) -> bool:
        match self.only:
            case Only.WAITING:
                wanted = request.waiting
            case Only.FLAGGED:
                wanted = bool(request.flags)
            case _:
                wanted = self.only is Only.ALL
        return wanted and self._admits(group_of(request), request.target, request.summary)

    def admits_write(self, row: AuditRow) -> bool:
        wanted = self.only in (Only.ALL, Only.UNREVIEWED)
        return wanted and self._admits(group_of(row), row.layer or row.kind, row.text)

    def _admits(self, group: Group, target: str, text: str) -> bool:
        searched = f"{project_name(group.workspace)} {text}".casefold() if self.text else ""
        return (
            self.workspace in (None, group.workspace)
            and self.session in (None, group.session)
            and self.target in (None, target)
            and all(word in searched for word in self.text.casefold().split())
        )
