"""Memory: the one door that every front end uses."""

from __future__ import annotations

import atexit
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from dshmem.domain.actor import Actor, Source
from dshmem.domain.audit import AuditFilter, AuditRow
from dshmem.domain.kinds import HitKind, Kind
from dshmem.domain.limits import checked_string
from dshmem.errors import DshmemError, Json
from dshmem.gate.budgets import layer_usage, page_usage
from dshmem.memory.parts import Access, Parts, fresh
from dshmem.memory.person import Person
from dshmem.store.files.lock import Presence
from dshmem.store.formats.parsing import effects_of
from dshmem.store.lookup import deleted_notes, find_item, history_of, other_projects
from dshmem.system.projects import locate
from dshmem.system.shell import refuse_in_agent_shell

if TYPE_CHECKING:
    from dshmem.domain.files import Problem
    from dshmem.domain.findings import Part, TidyReport
    from dshmem.domain.forgetting import ForgetPlan
    from dshmem.domain.items import DeletedItem, Effect, Item, OtherProject
    from dshmem.domain.outcome import Progress, Result
    from dshmem.domain.page import Page
    from dshmem.domain.place import Place, StrPath
    from dshmem.domain.recall import Reminder
    from dshmem.domain.records import Entry, Note, NoteInfo, Persona
    from dshmem.domain.request import Card, Request, Review
    from dshmem.domain.sessions import Block, FrozenSession, Occasion
    from dshmem.domain.stories import ItemStory, SessionStory, SessionSummary
    from dshmem.domain.syncing import SyncStatus
    from dshmem.domain.usage import Usage
    from dshmem.exchange.incoming import Incoming
    from dshmem.exchange.plan import ImportPlan
    from dshmem.memory.agent import Agent
    from dshmem.search.meaning.model import ModelState
    from dshmem.search.results import Results
    from dshmem.store.files.watching import Watcher


def find_home(home: StrPath | None = None) -> Path:
    return Path(os.path.abspath(os.path.expanduser(home or os.environ.get("DSH_HOME") or "~/.dsh")))


