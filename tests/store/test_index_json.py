"""index.json is the same whether it was patched or written whole."""

import json
import random

from dshmem import Memory
from dshmem.domain.intent import Intent
from dshmem.domain.steps import AddNote
from dshmem.store import core_memory_index
from dshmem.store.ledger.index_json import render_index
from tests.support.helpers import write_note


def test_a_patched_index_equals_a_whole_one(memory, home, root, monkeypatch):
    chance, whole = random.Random(3), []
    memory.as_person().apply(Intent.of(AddNote("First", "x")))
    memory.close()
    monkeypatch.setattr(core_memory_index, "render_index", whole.append)
    for round_ in range(25):
        with Memory(home) as again:
            for name in chance.sample(["a", "a,", "ab", "笔记", "it's", "z"], 3):
                if chance.random() < 0.4:
                    (root / f"notes/{name}.md").unlink(missing_ok=True)
                else:
                    created = f"2026-01-0{chance.randint(1, 3)}"
                    write_note(root, name, f'"{round_}",', "x" * round_, created=created)
            again.notes()
            expected = render_index(again._store.ledger)
        assert (root / "index.json").read_bytes() == expected
    assert not whole


def test_an_index_that_another_program_wrote_is_not_patched(home, root, memory):
    for title in ("First", "Second"):
        with Memory(home) as again:
            again.as_person().apply(Intent.of(AddNote(title, "x")))
        written = json.loads((root / "index.json").read_bytes())
        (root / "index.json").write_text(json.dumps(written, indent=2))
    assert [note["title"] for note in written["notes"]] == ["Second", "First"]


def test_two_files_with_one_id_are_both_listed(home, root, memory):
    write_note(root, "x", "First", "x").rename(root / "notes/x.MD")
    write_note(root, "x", "Second", "x")
    for name in ("x.md", "x.MD", "x.md"):
        with (root / "notes" / name).open("a") as file:
            file.write("More.\n")
        with Memory(home) as again:
            again.notes()
            expected = render_index(again._store.ledger)
        assert (root / "index.json").read_bytes() == expected
