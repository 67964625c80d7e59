"""The rows of the queue, in as much width as there is."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from dshmem.domain.audit import AuditRow
from dshmem.domain.kinds import Scope
from dshmem.domain.place import project_name
from dshmem.domain.request import Request
from dshmem.domain.sessions import Occasion
from dshmem.domain.text import one_line
from dshmem_tui.language import age, t
from dshmem_tui.log_lines import action_name
from dshmem_tui.queue import Group, group_of, scope_of
from dshmem_tui.selection import PendingRequest, Subject, UnreviewedWrite
from dshmem_tui.sessions import asker
from dshmem_tui.widgets.painted import Ink, StyledText, in_cells
from dshmem_tui.widgets.rows import ListRow


class Shape(NamedTuple):
    narrow: bool = False
    headed: bool = False  # there is height to spare for a line above each group

    @property
    def name_width(self) -> int:
        return 6 if self.narrow else 12


class QueueRows:
    """There may be a thousand, made anew for each key, so only those in view get their spans."""

    def __init__(
        self,
        groups: Mapping[Group, Sequence[Request]],
        sessions: Mapping[str, Occasion],
        shape: Shape,
    ) -> None:
        self._groups, self._sessions, self._shape = groups, sessions, shape
        self._scopes = {
            one: t(f"scope_{one.name.lower()}{'_short' * shape.narrow}") for one in Scope
        }
        self._scope_width = max(map(cell_len, self._scopes.values()))
        names = map(project_name, {group.workspace for group in groups})
        self._name_width = min(shape.name_width, max([1, *map(cell_len, names)]))

    def of_requests(self) -> Iterator[ListRow[Subject]]:
        for group, own in self._groups.items():
            if self._shape.headed:
                yield ListRow(group, PendingRequest(own[0]), heading=True)
            for request in own:
                yield ListRow(request.id, PendingRequest(request))

    def dressed(self, row: ListRow[Subject]) -> ListRow[Subject]:
        match row:
            case ListRow(value=PendingRequest(request), heading=True):
                who = asker(request.actor, self._sessions[request.actor.session])
                project = project_name(request.actor.place.workspace)
                return row._replace(spans=[(f"{project} ", Ink.STRONG), (who, Ink.MUTED)])
            case ListRow(value=PendingRequest(request)):
                return _request_row(request, self._lead(request), self._shape)
            case ListRow(value=UnreviewedWrite(write), heading=False):
                return _unreviewed_row(write, self._shape)
        return row

    def _lead(self, request: Request) -> list[StyledText]:
        shape, scope, group = self._shape, scope_of(request), group_of(request)
        project, scope_name = project_name(group.workspace), self._scopes[scope] if scope else ""
        ink = Ink.PLAIN if scope is Scope.EVERYWHERE else Ink.MUTED
        lead: list[StyledText]
        if shape.headed and not shape.narrow:  # one column then says both project and scope
            where = scope_name if scope is Scope.EVERYWHERE else project
            lead = [(in_cells(where, max(self._name_width, self._scope_width)) + " ", ink)]
        else:
            lead = [(in_cells(scope_name, self._scope_width) + " ", ink)]
        if not shape.headed:
            own = self._groups[group]
            is_first, is_last = request is own[0], request is own[-1]
            name = f" {in_cells(project, self._name_width)} ", Ink.STRONG if is_first else Ink.MUTED
            lead = [(_bracket(is_first=is_first, is_last=is_last), Ink.MUTED), name, *lead]
        return [
            *lead,
            ("! " if request.flags else "", Ink.WARN),
            (f"{action_name(request.intent.action)} ", Ink.ACCENT),
        ]


def _bracket(*, is_first: bool, is_last: bool) -> str:
    """Joins the rows of one session."""
    if is_first:
        return "╶" if is_last else "╭"
    return "╰" if is_last else "│"


def _request_row(request: Request, lead: list[StyledText], shape: Shape) -> ListRow[Subject]:
    first_line, _, rest = request.summary.lstrip("-* ").partition("\n")
    spans = [
        *lead,
        (first_line, Ink.PLAIN),
        (f"  {rest}" if rest else "", Ink.MUTED),
    ]
    right: list[StyledText] = []
    if request.waiting:
        right = [(" ●" if shape.narrow else f" ● {t('waiting')}", Ink.GOOD)]
    elif not shape.narrow:
        right = [(f" {age(request.created)}", Ink.MUTED)]
    return ListRow(request.id, PendingRequest(request), spans, right)


def unreviewed_rows(writes: Sequence[AuditRow]) -> Iterator[ListRow[Subject]]:
    if writes:
        title = [(t("unreviewed_heading", count=len(writes)), Ink.MUTED)]
        yield ListRow("unreviewed", UnreviewedWrite(writes[0]), title, heading=True)
    for write in writes:
        yield ListRow(write.seq, UnreviewedWrite(write))


def _unreviewed_row(write: AuditRow, shape: Shape) -> ListRow[Subject]:
    """All muted, as it asks for less than a request does."""
    project = "" if shape.narrow else project_name(write.workspace)
    words = (project, action_name(write.action), one_line(write.text.lstrip("-* "), 150))
    spans = [(" ".join(filter(None, words)), Ink.MUTED)]
    right = [] if shape.narrow else [(f" {age(write.ts)}", Ink.MUTED)]
    return ListRow(write.seq, UnreviewedWrite(write), spans, right)
