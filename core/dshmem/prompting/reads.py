"""The tools that only read."""

from msgspec.structs import replace

from dshmem.domain import times
from dshmem.domain.actor import Actor
from dshmem.domain.audit import AuditKind, AuditRow, Verdict
from dshmem.domain.files import note_path
from dshmem.domain.intent import Action
from dshmem.domain.items import Item, of_entry
from dshmem.domain.kinds import HitKind
from dshmem.domain.limits import checked_text
from dshmem.domain.note_line import note_line
from dshmem.domain.outcome import EntryMatches, Result, Status
from dshmem.domain.page import PAGE, PAGE_INTRO, Section
from dshmem.domain.place import Place
from dshmem.domain.records import Entry, describe_persona
from dshmem.domain.screening import masked
from dshmem.domain.sessions import History
from dshmem.domain.snippets import snippet
from dshmem.domain.text import fold, indented
from dshmem.errors import Json, invalid
from dshmem.exchange.fragments import texts_for_model
from dshmem.prompting.cut_page import has_read
from dshmem.search.hit_line import hit_line
from dshmem.search.results import Hit, Results
from dshmem.search.retrieval import Retrieval
from dshmem.search.terms import checked_query
from dshmem.store import marks
from dshmem.store.store import Store

MAX_ENTRIES = 1000
READ_CHARS = 8000


def _limit(arguments: Json, name: str, default: int, most: int) -> int:
    return min(arguments.get(name) or default, most)


def _holding_every_word(entries: list[Entry], text: str) -> list[Entry]:
    words = fold(text).split()
    holders = [
        entry
        for entry in entries
        if all(map(fold(" ".join((entry.text, *entry.tags))).__contains__, words))
    ]
    return sorted(holders, key=lambda entry: (-entry.recall_count, -entry.updated))


