"""The tidy screen."""

from dshmem import Memory
from dshmem.domain.intent import Intent
from dshmem.domain.steps import EditNote
from dshmem_tui import demo
from tests.support.helpers import configure, write_note


async def test_findings_are_counted_settled_and_undone(open_tui, auto, memory, root):
    auto.add("Logs are kept for 30 days")
    auto.add("Logs are kept for 90 days")
    write_note(root, "otter", "An [bold]old note", "Dusty.", created="2020-01-01T00:00:00.000Z")
    async with open_tui((80, 24)) as person:
        await person.sees("2 to tidy")
        await person.press("T")
        await person.sees("1 Logs are kept for 30 days", "2 Logs are kept for 90", "words only")
        await person.press("2")
        await person.sees("Kept the second", "An [bold]old note", "Dusty.")
        assert auto.texts == ["Logs are kept for 90 days"]
        await person.press("f")
        await person.sees("Nothing to tidy")
        await person.press("u")
        await person.sees("Dusty.")
        await person.press("u")
        await person.sees("Tidy (2)")
        await person.press("up")
        await person.sees("1 Logs are kept for 30 days")
        await person.press("e")
        (await person.editor()).area.text = "Logs last a year"
        await person.press("ctrl+s")
        await person.sees("Tidy (1)")
        assert auto.texts == ["Logs last a year"]


async def test_a_full_layer_leads_here_and_every_key_fits(open_tui, auto, memory):
    configure(memory, "writePolicy: auto\nbudgets: {user: {workspace: 60}}")
    for text in ("Logs are kept for 30 days", "Logs are kept for 365 days", "Likes tea"):
        auto.add(text)
    async with open_tui((40, 15)) as person:
        await person.sees("T tidies")
        await person.press("T")
        await person.sees("keep 1", "keep 2", "merge", "archive 1", "both fine")
        await person.press("down")
        await person.sees("Shortening")
        await person.press("a")
        await person.until(memory.notes)
        assert auto.texts == ["Logs are kept for 30 days", "Likes tea"]


async def test_a_note_that_changed_since_it_was_listed_is_looked_at_again(open_tui, memory, root):
    write_note(root, "otter", "Otter", "Dusty.", created="2020-01-01T00:00:00.000Z")
    write_note(root, "heron", "Heron", "Grey.", created="2021-01-01T00:00:00.000Z")
    async with open_tui((80, 24)) as person:
        await person.press("T")
        await person.sees("Tidy (2)", "Dusty.")
        memory.as_person().apply(Intent.of(EditNote("heron", "Fresh.")))
        await person.press("down")
        await person.sees("Tidy (1)", "Dusty.")


def test_the_demo_has_a_few_findings(home):
    demo.furnish(home, "en")
    demo.leave_untidy(home)
    with Memory(home) as memory:
        kinds = [finding.kind for finding in memory.tidy(demo.PLACE).findings]
    assert kinds == ["duplicate", "overlap", "unused", "orphaned"]
