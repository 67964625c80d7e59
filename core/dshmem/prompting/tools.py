"""Runs a tool call and words its result for the model."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from dshmem.errors import DshmemError, Json
from dshmem.gate.budgets import layer_usage, page_usage
from dshmem.gate.gate import Gate, denied
from dshmem.gate.intent import Actor
from dshmem.gate.requests import Outcome, Request
from dshmem.prompting.reads import History, Reads
from dshmem.prompting.schemas import checked, only_reads
from dshmem.prompting.writes import intent_for
from dshmem.store.formats.entries import Entry
from dshmem.store.formats.paths import parse
from dshmem.store.items import effects_of
from dshmem.store.ledger.audit import Row

_ECHOED_CHARS = 2000


class Result(NamedTuple):
    status: str  # ok for a read; saved, unchanged or queued for a write
    text: str
    data: Json
    request: Request | None = None

    def __str__(self) -> str:
        return self.text

    def to_json(self) -> Json:
        return {"status": self.status, "text": self.text, **self.data}


class Tools:
    def __init__(self, gate: Gate, reads: Reads) -> None:
        self._gate, self._reads = gate, reads
        self._store, self._say = gate.store, gate.store.say

    def call(self, tool: str, given: object, actor: Actor, history: History | None) -> Result:
        arguments, store = checked(tool, given), self._store
        if not store.contents.settings().enabled:
            raise DshmemError("WRITE_DENIED", "error.disabled", outcome="off")
        if tool in ("memory_search", "memory_read", "memory_list", "memory_delete"):
            store.refresh_notes()
        if tool == "memory_recall":
            return Result("ok", *self._reads.memory_recall(arguments, actor, history))
        if only_reads(tool, arguments):
            read: Callable[[Json, Actor], tuple[str, Json]] = getattr(self._reads, tool)
            return Result("ok", *read(arguments, actor))
        outcome = self._gate.earlier(actor) or self._gate.submit(
            intent_for(store.contents, tool, arguments, actor.place), actor
        )
        return self.result(outcome, actor)

    def result(self, outcome: Outcome, actor: Actor) -> Result:
        """Raises WRITE_DENIED for a rejection."""
        status, row, request = outcome
        if status == "rejected":
            raise denied("rejected", row.reason if row else "")
        if request:
            held = [self._say(f"common.flag_{flag}") for flag in request.flags]
            why = self._say("model.held", why=", ".join(held)) if held else ""
            text = self._say("model.queued", id=request.id) + why
            return Result(status, text, {"requestId": request.id}, request)
        if row is None:
            return Result(status, self._say("model.unchanged"), {})
        return Result(status, *self._saved(row, actor))

    def _saved(self, row: Row, actor: Actor) -> tuple[str, Json]:
        contents, changes = self._store.contents, self._store.audit.changes(row.seq)
        effects = list(effects_of(changes[-20:]))
        lines = [self._say("model.saved_edited" if row.outcome == "edited" else "model.saved")]
        for effect in effects:
            name = f" [{effect.item.id}] {effect.item.title}" if effect.item.kind == "notes" else ""
            lines.append(
                f"- {self._say(f'common.verb_{effect.verb}')}: {effect.where(self._say)}{name}"
            )
            if row.outcome == "edited":
                lines.append(effect.new_text[:_ECHOED_CHARS])
        targets = {effect.item.target for effect in effects}
        usages = [
            u
            for u in (page_usage(contents), *layer_usage(contents, actor.place))
            if u.target in targets
        ]
        lines += [
            self._say("model.usage", target=u.target, used=u.used, limit=u.limit) for u in usages
        ]
        removed = _entries((path, before) for path, before, _ in changes)
        added = _entries((path, after) for path, _, after in changes)
        usage = usages[-1].to_json() if usages else None
        data = {
            "seq": row.seq,
            "id": row.item,
            "usage": usage,
            "removed": removed,
            "entries": added,
        }
        return "\n".join(lines), data


def _entries(files: Iterable[tuple[str, bytes | None]]) -> list[Json]:
    parsed = (parse(path, data) for path, data in files if path.startswith("entries/"))
    return [entry.to_json() for entry in parsed if isinstance(entry, Entry)]
