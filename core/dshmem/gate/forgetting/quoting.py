"""Finds the other things that hold a forgotten text. They stay, and the person is told."""

from collections.abc import Callable, Collection

from dshmem.domain.forgetting import Trace, TraceKind
from dshmem.domain.intent import Action
from dshmem.domain.page import PAGE
from dshmem.domain.request import Request
from dshmem.domain.steps import TextStep
from dshmem.gate.forgetting.strays import stray_files
from dshmem.gate.forgetting.sweep import DISTINCT_BYTES, Sweep
from dshmem.gate.forgetting.traces import (
    trace_of_draft,
    trace_of_life,
    trace_of_request,
    trace_of_row,
)
from dshmem.store.erasure import bare_line
from dshmem.store.past.lineage import Life
from dshmem.system import disk

_NEEDLES = 20


def quoting(sweep: Sweep) -> list[Trace]:
    store, needles = sweep.store, _needles(sweep.texts)

    def quotes(text: str | None) -> bool:
        return any(needle in (text or "") for needle in needles)

    def request_quotes(request: Request) -> bool:
        steps = [step for step in request.intent.steps if isinstance(step, TextStep)]
        return quotes(request.summary) or any(quotes(step.text) for step in steps)

    traces = _items_quoting(sweep, needles, quotes)
    for request in store.queue.read_all().requests:
        if request not in sweep.requests and request_quotes(request):
            traces.append(trace_of_request(request))
    for row in store.audit.second_hand():
        repeats_another = row.action in (Action.UNDO, Action.KEEP)
        if not repeats_another and row not in sweep.rows and quotes(f"{row.text}\n{row.reason}"):
            traces.append(trace_of_row(row))
    drafts = [
        d
        for d in store.scratch.drafts().values()
        if d not in sweep.drafts and quotes(d.values.text)
    ]
    return traces + list(map(trace_of_draft, drafts)) + _strays_quoting(sweep, needles)


def _strays_quoting(sweep: Sweep, needles: list[str]) -> list[Trace]:
    root, traces = sweep.store.root, []
    for path, file in sorted(stray_files(root).items()) if needles else ():
        data = disk.read(root, path).data or b""
        if file not in sweep.loose_files and any(needle.encode() in data for needle in needles):
            traces.append(Trace(TraceKind.FILE, path, ""))
    return traces


def _needles(texts: Collection[str]) -> list[str]:
    """A text of one line is looked for whole, and a longer one by its most telling lines."""
    needles = set()
    for text in texts:
        lines = [line for line in map(bare_line, text.split("\n")) if line]
        distinct = [line for line in lines if len(line.encode()) >= DISTINCT_BYTES]
        needles.update(distinct or sorted(lines, key=len)[-1:])
    return sorted(needles, key=lambda needle: (-len(needle), needle))[:_NEEDLES]


def _items_quoting(sweep: Sweep, needles: list[str], quotes: Callable[[str], bool]) -> list[Trace]:
    lineage, traces = sweep.lineage, []
    paths = {path for needle in needles for path in sweep.store.audit.paths_that_held(needle)}
    for path in sorted(paths):
        for life in lineage.sections() if path == PAGE else [Life(path)]:
            holding = [item for item in lineage.versions(life) if quotes(item.shown)]
            if life in sweep.family or not holding:
                continue
            trace = trace_of_life(lineage, life)
            if trace.kind is TraceKind.STORED and trace.item not in holding:
                trace = trace._replace(kind=TraceKind.EARLIER, text=holding[-1].shown)
            traces.append(trace)
    return traces
