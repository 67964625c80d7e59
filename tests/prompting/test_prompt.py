from dshmem import Memory
from dshmem.domain.intent import Intent, set_persona
from dshmem.domain.records import Preset
from dshmem.domain.steps import AppendToSection
from dshmem.system.projects import locate
from tests.support.helpers import Agent, write_note


def test_the_block_counts_requests_but_never_quotes_them(agent, memory, root):
    for number in range(13):
        write_note(
            root, f"n{number}", f"Title {number}.", "Body text", created=f"2026-01-{number + 1:02}"
        )
    agent.add("Unapproved words")
    block = memory.prompt(locate()).text
    assert [f"Title {number}." in block for number in range(13)] == [False] + [True] * 12
    assert "approval: 1." in block
    assert "Unapproved" not in block
    assert "Body text" not in block
    with Memory(memory.home) as other:
        assert other.prompt(locate()).text == block


def test_an_over_long_page_is_cut_with_a_notice(memory, root):
    (root / "MEMORY.md").write_text("字" * 3000 + "past the cap", encoding="utf-8")
    block = memory.prompt(locate()).text
    assert "字" * 3000 in block
    assert "past the cap" not in block
    assert "Trim it" in block


def test_the_update_is_the_net_difference(auto, memory, person):
    auto.add("stays")
    auto.add("goes")
    auto.note("Listed note")
    block, update = auto.step()
    assert update == ""
    auto.add("passing")
    auto.call("memory", action="remove", match="passing")
    auto.add("pending \x1b")
    for number in range(13):
        Agent(memory, "other").note(f"Theirs {number}")
    assert auto.step() == (block, "")

    auto.call("memory", action="remove", match="goes")
    auto.note("Mine")
    person.apply(Intent.of(AppendToSection("User", "- fixed by hand")))
    person.apply(set_persona(preset=Preset.CONCISE))
    again, update = auto.step()
    assert again == block
    assert all(
        text in update
        for text in ("No longer in user/workspace: goes", "Mine", "fixed by hand", "Put the answer")
    )
    assert not any(text in update for text in ("stays", "Theirs", "Listed note"))
    assert auto.step().update == update


def test_a_long_update_freezes_anew_and_no_decision_is_lost(agent, person):
    block = agent.step().block
    rejected, long = agent.add("No").request, agent.add("x" * 2500, track="agent").request
    person.reject(rejected.id)
    person.approve(long.id)
    new_block, update = agent.step()
    assert "x" * 2500 in new_block != block
    assert f"{rejected.id} was rejected" in update
    assert agent.step() == (new_block, update)
