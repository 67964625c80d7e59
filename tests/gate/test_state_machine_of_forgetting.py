"""Writes, renames, merges, moves, undo and forget in two projects, in any order.

Every text is a word of its own, so a search of the home's bytes tells what is left of it.
"""

import os
import re
import tempfile
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from dshmem.domain import intent, moves
from dshmem.domain.intent import Intent
from dshmem.domain.items import of_entry, of_page
from dshmem.domain.kinds import Scope
from dshmem.memory.door import Memory
from tests.support.helpers import Agent, configure

picks = st.integers(0, 99)
projects = st.sampled_from(["a", "b"])


@dataclass(eq=False)
class Thing:
    """What a person would call one item, whatever it has been called or made from."""

    project: str | None  # a section belongs to none
    text: str
    words: set
    deleted_by: int | None = None


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.home = Path(self.folder.name)
        self.open()
        configure(self.memory, "writePolicy: auto")
        self.numbers = count()
        self.things, self.forgotten = [], set()
        self.requests = {}  # by id: its word, and the thing that it would change

    def open(self):
        self.memory = Memory(self.home)
        self.person = self.memory.as_person()

    def teardown(self):
        self.memory.close()
        self.folder.cleanup()

    def word(self):
        return f"qq{next(self.numbers):04}zz"

    def agent(self, project):
        return Agent(self.memory, f"s{next(self.numbers)}", f"/projects/{project or 'a'}")

    def stored(self):
        notes = (self.memory.item(note.id) for note in self.memory.notes())
        sections = (item for item in of_page(self.memory.page())[1:] if item.text)
        return [*sections, *map(of_entry, self.memory.entries()), *notes]

    def item(self, thing):
        (item,) = (item for item in self.stored() if item.text == thing.text)
        return item

    def living(self, *kinds):
        things = [thing for thing in self.things if not thing.deleted_by]
        return [thing for thing in things if not kinds or self.item(thing).kind in kinds]

    @rule(kind=st.sampled_from(["entry", "note", "section"]), project=projects)
    def write(self, kind, project):
        agent, title, text = self.agent(project), self.word(), self.word()
        if kind == "entry":
            agent.add(text)
            self.things.append(Thing(project, text, {text}))
        else:
            agent.note(title, text) if kind == "note" else agent.core(title, text)
            self.things.append(Thing(project if kind == "note" else None, text, {title, text}))
        self.agent(project).step()

    @precondition(lambda self: self.living())
    @rule(pick=picks, by_hand=st.booleans())
    def edit(self, pick, by_hand):
        thing, text = chosen(self.living(), pick), self.word()
        item = self.item(thing)
        if by_hand:
            file = self.memory.root / item.path
            file.write_text(file.read_text().replace(f"\n{thing.text}\n", f"\n{text}\n"))
        else:
            self.person.apply(Intent.of(intent.edit(item, item.title, text, ())))
        thing.text = text
        thing.words.add(text)

    @precondition(lambda self: self.living("core", "notes"))
    @rule(pick=picks)
    def rename(self, pick):
        thing, name = chosen(self.living("core", "notes"), pick), self.word()
        item = self.item(thing)
        if item.kind == "notes":
            (self.memory.root / item.path).rename(self.memory.root / f"notes/{name}.md")
        else:
            self.person.apply(Intent.of(intent.edit(item, name, item.text, ())))
        thing.words.add(name)

    @rule(project=projects, undo=st.booleans())
    def merge(self, project, undo):
        parts = [thing for thing in self.living("entry") if thing.project == project][:2]
        if len(parts) < 2:
            return
        text, matches = self.word(), [part.text for part in parts]
        merged = self.agent(project).call(
            "memory", action="consolidate", matches=matches, text=text
        )
        if undo:
            self.person.undo(merged.data["seq"])
            return
        self.things = [thing for thing in self.things if thing not in parts]
        self.things.append(Thing(project, text, {text}.union(*(part.words for part in parts))))
        for request_id, (word, target) in self.requests.items():
            if target in parts:
                self.requests[request_id] = word, self.things[-1]

    @precondition(lambda self: self.living("core", "entry"))
    @rule(pick=picks, project=projects)
    def move_to_the_archive(self, pick, project):
        thing = chosen(self.living("core", "entry"), pick)
        place = self.agent(project).actor.place
        self.person.apply(moves.move([self.item(thing)], Scope.PROJECT, place))
        thing.project = project

    @precondition(lambda self: self.things)
    @rule(pick=picks)
    def delete_or_restore(self, pick):
        thing = chosen(self.things, pick)
        if thing.deleted_by:
            self.person.undo(thing.deleted_by)
            thing.deleted_by = None
        elif (item := self.item(thing)).kind != "core":
            thing.deleted_by = self.person.apply(Intent.of(*intent.remove([item]))).row.seq

    @rule(pick=picks, project=projects, reject=st.booleans())
    def ask(self, pick, project, reject):
        entries = [thing for thing in self.living("entry") if thing.project == project]
        target, word = chosen([None, *entries], pick), self.word()
        agent, held = self.agent(project), f"{word} \x1b"
        request = (agent.replace(target.text, held) if target else agent.add(held)).request
        if reject:
            self.person.reject(request.id)
        self.requests[request.id] = word, target

    @precondition(lambda self: self.things)
    @rule(pick=picks)
    def forget(self, pick):
        thing = chosen(self.things, pick)
        reference = (
            self.memory.audit_row(thing.deleted_by).item
            if thing.deleted_by
            else self.item(thing).id
        )
        self.person.forget(self.memory.plan_forget(reference))
        self.things.remove(thing)
        self.forgotten |= thing.words
        for request_id, (word, target) in list(self.requests.items()):
            if target is thing:
                self.forgotten.add(word)
                del self.requests[request_id]

    @rule()
    def reopen(self):
        self.memory.close()
        self.open()

    def words_under_the_home(self):
        files = [file for file in self.home.rglob("*") if file.is_file()]
        data = b" ".join(os.fsencode(file) + file.read_bytes() for file in files)
        return {word.decode() for word in re.findall(rb"qq\d{4}zz", data)}

    @invariant()
    def nothing_forgotten_is_left(self):
        assert not self.forgotten & self.words_under_the_home()

    @invariant()
    def nothing_else_is_lost(self):
        assert sorted(item.text for item in self.stored()) == sorted(t.text for t in self.living())
        rows = self.memory.audit()
        logged = str([(row.text, self.memory.effects(row.seq)) for row in rows])
        known = logged + str(self.memory.pending())
        words = {word for thing in self.things for word in thing.words}
        words |= {word for word, _ in self.requests.values()}
        assert [word for word in words if word not in known] == []

    @invariant()
    def projects_stay_apart(self):
        for project, other in ("ab", "ba"):
            block = self.memory.prompt(self.agent(project).actor.place).text
            foreign = (thing for thing in self.things if thing.project == other)
            assert not [word for thing in foreign for word in thing.words if word in block]


def chosen(things, pick):
    return things[pick % len(things)]


TestMachine = Machine.TestCase
TestMachine.settings = settings(max_examples=30, stateful_step_count=30)