class Reads:
    def __init__(self, store: Store, retrieval: Retrieval) -> None:
        self._store, self._retrieval, self._say = store, retrieval, store.say

    def query(
        self, wanted: Json, actor: Actor, place: Place | None, *, literal: bool = True
    ) -> EntryMatches:
        """Each entry that is returned counts a recall.

        Literal matches hold every word, and go by recall count, then recency, as the protocol has
        it. Otherwise search finds and orders them.
        """
        contents, text = self._store.contents, checked_query(wanted.get("text") or "")
        entries = self._store.recalls.filled_in(
            [
                entry
                for entry in contents.entries(place)
                if wanted.get("track") in (None, entry.layer.track)
                and wanted.get("scope") in (None, entry.layer.scope)
                and entry.place.preset in ("", wanted.get("preset", entry.place.preset))
            ]
        )
        if literal or not text.strip() or not entries:
            entries = _holding_every_word(entries, text)
        else:
            found = self._retrieval.search(
                text, MAX_ENTRIES, here=place, only_here=True, kinds=[HitKind.ENTRY]
            )
            by_path = {entry.path: entry for entry in entries}
            entries = [by_path[hit.key] for hit in found.hits if hit.key in by_path]
        shown = entries[
            : _limit(wanted, "limit", contents.settings().max_entries_per_query, MAX_ENTRIES)
        ]
        if self._store.writable:
            with self._store.ledger.transaction():
                self._store.recalls.count(entry.id for entry in shown)
                self._log_recall(actor, text)
        return EntryMatches(self._store.recalls.filled_in(shown), len(entries))

    def _log_recall(self, actor: Actor, text: str, item: str = "") -> None:
        if actor.session and self._store.writable:
            row = AuditRow.by(actor, Action.RECALLED, AuditKind.READ, Verdict.OK)
            self._store.audit.add(replace(row, text=masked(text), item=item))

    def _counted(self, name: str, lines: list[str], total: int) -> str:
        heading = self._say(
            f"model.{name}" if total else f"model.no_{name}", shown=len(lines), total=total
        )
        return "\n".join([heading, *lines])

    def _is_foreign(self, place: Place, actor: Actor) -> bool:
        return not self._store.contents.note_filter(actor.place)(place)

    def _hit_line(self, hit: Hit, actor: Actor) -> str:
        return hit_line(hit, self._say, foreign=self._is_foreign(hit.place, actor))

    def _entry_text(self, entry: Item) -> str:
        neighbours = [e for e in self._store.contents.entries() if e.place == entry.place]
        return texts_for_model(neighbours).get(entry.id, entry.text)

    def _entries_text(self, matches: EntryMatches, actor: Actor) -> str:
        texts = texts_for_model(self._store.contents.entries(actor.place))
        lines = [
            f"- [{entry.layer}] {indented(texts.get(entry.id, entry.text))}"
            for entry in matches.entries
        ]
        return self._counted("entries", lines, matches.total)

    def memory(self, arguments: Json, actor: Actor) -> Result:
        matches = self.query(arguments, actor, actor.place, literal=False)
        return Result(Status.OK, self._entries_text(matches, actor), matches.to_json())

    def memory_recall(self, arguments: Json, actor: Actor, history: History | None) -> Result:
        query, settings = checked_text(arguments["query"], "query"), self._store.contents.settings()
        wanted = {"text": query, "limit": arguments.get("memoryLimit") or 10}
        matches = self.query(wanted, actor, actor.place, literal=False)
        limit = _limit(arguments, "historyLimit", settings.history_limit, 100)
        sessions = history(query, limit) if history else []
        lines = []
        for session in sessions:
            found = [
                snippet(masked(text), [fold(query)], settings.history_snippet_chars)
                for text in session.texts
            ]
            found = list(dict.fromkeys(found))[: settings.history_snippets]
            lines.append("\n  ".join([f"- {session.id} ({times.local(session.created)})", *found]))
        past = (
            self._counted("sessions", lines, len(lines))
            if history
            else self._say("model.no_history")
        )
        return Result(
            Status.OK, f"{self._entries_text(matches, actor)}\n\n{past}", matches.to_json()
        )

    def _search(self, query: str, limit: int, arguments: Json, actor: Actor) -> Results:
        tag, only_here = arguments.get("tag", ""), not arguments.get("allProjects")
        return self._retrieval.search(query, limit, tag, actor.place, only_here=only_here)

    def _listing(self, name: str, lines: list[str], results: Results, data: Json) -> Result:
        text = self._counted(name, lines, results.total)
        if results.elsewhere:
            text += "\n" + self._say("model.elsewhere", count=results.elsewhere)
        return Result(Status.OK, text, data | {"elsewhere": results.elsewhere})

    def memory_search(self, arguments: Json, actor: Actor) -> Result:
        query = checked_text(arguments["query"], "query")
        results = self._search(query, _limit(arguments, "limit", 8, 30), arguments, actor)
        self._log_recall(actor, query)
        lines, data = [], results.to_json()
        for hit, row in zip(results.hits, data["hits"], strict=True):
            if hit.kind is HitKind.ENTRY:
                row["snippet"] = self._entry_text(hit.item)
            lines.append(f"{self._hit_line(hit, actor)}\n  {indented(row['snippet'])}")
        return self._listing("hits", lines, results, data)

    def memory_list(self, arguments: Json, actor: Actor) -> Result:
        results = self._search("", _limit(arguments, "limit", 15, 100), arguments, actor)
        lines = [self._hit_line(hit, actor) for hit in results.hits]
        notes = [hit.info.to_json() for hit in results.hits if hit.info]
        return self._listing("notes", lines, results, {"total": results.total, "notes": notes})

    def memory_read(self, arguments: Json, actor: Actor) -> Result:
        reference, contents = checked_text(arguments["id"], "id"), self._store.contents
        start, page = arguments.get("offset", 0), contents.page()
        if reference == PAGE_INTRO:
            return self._excerpt(PAGE, page.sections[0].text, start, {"id": reference, "title": ""})
        here = None if arguments.get("allProjects") else actor.place
        if section := self._section_named(reference, here):
            return self._read_section(section, start, actor)
        entries = [entry for entry in contents.entries(here) if entry.id.startswith(reference)]
        if len(entries) == 1 and not self._store.copies.notes.starting(reference, 1):
            entry = entries[0]
            heading, text = f"[{entry.id}] [{entry.layer}]", self._entry_text(of_entry(entry))
            result = self._excerpt(heading, text, start, {"id": entry.id, "title": ""})
            self._log_recall(actor, "", entry.id)
            return result
        note = contents.note(reference, here)
        foreign = self._is_foreign(note.info.place, actor)
        heading = note_line(note.info, self._say, foreign=foreign, dated=True).removeprefix("- ")
        result = self._excerpt(heading, note.text, start, note.info.to_json())
        self._log_recall(actor, "", note.info.id)
        if self._store.writable and not start:
            self._store.recalls.count([note.info.id])
        return result

    def _section_named(self, reference: str, here: Place | None) -> Section | None:
        """A note's exact id goes before a title that differs in case or by a `##`."""
        contents = self._store.contents
        if section := contents.page().keyed().get(reference):
            return section
        note = self._store.copies.notes.at(note_path(reference))
        if note and (here is None or contents.note_filter(here)(note.place)):
            return None
        title = reference.strip("# ")
        return contents.page().find(title) if title else None

    def _read_section(self, section: Section, start: int, actor: Actor) -> Result:
        text, title = section.text, section.title
        result = self._excerpt(f"## {title}", text, start, {"id": title, "title": title})
        if self._store.writable and has_read(self._store, actor, text, start):
            mark = marks.of_reading(actor.session, text, min(start + READ_CHARS, len(text)))
            row = AuditRow.by(actor, Action.RECALLED, AuditKind.READ, Verdict.OK)
            self._store.audit.add(replace(row, item=title), marks=[mark])
        return result

    def _excerpt(self, heading: str, text: str, start: int, data: Json) -> Result:
        if start >= len(text) > 0:
            raise invalid("error.offset", size=len(text))
        end = start + READ_CHARS
        parts = [heading, text[start:end]]
        if end < len(text):
            parts.append(self._say("model.more", offset=end, size=len(text)))
        return Result(Status.OK, "\n\n".join(parts), data | {"content": text[start:end]})

    def persona(self) -> Result:
        persona, language = self._store.contents.persona(), self._store.contents.settings().language
        return Result(Status.OK, describe_persona(persona, language), persona._asdict())
