"""An item that is kept to this machine stays so until a person says otherwise."""

import pytest

from dshmem.domain.superseding import superseding
from tests.support.helpers import Agent, dshmem
from tests.support.machines import ever_pushed


def test_new_tags_from_the_command_line_keep_it(laptop, remote):
    entry = laptop.entry("No GPU here", "this-machine", "old")
    dshmem("--home", laptop.home, "edit", entry, "--tag", "hardware")
    laptop.sync()
    assert "GPU" not in ever_pushed(remote)
    assert laptop.memory.item(entry).tags == ("hardware", "this-machine")


def test_an_import_that_updates_it_keeps_it(laptop, remote, tmp_path):
    file = tmp_path / "vault" / "vpn.md"
    file.parent.mkdir()

    def bring_in(text):
        file.write_text(text, encoding="utf-8")
        dshmem("--home", laptop.home, "import", file.parent, "--format", "markdown-folder")
        return [note.id for note in laptop.memory.notes()]

    dshmem("--home", laptop.home, "local", *bring_in("Use the office gateway"))
    (note,) = bring_in("Use the second gateway")
    assert laptop.text(note) == "Use the second gateway"
    dshmem("--home", laptop.home, "edit", note, "--text", "Use my own gateway")
    assert len(bring_in("Use the third gateway")) == 2
    laptop.sync()
    assert "gateway" not in ever_pushed(remote)


@pytest.mark.parametrize(
    ("tags", "stays"),
    [
        ("[ops, this-machine] # the office desk", True),
        ("[this-machine, ops] # the office desk", True),
        ("\n  - this-machine # the office desk", True),
        ('["#this-machine"]', True),
        ("This-Machine", True),
        ("this-machine-learning, not this-machine", False),
    ],
)
def test_the_tag_counts_as_people_type_it(laptop, remote, tags, stays):
    file = laptop.root / "notes" / "gpu.md"
    file.parent.mkdir(exist_ok=True)
    file.write_text(f"---\ntags: {tags}\n---\nNo GPU here\n", encoding="utf-8")
    laptop.sync()
    assert ("GPU" not in ever_pushed(remote)) == stays


def test_a_request_that_replaces_a_line_of_the_page_keeps_it(laptop, remote):
    laptop.append("Environment", "- Docker is available")
    request = Agent(laptop.memory).add("Docker is missing", tags=["this-machine"]).request
    section = laptop.memory.item("Environment")
    laptop.person.apply(superseding(request, section, section.text, lambda place: True))
    laptop.sync()
    assert (laptop.entries, laptop.text("Environment")) == (["Docker is missing"], "")
    assert "missing" not in ever_pushed(remote)
