"""Memory: the one door that every front end uses."""

import atexit
import os
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial, wraps
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Self, TypeVar

from dshmem.domain.page import Page
from dshmem.errors import DshmemError, Json
from dshmem.gate.budgets import Usage, layer_usage, page_usage
from dshmem.gate.decisions import Decisions, Review
from dshmem.gate.forget import forget
from dshmem.gate.gate import Gate
from dshmem.gate.intent import Actor, Intent
from dshmem.gate.limits import checked_string
from dshmem.gate.policy import COMMAND, PLUGIN, SHELL, TOOL
from dshmem.gate.requests import Outcome, Request
from dshmem.gate.similar import Similar, most_like
from dshmem.gate.undo import Undo
from dshmem.gate.waiting import wait_for_decision
from dshmem.prompting.block import Block, build_block, newest_notes
from dshmem.prompting.reads import History, Matches, Reads
from dshmem.prompting.schemas import only_reads
from dshmem.prompting.sessions import Context, Frozen, Sessions
from dshmem.prompting.tools import Result, Tools
from dshmem.prompting.writes import seed_intent
from dshmem.search.archive import Archive, Results
from dshmem.store import items
from dshmem.store.files.journal import Progress
from dshmem.store.files.lock import Presence
from dshmem.store.formats.entries import Entry
from dshmem.store.formats.notes import Note, NoteInfo
from dshmem.store.formats.persona import Persona
from dshmem.store.formats.settings import Settings
from dshmem.store.items import Effect, Item
from dshmem.store.ledger.audit import Filter, Row
from dshmem.store.ledger.copies import Problem
from dshmem.store.lookup import deleted_notes, find_item, history_of
from dshmem.store.store import Store
from dshmem.system.projects import Place, StrPath, locate
from dshmem.system.shell import AGENT_SHELL_VARIABLES as AGENT_SHELL_VARIABLES
from dshmem.system.shell import agent_shell_marker
from dshmem.words import Say, say

if TYPE_CHECKING:
    from dshmem.exchange.incoming import Incoming
    from dshmem.exchange.plan import ImportPlan
    from dshmem.store.files.watching import Watcher

_LIKENESS_QUERY = 40  # characters of a request, to find notes like it

P = ParamSpec("P")
T = TypeVar("T")


def in_agent_shell() -> bool:
    return agent_shell_marker() is not None


def find_home(home: StrPath | None = None) -> Path:
    return Path(os.path.abspath(os.path.expanduser(home or os.environ.get("DSH_HOME") or "~/.dsh")))


def _fresh(method: Callable[Concatenate["Memory", P], T]) -> Callable[Concatenate["Memory", P], T]:
    """Catch up with the files first, and turn faults of the disk into DshmemError."""

    @wraps(method)
    def run(self: "Memory", /, *args: P.args, **kwargs: P.kwargs) -> T:
        def work() -> T:
            self._store.refresh()
            return method(self, *args, **kwargs)

        return self._store.guarded(work)

    return run


