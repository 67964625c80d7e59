"""The rows of the queue, in as much width as there is."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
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
from dshmem_tui.queue import Group, scope_of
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


def request_rows(
    groups: Mapping[Group, Sequence[Request]], sessions: Mapping[str, Occasion], shape: Shape
) -> Iterator[ListRow[Subject]]:
    scopes = {scope: t(f"scope_{scope.name.lower()}{'_short' * shape.narrow}") for scope in Scope}
    scope_width = max(map(cell_len, scopes.values()))
    names = [project_name(group.workspace) for group in groups]
    name_width = min(shape.name_width, max([1, *map(cell_len, names)]))
    name_of = cache(action_name)
    for project, (group, own) in zip(names, groups.items(), strict=True):
        if shape.headed:
            title = [
                (f"{project} ", Ink.STRONG),
                (asker(own[0].actor, sessions[group.session]), Ink.MUTED),
            ]
            yield ListRow(group, PendingRequest(own[0]), title, heading=True)
        for at, request in enumerate(own):
            scope = scope_of(request)
            scope_name = scopes[scope] if scope else ""
            ink = Ink.PLAIN if scope is Scope.EVERYWHERE else Ink.MUTED
            lead: list[StyledText]
            if shape.headed and not shape.narrow:  # one column then says both project and scope
                where = scope_name if scope is Scope.EVERYWHERE else project
                lead = [(in_cells(where, max(name_width, scope_width)) + " ", ink)]
            else:
                lead = [(in_cells(scope_name, scope_width) + " ", ink)]
            if not shape.headed:
                name = (f" {in_cells(project, name_width)} ", Ink.MUTED if at else Ink.STRONG)
                lead = [(_bracket(at, len(own)), Ink.MUTED), name, *lead]
            lead += [
                ("! " if request.flags else "", Ink.WARN),
                (f"{name_of(request.intent.action)} ", Ink.ACCENT),
            ]
            yield _request_row(request, lead, shape)


def _bracket(at: int, count: int) -> str:
    """Joins the rows of one session."""
    if count == 1:
        return "╶"
    return {0: "╭", count - 1: "╰"}.get(at, "│")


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


def unreviewed_rows(writes: Sequence[AuditRow], shape: Shape) -> Iterator[ListRow[Subject]]:
    """All muted, as they ask for less than a request does."""
    if writes:
        title = [(t("unreviewed_heading", count=len(writes)), Ink.MUTED)]
        yield ListRow("unreviewed", UnreviewedWrite(writes[0]), title, heading=True)
    for row in writes:
        project = "" if shape.narrow else project_name(row.workspace)
        words = (project, action_name(row.action), one_line(row.text.lstrip("-* "), 150))
        spans = [(" ".join(filter(None, words)), Ink.MUTED)]
        right = [] if shape.narrow else [(f" {age(row.ts)}", Ink.MUTED)]
        yield ListRow(row.seq, UnreviewedWrite(row), spans, right)
