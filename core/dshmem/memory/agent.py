"""All that code which serves a model can do. Nothing here approves, or changes a policy."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from dshmem.domain.actor import Actor
from dshmem.domain.audit import AuditKind, AuditRow, Verdict
from dshmem.domain.findings import TidyTask
from dshmem.domain.intent import Action, Intent
from dshmem.domain.outcome import EntryMatches, Outcome, Result
from dshmem.domain.place import Place
from dshmem.domain.recall import Reminder
from dshmem.domain.room import Room
from dshmem.domain.sessions import Block, History, SessionContext
from dshmem.domain.tool_schemas import only_reads
from dshmem.errors import Json
from dshmem.gate.gate import Compose
from dshmem.gate.imports import submit_import
from dshmem.gate.proposals import propose
from dshmem.gate.waiting import wait_for_decision
from dshmem.memory.parts import Access, Parts, fresh
from dshmem.prompting.appending import untold
from dshmem.prompting.block import build_block, newest_notes
from dshmem.prompting.entry_writes import EntryWrites, seed_intent
from dshmem.prompting.fitting import fitted, policy_first

if TYPE_CHECKING:
    from dshmem.exchange.plan import Imported, ImportPlan


class Agent(Access):
    def __init__(self, parts: Parts, actor: Actor) -> None:
        super().__init__(parts)
        self.actor = actor

    def at(self, place: Place, client: str = "", session: str = "") -> "Agent":
        """The same agent, once its client has said where it works and what it is called."""
        session = session or self.actor.session
        return Agent(self._parts, replace(self.actor, place=place, client=client, session=session))

    @fresh
    def introduce(self, name: str, title: str = "") -> None:
        """Say which agent this session belongs to, and what its host calls it."""
        if self._store.writable:
            self._store.conversations.name(self.actor.session, name, title)

    @property
    def _writer(self) -> Actor:
        """The actor, with the message that the person had just sent."""
        return replace(self.actor, message=self._store.conversations.keep_last(self.actor))

    @fresh
    def prompt(self) -> Block:
        return build_block(
            self._store, self.actor.place, newest_notes(self._store, self.actor.place)
        )

    @fresh
    def step(self, *, fork: bool = False) -> SessionContext:
        """The session's frozen block, and what has changed since it was frozen."""
        return self._parts.sessions.step(self.actor, fork=fork)

    def summary(self, room: Room) -> str:
        """The saving policy, and as much of the block as fits after it."""
        return fitted(policy_first(self.prompt()), room, self.speaker())

    @fresh
    def untold(self, room: Room, *, anew: bool = False) -> str:
        """`step`, for a host that can only add to the conversation."""
        return untold(self._store, self._parts.sessions, self.actor, room, anew=anew)

    @fresh
    def was_frozen_before(self, moment: int) -> bool:
        frozen = self._store.sessions.get(self.actor.session)
        return bool(frozen and frozen.block and frozen.ts < moment)

    def keep_to_words(self) -> None:
        """From now on, this process does not load the model."""
        self._parts.retrieval.meaning.close()

    @fresh
    def hear(self, message: str, *, fork: bool = False, seconds: float) -> Reminder:
        """For each message that the person types: what to add to the turn, within `seconds`."""
        return self._parts.recall.for_session(message, self.actor, fork=fork, seconds=seconds)

    @fresh
    def compacted(self, summary: str) -> Outcome:
        self._store.sessions.thaw(self.actor.session)
        self._store.audit.add(AuditRow.by(self.actor, Action.COMPACTED, AuditKind.READ, Verdict.OK))
        return propose(self._parts.gate, summary, self.actor)

    @fresh
    def call(self, tool: str, arguments: object, history: History | None = None) -> Result:
        """Run a tool. A write that is queued returns at once; `settle` waits for it."""
        reading = isinstance(arguments, dict) and only_reads(tool, arguments)
        actor = self.actor if reading else self._writer
        return self._parts.tools.call(tool, arguments, actor, history)

    @fresh
    def query(self, wanted: Json, *, all_projects: bool = False) -> EntryMatches:
        """dsh-memory-protocol's query, by literal words."""
        place = None if all_projects else self.actor.place
        return self._parts.reads.query(wanted, self.actor, place)

    @fresh
    def tidy_task(self) -> TidyTask:
        from dshmem.prompting.tidy_task import tidy_task

        self._store.refresh_notes()
        here = self.actor.place
        return tidy_task(self._store, self._parts.survey.report(here), here)

    def write_entry(self, action: Action, given: Json) -> Result:
        """dsh-memory-protocol's add, replace, remove or consolidate."""
        return self._submit(partial(EntryWrites(self._store, self.actor, given).compose, action))

    def seed(self, entries: object) -> Result:
        """A batch of entries under one approval, all or nothing."""
        return self._submit(partial(seed_intent, entries, self.actor.place))

    def submit(self, intent: Intent) -> Result:
        return self._submit(lambda: intent)

    @fresh
    def _submit(self, compose: Compose) -> Result:
        return self._parts.tools.result(self._parts.gate.submit(compose, self._writer), self.actor)

    @fresh
    def submit_import(self, plan: "ImportPlan") -> "Imported":
        from dshmem.exchange.importing import Replanning
        from dshmem.exchange.plan import Imported

        again = Replanning(self._store, plan)
        # An entry's source names its file too, so `source:FORMAT` in the policy needs the label.
        actor = replace(self.actor, label=self.actor.label or plan.format)
        outcome = submit_import(self._parts.gate, again.delivery, actor)
        return Imported(again.plan, outcome)

    def settle(self, result: Result, cancelled: Callable[[], bool] = lambda: False) -> Result:
        return self.decision(result.request.id, cancelled=cancelled) if result.request else result

    def decision(
        self,
        request_id: str,
        prompt_open: Callable[[], bool] = lambda: False,
        cancelled: Callable[[], bool] = lambda: False,
    ) -> Result:
        """Wait for the decision on a request, for as long as somebody is there to give it."""

        def wait() -> Result:
            outcome = wait_for_decision(self._store, request_id, prompt_open, cancelled)
            return self._parts.tools.result(outcome, self.actor)

        return self._store.guarded(wait)
