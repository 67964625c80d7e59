"""The tools that only read."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dshmem.domain import times
from dshmem.domain.text import fold
from dshmem.errors import Json, invalid
from dshmem.gate.intent import Actor
from dshmem.gate.limits import checked_text
from dshmem.gate.screening import masked
from dshmem.prompting.block import indented, note_line
from dshmem.search.archive import Archive
from dshmem.search.snippets import snippet
from dshmem.search.terms import checked_query
from dshmem.store.formats.entries import Entry
from dshmem.store.formats.persona import PRESETS
from dshmem.store.ledger.audit import READ, Row
from dshmem.store.store import Store
from dshmem.system.projects import Place

MAX_ENTRIES = 1000
READ_CHARS = 8000


class PastSession(NamedTuple):
    id: str
    created: int
    texts: Sequence[str]


# Given a query and how many sessions to return, newest first. Only dsh has a history.
History = Callable[[str, int], Sequence[PastSession]]


class Matches(NamedTuple):
    entries: list[Entry]
    total: int

    def to_json(self) -> Json:
        entries = [entry.to_json() for entry in self.entries]
        return {"entries": entries, "total": self.total, "truncated": self.total > len(entries)}


def _limit(arguments: Json, name: str, default: int, most: int) -> int:
    return min(arguments.get(name) or default, most)


class Reads:
    def __init__(self, store: Store, archive: Archive) -> None:
        self._store, self._archive, self._say = store, archive, store.say

    def query(self, wanted: Json, actor: Actor, place: Place | None) -> Matches:
        """Entries by recall count, then recency. Each one returned counts a recall."""
        contents, text = self._store.contents, checked_query(wanted.get("text") or "")
        # Every word, in any order, which includes every match of the whole text.
        words = fold(text).split()
        entries = [
            entry
            for entry in contents.entries(place)
            if wanted.get("track") in (None, entry.layer.track)
            and wanted.get("scope") in (None, entry.layer.scope)
            and entry.place.preset in ("", wanted.get("preset", entry.place.preset))
            and all(map(fold(" ".join((entry.text, *entry.tags))).__contains__, words))
        ]
        entries = sorted(
            contents.with_recalls(entries), key=lambda e: (-e.recall_count, -e.updated)
        )
        shown = entries[
            : _limit(wanted, "limit", contents.settings()["maxEntriesPerQuery"], MAX_ENTRIES)
        ]
        if self._store.writable:
            with self._store.ledger.transaction():
                contents.count_recalls(shown)
                self._log_recall(actor, text)
        return Matches(contents.with_recalls(shown), len(entries))

    def _log_recall(self, actor: Actor, text: str, item: str = "") -> None:
        if actor.session and self._store.writable:
            row = Row(action="recalled", kind=READ, source=actor.source, session=actor.session)
            self._store.audit.add(
                row._replace(text=masked(text), item=item, workspace=actor.place.workspace)
            )

    def _counted(self, name: str, lines: list[str], total: int) -> str:
        heading = self._say(
            f"model.{name}" if total else f"model.no_{name}", shown=len(lines), total=total
        )
        return "\n".join([heading, *lines])

    def entries_text(self, matches: Matches) -> str:
        lines = [f"- [{entry.layer}] {indented(entry.text)}" for entry in matches.entries]
        return self._counted("entries", lines, matches.total)

    def memory(self, arguments: Json, actor: Actor) -> tuple[str, Json]:
        matches = self.query(arguments, actor, actor.place)
        return self.entries_text(matches), matches.to_json()

    def memory_recall(
        self, arguments: Json, actor: Actor, history: History | None
    ) -> tuple[str, Json]:
        query, settings = checked_text(arguments["query"], "query"), self._store.contents.settings()
        wanted = {"text": query, "limit": arguments.get("memoryLimit") or 10}
        matches = self.query(wanted, actor, actor.place)
        limit = _limit(arguments, "historyLimit", settings["recall.historyLimitDefault"], 100)
        sessions = history(query, limit) if history else []
        lines = []
        for session in sessions:
            found = [
                snippet(masked(text), [fold(query)], settings["recall.snippetChars"])
                for text in session.texts
            ]
            found = list(dict.fromkeys(found))[: settings["recall.snippetCap"]]
            lines.append("\n  ".join([f"- {session.id} ({times.local(session.created)})", *found]))
        past = (
            self._counted("sessions", lines, len(lines))
            if history
            else self._say("model.no_history")
        )
        return f"{self.entries_text(matches)}\n\n{past}", matches.to_json()

    def memory_search(self, arguments: Json, actor: Actor) -> tuple[str, Json]:
        query = checked_text(arguments["query"], "query")
        results = self._archive.search(query, _limit(arguments, "limit", 8, 30))
        self._log_recall(actor, query)
        lines = [
            f"{note_line(hit.info, actor.place, self._say, dated=True)}\n  {hit.snippet}"
            for hit in results.hits
        ]
        return self._counted("hits", lines, results.total), results.to_json()

    def memory_list(self, arguments: Json, actor: Actor) -> tuple[str, Json]:
        results = self._archive.search(
            "", _limit(arguments, "limit", 15, 100), arguments.get("tag", "")
        )
        lines = [note_line(hit.info, actor.place, self._say, dated=True) for hit in results.hits]
        notes = [hit.info.to_json() for hit in results.hits]
        return self._counted("notes", lines, results.total), {
            "total": results.total,
            "notes": notes,
        }

    def memory_read(self, arguments: Json, actor: Actor) -> tuple[str, Json]:
        note = self._store.contents.note(checked_text(arguments["id"], "id"))
        start, size = arguments.get("offset", 0), len(note.text)
        if start >= size > 0:
            raise invalid("error.offset", size=size)
        self._log_recall(actor, "", note.info.id)
        text = note.text[start : start + READ_CHARS]
        parts = [note_line(note.info, actor.place, self._say, dated=True).removeprefix("- "), text]
        if start + READ_CHARS < size:
            parts.append(self._say("model.more", offset=start + READ_CHARS, size=size))
        return "\n\n".join(parts), note.info.to_json() | {"content": text}

    def persona(self, _arguments: Json, _actor: Actor) -> tuple[str, Json]:
        contents = self._store.contents
        persona = contents.persona()
        state = self._say("common.on" if persona.enabled else "common.off")
        lines = [self._say("model.persona_state", preset=persona.preset, state=state)]
        lines += filter(None, [persona.injected(contents.settings().language)])
        lines += [f"- {preset}: {self._say(f'persona.{preset}.about')}" for preset in PRESETS]
        return "\n".join(lines), persona._asdict()
