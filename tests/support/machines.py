"""Several homes that sync through one bare repository."""

import subprocess

from dshmem import Memory
from dshmem.domain import intent
from dshmem.domain.intent import Intent
from dshmem.domain.kinds import Layer
from dshmem.domain.place import Place
from dshmem.domain.siding import with_both_sides
from dshmem.domain.steps import AddEntry, AddNote, AppendToSection
from tests.support.helpers import git, memory_files


def bare_repository(folder):
    git(folder.parent, "init", "--bare", folder)
    return folder


def git_output(remote, *arguments):
    command = ["git", f"--git-dir={remote}", *arguments]
    return subprocess.run(command, check=True, capture_output=True).stdout.decode(errors="replace")


def ever_pushed(remote):
    """Every object that the remote has, as text."""
    return git_output(remote, "cat-file", "--batch-all-objects", "--batch")


class Machine:
    def __init__(self, home, remote=None):
        self.home, self.memory = home, Memory(home)
        self.root, self.person = self.memory.root, self.memory.as_person()
        if remote:
            self.join(remote)

    def join(self, remote, **options):
        self.person.syncing().connect(str(remote), **options)
        return self.sync()

    def sync(self, *allowed):
        return self.person.syncing().run(allowed)

    def apply(self, *steps):
        return self.person.apply(Intent(Intent.of(*steps).action, steps, budgeted=False))

    def append(self, section, text):
        self.apply(AppendToSection(section, text))

    def entry(self, text, *tags):
        return self.apply(AddEntry(Layer.AGENT_EVERYWHERE, Place(), text, tags)).row.item

    def note(self, title, text, *tags, **fields):
        return self.apply(AddNote(title, text, tags, **fields)).row.item

    def edit(self, reference, *, text=None, title=None, tags=None):
        item = self.memory.item(reference)
        tags = item.tags if tags is None else tags
        self.apply(intent.edit(item, title or item.title, text or item.text, tags))

    def remove(self, reference):
        self.apply(*intent.remove([self.memory.item(reference)]))

    def forget(self, reference):
        self.person.forget(self.memory.plan_forget(reference))

    def text(self, reference):
        return self.memory.item(reference).text

    def decide(self, review, choice):
        name = review.request.id
        if choice == "mine":
            self.person.reject(name)
        elif choice == "edit":
            self.person.approve(name, review.seal, review.request.reworded("My own words"))
        else:
            instead = with_both_sides(review) if choice == "both" else None
            self.person.approve(name, review.seal, instead)

    @property
    def entries(self):
        return sorted(entry.text for entry in self.memory.entries())

    @property
    def files(self):
        """Less the tombstones of deleted notes, which stay on their machine."""
        files = memory_files(self.root)
        return {path: data for path, data in files.items() if b"\ndeleted: true\n" not in data}