class Memory:
    """The store under `home` ($DSH_HOME). One object may be shared by threads.

    `via` names the front end in the audit rows of a person's actions. With `agent_shell`, every
    action that only a person may take is refused.
    """

    def __init__(
        self, home: StrPath | None = None, *, via: str = "library", agent_shell: bool = False
    ) -> None:
        self.home = find_home(home)
        self.root = self.home / "memory"
        self.agent_shell = agent_shell
        self._via = via
        self._store = store = Store(self.root)
        self._gate = Gate(store)
        self._decisions, self._undo = Decisions(self._gate), Undo(self._gate)
        self._archive, self._sessions = Archive(store), Sessions(store)
        self._reads = Reads(store, self._archive)
        self._tools = Tools(self._gate, self._reads)
        self._watcher: Watcher | None = None
        self._closed = False
        self.presence, self.scratch = Presence(store.presence), store.scratch
        store.guarded(store.open)
        atexit.register(self.close)

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        atexit.unregister(self.close)
        if self._watcher:
            self._watcher.stop()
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
    ) -> None:
        """Follow the files until closed. The callbacks run on the watcher's thread."""
        from dshmem.store.files.watching import Watcher

        self._watcher = Watcher(self._store, changed, progress, failed)
        self._watcher.start()

    def say(self, key: str, /, **values: object) -> str:
        return self._store.say(key, **values)

    def speaker(self) -> Say:
        """`say` in the language of this moment, for many lines at once."""
        return partial(say, self._store.contents.settings().language)

    def explain(self, error: DshmemError) -> str:
        """An error's code and cause, in the store's language."""
        return f"{error.code}: {self.say(error.key, **error.details)}"

    def require_person(self, via: str = "") -> str:
        if self.agent_shell:
            variable = agent_shell_marker()
            key = "host.agent_shell" if variable else "error.agent_shell"
            raise DshmemError("WRITE_DENIED", key, outcome="agent-shell", variable=variable)
        return via or self._via

    @property
    def writable(self) -> bool:
        return self._store.writable

    def verify_ledger(self) -> None:
        """Read the whole ledger, and set it aside if it is damaged anywhere."""
        if self.writable:
            self._store.guarded(self._store.replace_damaged_ledger)

    # Reading

    @_fresh
    def revision(self) -> object:
        """A value that is different after any file of the store has changed."""
        return self._store.copies.revision()

    @_fresh
    def settings(self) -> Settings:
        return self._store.contents.settings()

    @_fresh
    def page(self) -> Page:
        return self._store.contents.page()

    @_fresh
    def persona(self) -> Persona:
        return self._store.contents.persona()

    @_fresh
    def entries(self, place: Place | None = None) -> list[Entry]:
        """Oldest first: those that a session at `place` sees, or all of them."""
        return self._store.contents.with_recalls(self._store.contents.entries(place))

    @_fresh
    def budgets(self, place: Place | None) -> list[Usage]:
        """The core page's, then each layer's."""
        return [page_usage(self._store.contents), *layer_usage(self._store.contents, place)]

    @_fresh
    def search(self, query: str, limit: int = 8, tag: str = "", *, wait: bool = True) -> Results:
        """Without `wait`, a watcher's first load is not waited for."""
        if wait:
            self._store.refresh_notes()
        return self._archive.search(query, max(limit, 0), tag)

    @_fresh
    def notes(self) -> list[NoteInfo]:
        self._store.refresh_notes()
        return self._store.copies.newest_notes()

    @_fresh
    def read(self, reference: str) -> Note:
        self._store.refresh_notes()
        return self._store.contents.note(checked_string(reference, "id"))

    @_fresh
    def item(self, reference: str, *, deleted: bool = False) -> Item:
        """A section by title, or an entry or note by id or unique prefix."""
        self._store.refresh_notes()
        return find_item(self._store, checked_string(reference, "id"), deleted=deleted)

    @_fresh
    def problems(self, *, wait: bool = True) -> list[Problem]:
        if wait:
            self._store.refresh_notes()
        return self._store.problems() + self._gate.requests.read_all()[1]

    @_fresh
    def prompt(self, place: Place) -> Block:
        return build_block(self._store, place, newest_notes(self._store))

    @_fresh
    def sessions(self, limit: int = 20) -> list[Frozen]:
        return self._sessions.recent(limit)

    @_fresh
    def audit(
        self, wanted: Filter = Filter(), limit: int | None = None, *, wait: bool = True
    ) -> list[Row]:
        if wait:
            self._store.refresh_notes()
        return list(islice(self._store.audit.newest(wanted), limit))

    @_fresh
    def audit_row(self, seq: int) -> Row:
        return self._store.audit.get(seq)

    @_fresh
    def effects(self, seq: int, limit: int = -1, path: str | None = None) -> list[Effect]:
        return list(items.effects_of(self._store.audit.changes(seq, limit, path)))

    @_fresh
    def history(self, item: Item, limit: int = 200) -> list[Row]:
        return history_of(self._store, item, limit)

    @_fresh
    def deleted_notes(self, limit: int = 200) -> list[tuple[int, Item]]:
        """Each with the audit row that deleted it, newest first."""
        return deleted_notes(self._store, limit)

    # What an agent does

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
        actor = Actor(TOOL, locate(workspace, preset), session)
        return self.settle(self.start_call(tool, arguments, actor), actor)

    def seed(
        self,
        entries: Sequence[Json],
        *,
        workspace: StrPath | None = None,
        session: str = "",
        preset: str = "",
    ) -> Result:
        """Add a batch of entries under one approval, all or nothing."""
        actor = Actor(PLUGIN, locate(workspace, preset), session)
        return self.settle(self.submit(seed_intent(entries, actor.place), actor), actor)

    @_fresh
    def start_call(
        self, tool: str, arguments: object, actor: Actor, history: History | None = None
    ) -> Result:
        if not (isinstance(arguments, dict) and only_reads(tool, arguments)):
            self.require_person()
        return self._tools.call(tool, arguments, actor, history)

    @_fresh
    def submit(self, intent: Intent, actor: Actor) -> Result:
        self.require_person()
        return self._tools.result(self._gate.submit(intent, actor), actor)

    def settle(self, result: Result, actor: Actor) -> Result:
        return self.decision(result.request.id, actor) if result.request else result

    def decision(
        self,
        request_id: str,
        actor: Actor,
        prompt_open: Callable[[], bool] = lambda: False,
        cancelled: Callable[[], bool] = lambda: False,
    ) -> Result:
        """Wait for the decision on a request, for as long as somebody is there to give it."""

        def wait() -> Result:
            outcome = wait_for_decision(self._gate, request_id, prompt_open, cancelled)
            return self._tools.result(outcome, actor)

        return self._store.guarded(wait)

    @_fresh
    def query(self, wanted: Json, actor: Actor, place: Place | None) -> Matches:
        return self._reads.query(wanted, actor, place)

    @_fresh
    def step(self, actor: Actor, *, fork: bool = False) -> Context:
        """A session's frozen block, and what has changed since it was frozen."""
        return self._sessions.step(actor, fork=fork)

    @_fresh
    def compacted(self, summary: str, actor: Actor) -> Outcome:
        self._sessions.thaw(actor.session)
        return self._gate.propose(summary, actor)

    # What a person does

    @_fresh
    def pending(self) -> list[Request]:
        return self._gate.requests.read_all()[0]

    @_fresh
    def review(self, *references: str) -> list[Review]:
        """The named requests, or all that are pending, each as it would apply now."""
        requests = map(self._decisions.find, references) if references else self.pending()
        return list(map(self._decisions.review, requests))

    @_fresh
    def similar(self, requests: Sequence[Request]) -> list[list[Similar]]:
        """For each request, the entries, lines of the page and other requests most like it."""
        pending = self.pending()
        return [most_like(self._store.contents, one, pending) for one in requests]

    @_fresh
    def card(self, request: Request) -> tuple[Review, list[Similar]]:
        """A request as it would apply now, and what is most like it, notes included."""
        hits = self._archive.search(request.summary[:_LIKENESS_QUERY], 5).hits
        notes = [items.of_note(Note(hit.info, hit.text)) for hit in hits]
        like = most_like(self._store.contents, request, self.pending(), notes)
        return self._decisions.review(self._decisions.find(request.id)), like

    @_fresh
    def approve(
        self, reference: str, seal: str | None = None, instead: Intent | None = None, via: str = ""
    ) -> Outcome:
        return self._decisions.approve(reference, self.require_person(via), seal, instead)

    @_fresh
    def reject(self, reference: str, reason: str = "", via: str = "") -> Outcome:
        return self._decisions.reject(reference, self.require_person(via), reason)

    @_fresh
    def decide_all(
        self, requests: Sequence[Request], *, approve: bool
    ) -> list[tuple[Request, DshmemError]]:
        return self._decisions.decide_all(requests, self.require_person(), approve=approve)

    @_fresh
    def allow_kind(self, request: Request, seal: str) -> Outcome:
        return self._decisions.allow_kind(request, self.require_person(), seal)

    @_fresh
    def unreviewed(self, limit: int = 500) -> list[Row]:
        return self._store.audit.unreviewed(limit)

    @_fresh
    def keep(self, rows: Sequence[Row]) -> Outcome:
        return self._decisions.keep(rows, self.require_person())

    @_fresh
    def apply(self, intent: Intent, place: Place = Place()) -> Outcome:
        """A person's own edit."""
        return self._gate.by_person(intent, Actor(self.require_person(), place))

    @_fresh
    def undo(self, *seqs: int, path: str | None = None) -> Outcome:
        """Take back audit rows or, given none, the person's last action."""
        via = self.require_person()
        return self._undo.rows(seqs, via, path) if seqs else self._undo.last(via)

    @_fresh
    def undo_session(self, session: str) -> Outcome:
        return self._undo.session(session, self.require_person())

    @_fresh
    def forget(self, item: Item) -> Outcome:
        return forget(self._gate, item, self.require_person())

    # Import and export

    @_fresh
    def plan_import(self, name: str, incoming: "Incoming") -> "ImportPlan":
        from dshmem.exchange.importing import Importer

        self._store.refresh_notes()
        return Importer(self._gate).plan(name, incoming)

    def read_import(self, path: StrPath, place: Place, name: str | None = None) -> "ImportPlan":
        """Plan the import of a file or folder. Nothing changes."""
        from dshmem.exchange.formats import read_path

        file = Path(os.path.abspath(os.path.expanduser(path)))
        return self.plan_import(*self._store.guarded(lambda: read_path(file, name, place)))

    @_fresh
    def apply_import(
        self,
        plan: "ImportPlan",
        actor: Actor | None = None,
        skipped: Collection[int] = (),
        progress: Progress | None = None,
    ) -> "tuple[ImportPlan, Outcome]":
        """With an actor, or from an agent's shell, the import is one write through the gate."""
        from dshmem.exchange.importing import Importer

        importer = Importer(self._gate)
        if self.agent_shell:
            actor = Actor(SHELL, locate(), os.environ.get("DSH_SESSION_ID", ""))
        if actor and actor.source == COMMAND:
            return importer.by_command(plan, actor)
        if actor:
            return importer.request(plan.format, plan.incoming, actor)
        return importer.apply(plan, Actor(self._via), skipped, progress)

    @_fresh
    def export(self, name: str, place: Place) -> dict[str, str]:
        from dshmem.exchange.exporting import export

        return export(self._store, name, place)