class Memory(Access):
    """The store under `home` ($DSH_HOME). One object may be shared by threads.

    It reads, and runs the documented calls. `as_agent` and `as_person` give the rest.
    """

    def __init__(self, home: StrPath | None = None) -> None:
        self.home = find_home(home)
        super().__init__(Parts(self.home))
        store = self._store
        self.root, self.queue_folder = store.root, store.queue.folder
        self.presence, self.scratch = Presence(store.presence), store.scratch
        self._watcher: Watcher | None = None
        self._closed = False
        store.guarded(store.open)
        atexit.register(self.close)

    def as_agent(self, actor: Actor) -> Agent:
        from dshmem.memory.agent import Agent

        return Agent(self._parts, actor)

    def as_person(self, via: Source = Source.LIBRARY) -> Person:
        """The command line and the TUI can be started by an agent too, and are then refused."""
        if via in (Source.CLI, Source.TUI):
            refuse_in_agent_shell()
        return Person(self._parts, via)

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        atexit.unregister(self.close)
        if self._watcher:
            self._watcher.stop()
        self._parts.close()
        self.presence.leave()
        with suppress(DshmemError):  # the index is derived, and the next process tries again
            self._store.guarded(self._store.write_index)
        self._store.ledger.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def watch(
        self,
        changed: Callable[[], None] = lambda: None,
        progress: Progress | None = None,
        failed: Callable[[DshmemError], None] | None = None,
        *,
        improved: Callable[[], None] = lambda: None,
    ) -> None:
        """Follow the files, and embed what is new, until closed. Callbacks run on other threads.

        From now on no search waits for the model. `improved` says that one might now find more:
        the model has loaded, or new vectors have come.
        """
        from dshmem.store.files.watching import Watcher

        meaning = self._parts.retrieval.meaning

        def on_change() -> None:
            meaning.wake()
            changed()

        self._watcher = Watcher(self._store, on_change, progress, failed)
        self._watcher.start()
        meaning.improved = improved
        meaning.start()

    @property
    def writable(self) -> bool:
        return self._store.writable

    def verify_ledger(self) -> None:
        """Read the whole ledger, and set it aside if it is damaged anywhere."""
        if self.writable:
            self._store.guarded(self._store.connection.replace_damaged_ledger)

    # Reading

    @fresh
    def revision(self) -> object:
        """A value that is different after any file of the store has changed."""
        return self._store.copies.revision()

    @fresh
    def page(self) -> Page:
        return self._store.contents.page()

    @fresh
    def persona(self) -> Persona:
        return self._store.contents.persona()

    @fresh
    def entries(self, place: Place | None = None) -> list[Entry]:
        """Oldest first: those that a session at `place` sees, or all of them."""
        return self._store.recalls.filled_in(self._store.contents.entries(place))

    @fresh
    def budgets(self, place: Place | None) -> list[Usage]:
        """The core page's, then each layer's."""
        return [page_usage(self._store.contents), *layer_usage(self._store.contents, place)]

    @fresh
    def search(
        self,
        query: str,
        limit: int = 8,
        tag: str = "",
        *,
        here: Place | None = None,
        kinds: Sequence[HitKind] = (),
        meaning: bool = True,
        wait: bool = True,
    ) -> Results:
        """Sections, entries and notes of every project, with what a session `here` sees first.

        An empty query lists the notes. Without `wait`, a watcher's first load is not waited for.
        """
        retrieval = self._parts.retrieval
        if meaning and query.strip():
            retrieval.meaning.warm()  # the model loads while the files are checked
        if wait:
            self._store.refresh_notes()
        return retrieval.search(query, max(limit, 0), tag, here, kinds=kinds, meaning=meaning)

    @fresh
    def notes(self, here: Place | None = None) -> list[NoteInfo]:
        """Newest first, with those that a session `here` sees before the others."""
        self._store.refresh_notes()
        notes = self._store.copies.notes.newest()
        if here:
            sees = self._store.contents.note_filter(here)
            notes.sort(key=lambda note: not sees(note.place))
        return notes

    @fresh
    def note_filter(self, here: Place) -> Callable[[Place], bool]:
        """Tells by a note's place whether a session here sees it."""
        return self._store.contents.note_filter(here)

    @fresh
    def other_projects(self, here: Place) -> list[OtherProject]:
        """The memory that a session here does not see, those that may be this project first."""
        self._store.refresh_notes()
        return other_projects(self._store, here)

    @fresh
    def read(self, reference: str) -> Note:
        self._store.refresh_notes()
        return self._store.contents.note(checked_string(reference, "id"))

    @fresh
    def item(self, reference: str) -> Item:
        """A section by title, or an entry or note by id or unique prefix."""
        self._store.refresh_notes()
        return find_item(self._store, checked_string(reference, "id"))

    @fresh
    def problems(self, *, wait: bool = True) -> list[Problem]:
        """Without `wait`, those of notes and requests are as they were last seen."""
        if not wait:
            return self._store.problems(self._store.queue.last_reading)
        self._store.refresh_notes()
        return self._store.problems()

    @fresh
    def prompt(self, place: Place) -> Block:
        from dshmem.prompting.block import build_block, newest_notes

        return build_block(self._store, place, newest_notes(self._store, place))

    @fresh
    def recall(self, message: str, here: Place) -> Reminder:
        """What that message would bring back in a new session. Nothing changes."""
        return self._parts.recall.preview(checked_string(message, "text"), here)

    @fresh
    def dismissed_recalls(self) -> set[int]:
        """The audit rows of the recalls that were called not relevant."""
        from dshmem.gate.dismissal import dismissed_recalls

        return dismissed_recalls(self._store.audit)

    @fresh
    def prepare_recall(self) -> None:
        """Start loading what recall needs, or keep it loaded for a while longer."""
        if self._store.contents.settings().auto_recall:
            self._parts.retrieval.warm()

    @fresh
    def sessions(self, limit: int = 20) -> list[FrozenSession]:
        return self._store.sessions.recent(limit)

    @fresh
    def occasion(self, of: Actor | AuditRow) -> Occasion:
        return self._store.conversations.occasion(of.session, of.message)

    @fresh
    def why(self, item: Item) -> ItemStory:
        from dshmem.store.past.stories import item_story

        return item_story(self._store, item)

    @fresh
    def session_summaries(self, limit: int = -1) -> list[SessionSummary]:
        from dshmem.store.past.stories import recent_sessions

        return recent_sessions(self._store, limit)

    @fresh
    def session_story(self, reference: str) -> SessionStory:
        from dshmem.store.past.stories import find_session, session_story

        name = find_session(self._store, checked_string(reference, "id").strip())
        return session_story(self._store, name)

    @fresh
    def audit(
        self, wanted: AuditFilter = AuditFilter(), limit: int | None = None, *, wait: bool = True
    ) -> list[AuditRow]:
        if wait:
            self._store.refresh_notes()
        return list(self._store.audit.newest(wanted, limit))

    @fresh
    def audit_row(self, seq: int) -> AuditRow:
        return self._store.audit.get(seq)

    @fresh
    def effects(self, seq: int, limit: int = -1, path: str | None = None) -> list[Effect]:
        return list(effects_of(self._store.audit.changes(seq, limit, path)))

    @fresh
    def history(self, item: Item, limit: int = 200) -> list[AuditRow]:
        return history_of(self._store, item, limit)

    @fresh
    def deleted_notes(self, limit: int = 200) -> list[DeletedItem]:
        """Newest first."""
        return deleted_notes(self._store, limit)

    @fresh
    def plan_forget(self, reference: str) -> ForgetPlan:
        from dshmem.gate.forgetting import plan_forget

        return plan_forget(self._store, reference)

    @fresh
    def sync_status(self) -> SyncStatus | None:
        """None where sync is not set up."""
        from dshmem.sync.status import sync_status

        return sync_status(self._store)

    # The embedding model

    @fresh
    def model_state(self, *, verify: bool = False) -> ModelState:
        """With `verify` it reads every byte of the model."""
        model = self._parts.retrieval.meaning.model
        return model.verify() if verify else model.state

    @fresh
    def should_offer_model(self) -> bool:
        return self.writable and self._parts.retrieval.meaning.should_offer()

    @fresh
    def record_model_offer(self) -> None:
        self._parts.retrieval.meaning.record_offer()

    @fresh
    def fetch_model(self, progress: Progress = lambda done, total: None) -> None:
        """The only call that uses the network. Progress is in bytes, and may raise to stop it."""
        self._parts.retrieval.meaning.fetch(progress)

    @fresh
    def embed(self, progress: Progress = lambda done, total: None) -> int:
        """Make the vectors that are missing, and return how many items that was for."""
        self._store.refresh_notes()
        return self._parts.retrieval.meaning.embed(progress)

    # The documented calls

    def call(
        self,
        tool: str,
        arguments: object,
        *,
        workspace: StrPath | None = None,
        session: str = "",
        preset: str = "",
    ) -> Result:
        """Run a model's tool. A write that needs approval waits while a TUI is there to give it."""
        agent = self.as_agent(Actor(Source.TOOL, locate(workspace, preset), session))
        return agent.settle(agent.call(tool, arguments))

    def seed(
        self,
        entries: Sequence[Json],
        *,
        workspace: StrPath | None = None,
        session: str = "",
        preset: str = "",
    ) -> Result:
        """Add a batch of entries under one approval, all or nothing."""
        agent = self.as_agent(Actor(Source.PLUGIN, locate(workspace, preset), session))
        return agent.settle(agent.seed(entries))

    # The queue

    @fresh
    def pending(self) -> list[Request]:
        return self._store.queue.read_all().requests

    @fresh
    def review(self, *references: str) -> list[Review]:
        """The named requests, or all that are pending, each as it would apply now."""
        from dshmem.gate.decisions import find_request, review

        named = [find_request(self._store, reference) for reference in references]
        return [review(self._store, request) for request in named or self.pending()]

    @fresh
    def cards(self, requests: Sequence[Request]) -> list[Card]:
        """Each as it would apply now, with what is most like it. This waits for the model."""
        from dshmem.gate.decisions import cards

        if requests:
            self._parts.retrieval.meaning.warm()  # the model loads while the files are checked
            self._store.refresh_notes()
            self._parts.retrieval.meaning.prepare()
        return cards(self._parts.gate, requests, self.pending(), wait=True)

    @fresh
    def card(self, request: Request, pending: Sequence[Request] | None = None) -> Card:
        """The same, at once: words decide until the model has loaded. A caller that has just read
        what is `pending` can spare it reading that again."""
        from dshmem.gate.decisions import cards, find_request

        now = find_request(self._store, request.id)
        others = self.pending() if pending is None else pending
        return cards(self._parts.gate, [now], others, wait=False)[0]

    @fresh
    def unreviewed(self, limit: int = 500) -> list[AuditRow]:
        from dshmem.gate.unreviewed import unreviewed

        return unreviewed(self._store, limit)

    # Tidying

    @fresh
    def tidy(self, here: Place, *, patience: float = 0) -> TidyReport:
        """Every project's findings, this one's first. It waits for the model to load, and embeds
        new notes for up to `patience` seconds."""
        self._store.refresh_notes()
        return self._parts.survey.report(here, patience=patience)

    @fresh
    def whole_text(self, part: Part) -> str:
        from dshmem.tidy.remedies import whole_text

        return whole_text(self._store, part)

    @fresh
    def count_read(self, item: Item) -> None:
        """A person has asked for it by name, which keeps a note from being called unused."""
        if self.writable and item.kind is Kind.NOTES:
            self._store.recalls.count([item.id])

    # Import and export

    @fresh
    def plan_import(self, name: str, incoming: Incoming) -> ImportPlan:
        from dshmem.exchange.importing import plan_import

        return plan_import(self._store, name, incoming)

    def read_import(self, path: StrPath, place: Place, name: str | None = None) -> ImportPlan:
        """Plan the import of a file or folder. Nothing changes."""
        from dshmem.exchange.formats import read_path

        file = Path(os.path.abspath(os.path.expanduser(path)))
        return self.plan_import(*self._store.guarded(lambda: read_path(file, name, place)))

    @fresh
    def export(self, name: str, place: Place) -> dict[str, str]:
        from dshmem.exchange.exporting import export

        return export(self._store, name, place)
