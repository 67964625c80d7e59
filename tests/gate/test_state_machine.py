"""Writes, decisions, outside edits and undo in any order, against a model of a few lines."""

import tempfile
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from dshmem import DshmemError, Memory
from tests.support.helpers import Agent, configure

LIMIT = 30
picks = st.integers(0, 99)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.memory = Memory(self.folder.name)
        configure(self.memory, f"budgets: {{user: {{workspace: {LIMIT}}}}}")
        self.names = (f"<{number:03}>" for number in count())
        self.entries = {}  # slot: text
        self.queue = {}  # request: (slot, the text that was shown, the new text)
        self.rejected = set()  # (slot, the new text)
        self.log = []  # (seq, slot, before, after)

    def teardown(self):
        self.memory.close()
        self.folder.cleanup()

    def fits(self, slot, text):
        return text is None or slot in self.entries or 5 * (len(self.entries) + 1) <= LIMIT

    def change(self, slot, text, seq):
        self.log.append((seq, slot, self.entries.get(slot), text))
        self.entries = {key: value for key, value in (self.entries | {slot: text}).items() if value}

    def attempt(self, action, expected):
        try:
            result = action()
        except DshmemError as error:
            assert error.code == expected
            return None
        assert expected is None
        return result

    @rule(verb=st.sampled_from(["add", "replace", "remove"]), pick=picks)
    def ask(self, verb, pick):
        text = next(self.names)
        if verb != "add" and not self.entries:
            return
        slot = text if verb == "add" else list(self.entries)[pick % len(self.entries)]
        text = None if verb == "remove" else text
        arguments = {"action": verb, "text": text, "match": self.entries.get(slot)}
        full = None if self.fits(slot, text) else "BUDGET_EXCEEDED"
        agent = Agent(self.memory, next(self.names))
        is_pending = any((s, new) == (slot, text) for s, _, new in self.queue.values())
        if (slot, text) in self.rejected and not is_pending:
            self.attempt(lambda: agent.call("memory", **arguments), "WRITE_DENIED")
        if result := self.attempt(lambda: agent.call("memory", **arguments), full):
            self.queue.setdefault(result.request.id, (slot, self.entries.get(slot), text))

    @precondition(lambda self: self.queue)
    @rule(pick=picks, approve=st.booleans())
    def decide(self, pick, approve):
        name = list(self.queue)[pick % len(self.queue)]
        slot, shown, text = self.queue[name]
        current, expected = self.entries.get(slot), None
        if not approve:
            self.memory.as_person().reject(name)
            self.rejected.add((slot, text))
            del self.queue[name]
            return
        if shown != current:
            expected = "STALE_REQUEST" if current else "ENTRY_NOT_FOUND"
            self.queue[name] = (slot, current or shown, text)
        elif not self.fits(slot, text):
            expected = "BUDGET_EXCEEDED"
        if outcome := self.attempt(lambda: self.memory.as_person().approve(name), expected):
            del self.queue[name]
            if text != current:
                self.change(slot, text, outcome.row.seq)

    @precondition(lambda self: self.entries)
    @rule(pick=picks, delete=st.booleans())
    def edit_outside(self, pick, delete):
        slot = list(self.entries)[pick % len(self.entries)]
        old, text = self.entries[slot], None if delete else next(self.names)
        (file,) = (f for f in (self.memory.root / "entries").iterdir() if old in f.read_text())
        file.unlink() if delete else file.write_text(file.read_text().replace(old, text))
        row = self.memory.audit(limit=1)[0]
        assert row.action == "external"
        self.change(slot, text, row.seq)

    @precondition(lambda self: self.log)
    @rule(pick=picks)
    def undo(self, pick):
        seq, slot, before, after = self.log[pick % len(self.log)]
        if (current := self.entries.get(slot)) == before:
            return
        expected = (
            "CONFLICT"
            if current != after
            else None
            if self.fits(slot, before)
            else "BUDGET_EXCEEDED"
        )
        if self.attempt(lambda: self.memory.as_person().undo(seq), expected):
            self.change(slot, before, None)
            self.log = [row for row in self.log if row[0] not in (seq, None)]

    @rule()
    def reopen(self):
        self.memory.close()
        self.memory = Memory(self.folder.name)

    @invariant()
    def agrees(self):
        assert sorted(entry.text for entry in self.memory.entries()) == sorted(
            self.entries.values()
        )
        assert {request.id for request in self.memory.pending()} == set(self.queue)


TestMachine = Machine.TestCase
TestMachine.settings = settings(max_examples=80, stateful_step_count=50)
