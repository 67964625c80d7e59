"""Three homes write, edit, delete, forget and sync at random. Each text is a word of its own."""

import os
import random
import re

import pytest

from dshmem.domain.items import of_page
from dshmem.domain.kinds import Kind

SEEDS = range(int(os.environ.get("SYNC_SEEDS", "8")))
STEPS = 70
SECTIONS = ("User", "Environment", "工具")


def words_in(text):
    return set(re.findall(r"fact\d{4}", text))


def items_of(machine):
    memory = machine.memory
    items = [item for item in of_page(memory.page()) if item.title and item.text]
    items += [memory.item(one.id) for one in (*memory.entries(), *memory.notes())]
    return sorted(items, key=lambda item: item.shown)  # as entries have random ids


class World:
    def __init__(self, machines, seed):
        self.machines, self.rng = machines, random.Random(seed)
        self.written, self.dropped, self.forgotten = [], set(), set()
        self.saved_twice = set()
        self.to_obey = {machine: [] for machine in machines}

    def word(self):
        self.written.append(f"fact{len(self.written):04}")
        return self.written[-1]

    def some_item(self, machine):
        """From a few, so that machines often pick the same."""
        return self.rng.choice(items_of(machine)[::3][:4] or [None])

    def write(self, machine):
        kind = self.rng.choice([Kind.CORE, Kind.ENTRY, Kind.NOTES])
        if kind is Kind.CORE:
            machine.append(self.rng.choice(SECTIONS), f"- {self.word()}")
        elif kind is Kind.ENTRY:
            machine.entry(self.word())
        else:  # all in one second and with no slug, so that machines give out the same ids
            created = 1_790_000_000_000 + len(self.written)
            title = "笔记" + chr(ord("一") + len(self.written))
            machine.note(title, f"{self.word()}\n{self.word()}", created=created)

    def write_twice(self, machine):
        word = self.word()
        self.saved_twice.add(word)
        for one in {machine, self.rng.choice(self.machines)}:
            one.entry(word)

    def edit(self, machine):
        if item := self.some_item(machine):
            lines, word = item.text.split("\n"), self.word()
            at = self.rng.randrange(len(lines))
            how = self.rng.choice(["replace", "insert", *["tag"] * (item.kind is not Kind.CORE)])
            if how == "replace":
                self.dropped |= words_in(lines.pop(at))
            if how == "tag":
                machine.edit(item.id, tags=(*item.tags, word))
            else:
                machine.edit(item.id, text="\n".join([*lines[:at], word, *lines[at:]]))

    def delete(self, machine):
        if item := self.some_item(machine):
            self.dropped |= words_in(item.shown)
            machine.remove(item.id)

    def forget(self, machine):
        if item := self.some_item(machine):
            self.dropped |= words_in(item.shown)
            self.forgotten |= words_in(item.shown) - self.saved_twice
            for other in self.machines:
                self.drop_copies(other, item)
                self.to_obey[other] += [(machine, item)] * (other is not machine)
            machine.forget(item.id)

    def drop_copies(self, machine, item):
        """A forget takes with it what others have written into the item meanwhile."""
        copies = items_of(machine)
        copies += [one for r in machine.memory.review() for e in r.effects for one in e.items]
        for copy in copies:
            if self.identity(copy) == self.identity(item):
                self.dropped |= words_in(copy.shown)

    def identity(self, item):
        """Notes share ids, so each has a title of its own."""
        return item.title if item.kind is Kind.NOTES else item.id

    def sync(self, machine):
        for _, item in self.to_obey[machine]:
            self.drop_copies(machine, item)
        report = machine.sync()
        assert not (report.kept_back and report.kept_back[0].why == "credential")
        if report.kept_back:
            machine.sync(report.kept_back[0].seal)
        # A forget is on its way to a machine until its maker, and then that machine, has synced.
        for other in self.machines:
            self.to_obey[other] = [
                (None if maker is machine else maker, item)
                for maker, item in self.to_obey[other]
                if maker or other is not machine
            ]
        assert not any(b"<<<<<<<" in data for data in machine.files.values())

    def decide(self, machine):
        for review in machine.memory.review()[:1]:
            choice = self.rng.choice(["mine", "theirs", "both"])
            for effect in review.effects:
                mine, theirs = map(words_in, effect.sides)
                self.dropped |= {"mine": theirs - mine, "theirs": mine - theirs}.get(choice, set())
            machine.decide(review, choice)

    def step(self):
        weights = {
            self.write: 6,
            self.write_twice: 1,
            self.edit: 8,
            self.delete: 2,
            self.forget: 1,
            self.sync: 7,
            self.decide: 2,
        }
        (action,) = self.rng.choices(list(weights), list(weights.values()))
        action(self.rng.choice(self.machines))

    def settle(self):
        for machine in self.machines * 2:
            self.sync(machine)
            while machine.memory.pending():
                self.decide(machine)
            self.sync(machine)


@pytest.mark.parametrize("seed", SEEDS)
def test_three_homes_end_equal_and_lose_only_what_somebody_dropped(machine, remote, seed):
    machines = [machine(name, remote) for name in "abc"]
    world = World(machines, seed)
    for _ in range(STEPS):
        world.step()
    world.settle()

    assert machines[0].files == machines[1].files == machines[2].files
    kept = words_in(b"".join(machines[0].files.values()).decode())
    assert set(world.written) - world.dropped - kept == set()
    assert world.forgotten & kept == set()
    assert len(kept) >= 5
    for one in machines:
        assert not one.memory.pending()
        assert not one.memory.problems()
        assert one.sync().sent == 0
