"""Runs a tool call and words its result for the model."""

from collections.abc import Iterable, Sequence
from functools import partial

from dshmem.domain.actor import Actor
from dshmem.domain.audit import AuditRow, Verdict
from dshmem.domain.files import kind_of
from dshmem.domain.items import Item
from dshmem.domain.kinds import Kind
from dshmem.domain.limits import checked_choice
from dshmem.domain.outcome import Outcome, Result, Status
from dshmem.domain.records import Entry
from dshmem.domain.request import Request, Similar
from dshmem.domain.sessions import History
from dshmem.domain.steps import added_item
from dshmem.domain.tool_arguments import checked_arguments
from dshmem.domain.tool_schemas import Tool, only_reads
from dshmem.domain.usage import Usage
from dshmem.errors import Code, DshmemError, Json
from dshmem.gate.budgets import layer_usage, page_usage
from dshmem.gate.gate import Gate, denied
from dshmem.prompting.overlaps import Overlaps
from dshmem.prompting.reads import Reads
from dshmem.prompting.writes import compose_call
from dshmem.store.formats.parsing import effects_of, parse_file

_ECHOED_CHARS = 2000
_LISTED = 20


class Tools:
    def __init__(self, gate: Gate, reads: Reads) -> None:
        self._gate, self._reads = gate, reads
        self._store, self._say = gate.store, gate.store.say
        self._overlaps = Overlaps(gate)

    def call(self, name: str, given: object, actor: Actor, history: History | None) -> Result:
        tool, store = checked_choice(Tool, name, "tool"), self._store
        arguments = checked_arguments(tool, given)
        if not store.contents.settings().enabled:
            raise DshmemError(Code.WRITE_DENIED, "error.disabled", outcome=Verdict.OFF)
        if tool in (Tool.SEARCH, Tool.READ, Tool.LIST, Tool.DELETE) or "id" in arguments:
            store.refresh_notes()
        if only_reads(tool, arguments):
            return self._read(tool, arguments, actor, history)
        compose = partial(compose_call, store, tool, arguments, actor)
        return self.result(self._gate.submit(compose, actor), actor)

    def _read(self, tool: Tool, arguments: Json, actor: Actor, history: History | None) -> Result:
        match tool:
            case Tool.MEMORY:
                return self._reads.memory(arguments, actor)
            case Tool.SEARCH:
                return self._reads.memory_search(arguments, actor)
            case Tool.READ:
                return self._reads.memory_read(arguments, actor)
            case Tool.LIST:
                return self._reads.memory_list(arguments, actor)
            case Tool.RECALL:
                return self._reads.memory_recall(arguments, actor, history)
        return self._reads.persona()

    def result(self, outcome: Outcome, actor: Actor) -> Result:
        """Raises WRITE_DENIED for a rejection."""
        result = self._result(outcome, actor)
        lines = [self._say("model.withdrawn", id=request.id) for request in outcome.withdrawn]
        if not lines or result.status is not Status.UNCHANGED:
            lines.append(result.text)
        return result._replace(text="\n".join(lines))

    def _result(self, outcome: Outcome, actor: Actor) -> Result:
        status, row, request = outcome.status, outcome.row, outcome.request
        if row and row.outcome == Verdict.WITHDRAWN:
            return Result(Status.UNCHANGED, self._say("model.withdrawn", id=row.request), {})
        if status is Status.REJECTED:
            raise denied(Verdict.REJECTED, row.reason if row else "")
        if request:
            return self._queued(request, actor)
        if row is None:
            return self._unchanged(outcome.existing, actor)
        return self._saved(row, actor, outcome.similar)

    def _queued(self, request: Request, actor: Actor) -> Result:
        held = [self._say(f"common.flag_{flag}") for flag in request.flags]
        why = self._say("model.held", why=", ".join(held)) if held else ""
        text = self._say("model.queued", id=request.id) + why
        if added := added_item(request.text_step):
            text += self._say("model.destination", where=added.where(self._say))
        lines = [text]
        if rejection := self._gate.rejections.of(request.intent, actor):
            lines.append(self._say("likeness.told_rejected", line=rejection.line(self._say)))
        lines += self._overlaps.lines(self._overlaps.of_request(request, actor), actor)
        return Result(Status.QUEUED, "\n".join(lines), {"requestId": request.id}, request)

    def _unchanged(self, existing: Sequence[Item], actor: Actor) -> Result:
        paths = {item.path for item in existing}
        entries = [e.to_json() for e in self._store.contents.entries() if e.path in paths]
        usages = self._usages(existing, actor)
        data = {
            "id": existing[-1].id if existing else None,
            "usage": usages[-1].to_json() if usages else None,
            "entries": entries,
        }
        lines = [f"- {self._named(item, item.where(self._say))}" for item in existing[:_LISTED]]
        return Result(Status.UNCHANGED, "\n".join([self._say("model.unchanged"), *lines]), data)

    def _saved(self, row: AuditRow, actor: Actor, similar: Sequence[Similar] | None) -> Result:
        changes, edited = self._store.audit.changes(row.seq), row.outcome == Verdict.EDITED
        effects = list(effects_of(changes[-_LISTED:]))
        lines = [self._say("model.saved_edited" if edited else "model.saved")]
        for effect in effects:
            verb = self._say(f"common.verb_{effect.verb}")
            lines.append(f"- {verb}: {self._named(effect.item, effect.where(self._say))}")
            if edited:
                lines.append(effect.new_text[:_ECHOED_CHARS])
        usages = self._usages([effect.item for effect in effects], actor)
        lines += [
            self._say("model.usage", target=u.target, used=u.used, limit=u.limit) for u in usages
        ]
        lines += self._overlaps.lines(self._overlaps.of_saved(row, effects, actor, similar), actor)
        data = {
            "seq": row.seq,
            "id": row.item,
            "usage": usages[-1].to_json() if usages else None,
            "removed": _entries((change.path, change.before) for change in changes),
            "entries": _entries((change.path, change.after) for change in changes),
        }
        return Result(Status.SAVED, "\n".join(lines), data)

    @staticmethod
    def _named(item: Item, where: str) -> str:
        return f"{where} [{item.id}] {item.title}" if item.kind is Kind.NOTES else where

    def _usages(self, items: Iterable[Item], actor: Actor) -> list[Usage]:
        contents, targets = self._store.contents, {item.target for item in items}
        usages = (page_usage(contents), *layer_usage(contents, actor.place))
        return [usage for usage in usages if usage.target in targets]


def _entries(files: Iterable[tuple[str, bytes | None]]) -> list[Json]:
    parsed = (parse_file(path, data) for path, data in files if kind_of(path) is Kind.ENTRY)
    return [entry.to_json() for entry in parsed if isinstance(entry, Entry)]
