"""The `/memory` command, typed by the person in a dsh session."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from dshmem.domain.actor import Actor, Source
from dshmem.domain.audit import Verdict
from dshmem.domain.import_formats import Format
from dshmem.domain.intent import Action
from dshmem.domain.screening import masked
from dshmem.errors import Code, DshmemError, invalid
from dshmem.hosts.dsh import services
from dshmem.hosts.dsh.wire import Wire
from dshmem.memory import Memory
from dshmem.rendering import listings

_OPTION = re.compile(r"(?:^|\s)--(track|scope|adapter)=(\S*)")
_WORD = re.compile(r'"([^"]+)"|“([^”]+)”|(\S+)')


class Reply(NamedTuple):
    text: str  # for the person
    task: str = ""  # for the agent, as its next turn


def run_command(memory: Memory, line: str, actor: Actor, wire: Wire) -> Reply:
    verb, *rest = line.split(maxsplit=1) or ["help"]
    options = dict(_OPTION.findall("".join(rest)))
    command = _Command(memory, actor, wire, options, _OPTION.sub("", "".join(rest)).strip())
    if verb.lower() not in VERBS:
        raise invalid("command.usage")
    reply = VERBS[verb.lower()](command)
    return reply if isinstance(reply, Reply) else Reply(reply)


class _Command:
    def __init__(
        self, memory: Memory, actor: Actor, wire: Wire, options: dict[str, str], text: str
    ) -> None:
        self._memory, self._actor, self._wire = memory, actor, wire
        self._agent, self._person = memory.as_agent(actor), memory.as_person(Source.COMMAND)
        self._options, self._text = options, text
        self._say, self._settings = memory.say, memory.settings()

    def _lines(self, lines: Iterable[str]) -> str:
        return "\n".join(lines) or self._say("common.none")

    def do_help(self) -> str:
        return self._say("command.usage")

    def do_list(self) -> str:
        wanted = {**self._options, "text": self._text, "limit": self._settings.command_list_limit}
        entries, total = self._agent.query(wanted, all_projects=True)
        heading = self._say(
            "model.entries" if total else "model.no_entries", shown=len(entries), total=total
        )
        return self._lines([heading, *map(listings.entry_line, entries)])

    def do_query(self) -> str:
        if not self._text:
            raise invalid("command.usage")
        return self.do_list()

    def _write(self, action: Action, **given: object) -> str:
        return self._agent.write_entry(action, self._options | given).text

    def do_add(self) -> str:
        return self._write(Action.ADD, text=self._text)

    def do_remove(self) -> str:
        return self._write(Action.REMOVE, match=self._text)

    def do_consolidate(self) -> str:
        matches, arrow, text = self._text.partition("=>")
        if not arrow:
            raise invalid("command.usage")
        return self._write(
            Action.CONSOLIDATE,
            matches=list(map("".join, _WORD.findall(matches))),
            text=text.strip(),
        )

    def do_pending(self, source: Source | None = None) -> str:
        requests = [r for r in self._memory.pending() if source in (None, r.actor.source)]
        lines = listings.cards_text(self._memory.cards(requests), Source.COMMAND, self._say)
        return masked(self._lines(lines))  # the harness logs what a command prints

    def do_approve(self) -> str:
        self._person.approve(self._text)
        return self._say("common.approved", id=self._text)

    def do_reject(self) -> str:
        request_id, _, reason = self._text.partition(" ")
        self._person.reject(request_id, reason)
        return self._say("common.rejected", id=request_id)

    def do_proposals(self) -> str:
        verb, _, self._text = self._text.partition(" ")
        if not verb:
            return self.do_pending(Source.PROPOSAL)
        if verb not in ("approve", "dismiss"):
            raise invalid("command.usage")
        return self.do_approve() if verb == "approve" else self.do_reject()

    def do_tidy(self) -> Reply:
        if not self._settings.enabled:
            raise DshmemError(Code.WRITE_DENIED, "error.disabled", outcome=Verdict.OFF)
        task = self._agent.tidy_task()
        key = "tidy.handed_over" if task.text else "tidy.nothing"
        return Reply(self._say(key, count=task.findings), task.text)

    def do_budgets(self) -> str:
        return self._lines(
            listings.usage_line(u, self._say) for u in self._memory.budgets(self._actor.place)
        )

    def do_audit(self) -> str:
        return self._lines(
            map(listings.audit_line, self._memory.audit(limit=self._settings.command_audit_limit))
        )

    def do_adapters(self) -> str:
        adapters = [*services.adapters(self._say), *self._wire.ask("adapters")]
        return self._lines(
            f"- {adapter['id']}: {adapter.get('description', '')}" for adapter in adapters
        )

    def _foreign_adapter(self) -> str | None:
        name = self._options.get("adapter")
        return (
            name if any(adapter["id"] == name for adapter in self._wire.ask("adapters")) else None
        )

    def do_export(self) -> str:
        from dshmem.memory import exchanging

        if name := self._foreign_adapter():
            entries = [entry.to_json() for entry in self._memory.entries()]
            payload = self._wire.ask("export", {"id": name, "entries": entries})
            return payload if isinstance(payload, str) else exchanging.json_text(payload)
        name = self._options.get("adapter", Format.MEMENTO_EXPORT)
        return exchanging.as_one_text(self._memory.export(name, self._actor.place))

    def do_import(self) -> str:
        from dshmem.memory import exchanging

        if not self._text:
            raise invalid("command.usage")
        memory, place, name = self._memory, self._actor.place, self._options.get("adapter")
        inline = self._text.startswith(("{", "["))
        file = Path(place.workspace, os.path.expanduser(self._text.strip("\"'")))
        if foreign := self._foreign_adapter():
            text = self._text if inline else exchanging.read_text(file, exchanging.MAX_DATA_BYTES)
            try:
                payload = exchanging.parse_json(text, file)
            except DshmemError:
                payload = text
            adapted = self._wire.ask("adapt", {"id": foreign, "payload": payload}) or {}
            plan = memory.plan_import(
                foreign, exchanging.read_entries(adapted.get("entries"), foreign, place)
            )
        elif inline:
            plan = memory.plan_import(*exchanging.read_json(self._text, "JSON", name, place))
        else:
            plan = memory.read_import(file, place, name)
        return listings.import_text(self._agent.submit_import(plan), self._say)


VERBS: dict[str, Callable[[_Command], str | Reply]] = {
    "help": _Command.do_help,
    "list": _Command.do_list,
    "query": _Command.do_query,
    "add": _Command.do_add,
    "remove": _Command.do_remove,
    "consolidate": _Command.do_consolidate,
    "pending": _Command.do_pending,
    "approve": _Command.do_approve,
    "reject": _Command.do_reject,
    "proposals": _Command.do_proposals,
    "tidy": _Command.do_tidy,
    "budgets": _Command.do_budgets,
    "audit": _Command.do_audit,
    "adapters": _Command.do_adapters,
    "export": _Command.do_export,
    "import": _Command.do_import,
}
