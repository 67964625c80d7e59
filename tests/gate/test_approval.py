"""Policies, the queue, and approving what was seen."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from dshmem import Memory
from dshmem.domain.actor import Actor, Source
from dshmem.domain.diff import as_text
from dshmem.domain.intent import Intent, edit
from dshmem.domain.steps import AppendToSection, EditEntry
from dshmem.prompting.entry_writes import seed_intent
from tests.support.helpers import Agent, configure, dshmem, dshmem_json, fails, memory_files, until


def approved(memory, result):
    return memory.as_person().approve(result.request.id)


def test_a_write_waits_in_the_queue_and_outlives_the_process(memory, person, home):
    result = memory.call("memory", {"action": "add", "text": "Uses pnpm"}, session="s1")
    assert result.status == "queued"
    assert all(
        phrase in result.text for phrase in (result.request.id, "not saved yet", "Do not resend")
    )
    assert not memory.entries()
    with Memory(home) as later:
        row = later.as_person().approve(result.request.id[:6]).row
    assert (row.action, row.outcome, row.source, row.session, row.text) == (
        "add",
        "approved",
        "memory-tool",
        "s1",
        "Uses pnpm",
    )
    with fails("PROPOSAL_NOT_FOUND", "approved"):
        person.reject(result.request.id)


@pytest.mark.parametrize(
    ("settings", "source", "label", "status"),
    [
        ("writePolicy: auto", "mcp", "", "saved"),
        ("writePolicies: {user/workspace: auto}", "mcp", "", "saved"),
        ("writePolicies: {user/user-global: auto, notes: auto}", "mcp", "", "queued"),
        ("writePolicies: {user/workspace: auto, 'source:mcp': ask}", "mcp", "", "queued"),
        ("writePolicy: off\nwritePolicies: {'source:plugin': auto}", "plugin", "", "saved"),
        ("writePolicies: {'source:mine': auto}", "plugin", "mine", "queued"),
        ("writePolicies: {'source:memory-tool': auto}", "plugin", "memory-tool", "queued"),
        ("writePolicy: auto\nwritePolicies: {'source:mine': ask}", "plugin", "mine", "queued"),
        ("writePolicy: ask", "command", "", "saved"),
        ("writePolicies: {'source:command': ask}", "command", "", "queued"),
    ],
)
def test_policies(agent, memory, settings, source, label, status):
    configure(memory, settings)
    actor = Actor(Source(source), agent.actor.place, label=label)
    assert memory.as_agent(actor).seed([{"text": "x"}]).status == status


def test_off_refuses_and_logs_but_a_person_still_writes(agent, memory, person):
    configure(memory, "writePolicy: auto\nwritePolicies: {agent/workspace: off}")
    with fails("WRITE_DENIED") as caught:
        memory.seed([{"text": "fine"}, {"track": "agent", "text": "not fine"}], session="s1")
    assert caught.value.details["outcome"] == "off"
    assert (memory.audit()[0].action, agent.texts) == ("seed-denied", [])
    assert (
        person.apply(seed_intent([{"track": "agent", "text": "mine"}], agent.actor.place)).status
        == "saved"
    )


def test_nothing_is_applied_once_the_target_has_changed(agent, memory, person):
    approved(memory, agent.add("A; B; C"))
    request = agent.replace("B", "Only B").request
    (seen,) = memory.review()
    assert "- A; B; C\n+ Only B" in as_text(seen.effects, memory.say)
    person.apply(Intent.of(EditEntry(memory.entries()[0].id, "A; C; D")))
    with fails("STALE_REQUEST", "- A; C; D\n+ Only B"):
        person.approve(request.id)
    with fails("STALE_REQUEST"):
        person.approve(request.id, seen.seal)
    assert agent.texts == ["A; C; D"]
    person.approve(request.id)
    assert agent.texts == ["Only B"]


def test_changes_that_do_not_touch_both_apply(agent, memory):
    results = [
        agent.core("User", "- a"),
        agent.core("user", "## User\n- b"),
        agent.core("Projects", "- p", "replace"),
    ]
    for result in results:
        approved(memory, result)
    assert [memory.page().find(name).text for name in ("User", "Projects")] == ["- a\n- b", "- p"]


def test_a_resend_is_the_same_request_and_a_rewording_is_like_it(agent, memory):
    assert (
        len(
            {
                Agent(memory, f"s{n}").add("The tests run with make test").request.id
                for n in range(5)
            }
        )
        == 1
    )
    agent.add("Run the tests with make test")
    agent.add("完全无关的事")
    first, reworded, unrelated = [card.similar for card in memory.cards(memory.pending())]
    assert [other.request_id for other in reworded] == [memory.pending()[0].id]
    assert first
    assert not unrelated


def test_a_call_id_is_applied_once(auto, memory):
    auto.add("old")
    auto.actor = replace(auto.actor, call="call-1")
    assert auto.replace("old", "new").text == auto.replace("old", "new").text
    assert [entry.version for entry in memory.entries()] == [2]


def test_the_queue_holds_500(agent, memory):
    for number in range(500):
        agent.note(f"n{number}")
    with fails("QUEUE_FULL", "500"):
        agent.note("one more")
    assert agent.note("n7").status == "queued"


def test_budgets_are_checked_again_on_approval(agent, memory, person):
    first, second = agent.add("a" * 1500), agent.add("b" * 1500)
    approved(memory, first)
    with fails("BUDGET_EXCEEDED", "a" * 1500) as caught:
        approved(memory, second)
    assert {k: caught.value.details[k] for k in ("used", "limit", "needed")} == {
        "used": 1500,
        "limit": 2000,
        "needed": 3000,
    }
    person.approve(second.request.id, instead=second.request.reworded(text="b"))
    assert memory.audit()[0].outcome == "edited"


def test_an_over_full_layer_may_shrink_but_not_grow(auto, memory):
    auto.add("😀" * 2000)
    auto.core("User", "x" * 2000)
    configure(memory, "writePolicy: auto\nbudgets: {core: 100, user: {workspace: 100}}")
    auto.call("memory_read", id="User")
    assert (
        auto.replace("😀", "😀" * 1999).status
        == auto.core("User", "x" * 1999, "replace").status
        == "saved"
    )
    for write in (lambda: auto.add("y"), lambda: auto.core("User", "y")):
        with fails("BUDGET_EXCEEDED"):
            write()


def test_deciding_together_leaves_out_flagged_and_stale(agent, memory, person):
    for result in (
        agent.add("a"),
        agent.add("b"),
        agent.add("hidden \u202e"),
        agent.core("User", "x", "replace"),
    ):
        assert result.status == "queued"
    person.apply(Intent.of(AppendToSection("User", "- mine")))
    left = person.decide_all(memory.pending(), approve=True)
    assert [error.key for _, error in left] == ["error.left_flagged", "error.left_stale"]
    assert agent.texts == ["a", "b"]
    person.undo()
    assert not agent.texts


def test_an_edit_merges_with_an_append_and_a_collision_saves_nothing(auto, memory, person):
    auto.core("User", "- one\n- two")
    opened = memory.item("User")
    auto.core("User", "- appended")
    person.apply(Intent.of(edit(opened, "User", "- ONE\n- two", ())))
    assert memory.item("User").text == "- ONE\n- two\n- appended"
    before = memory_files(memory.root)
    with fails("CONFLICT"):
        person.apply(Intent.of(edit(opened, "User", "- uno\n- two", ())))
    assert memory_files(memory.root) == before


def test_proposals_wait_under_any_policy(memory):
    configure(memory, "writePolicy: off\nproposals: {maxChars: 10, maxPending: 2}")
    statuses = [
        memory.as_agent(Agent(memory, s).actor).compacted(f"Summary {s} of it").status
        for s in "oobc"
    ]
    assert statuses == ["queued", "unchanged", "queued", "unchanged"]
    assert memory.pending()[0].summary == "Summary o…"


class TestWaiting:
    @pytest.fixture
    def call(self, memory):
        memory.presence.announce()
        with ThreadPoolExecutor() as pool:
            yield lambda text: pool.submit(memory.call, "memory", {"action": "add", "text": text})

    def test_the_agent_hears_of_an_edit_or_a_reason(self, memory, person, call):
        waiting = call("Uses npm")
        (request,) = until(lambda: [r for r in memory.pending() if r.waiting])
        person.approve(request.id, instead=request.reworded(text="Uses pnpm"))
        assert "edited" in waiting.result().text
        assert "Uses pnpm" in waiting.result().text
        waiting = call("Other")
        person.reject(until(memory.pending)[0].id, "too vague")
        with fails("WRITE_DENIED", "too vague"):
            waiting.result()

    def test_no_second_wait_on_a_tui_that_let_one_run_out(self, memory, call):
        configure(memory, "approvalWaitSeconds: 1")
        assert call("first").result().status == "queued"
        configure(memory, "approvalWaitSeconds: 3600")
        assert call("second").result(30).status == "queued"
        assert not any(request.waiting for request in memory.pending())
        memory.presence.saw_key()
        waiting = call("third")
        until(lambda: any(request.waiting for request in memory.pending()))
        memory.presence.leave()
        assert waiting.result(30).status == "queued"

    def test_a_cancelled_call_leaves_its_request(self, agent, memory, call):
        cancelled = threading.Event()
        cancelled.set()
        request = agent.add("x").request
        assert (
            memory.as_agent(agent.actor).decision(request.id, cancelled=cancelled.is_set).request
            == request
        )


def test_undoing_a_rejection_neither_doubles_a_request_nor_overfills_the_queue(agent, memory):
    dshmem("reject", agent.add("Again").request.id)
    with fails("WRITE_DENIED"):
        agent.add("Again")
    resent = agent.add("Again").request.id
    dshmem("undo")
    assert [request.id for request in memory.pending()] == [resent]
    dshmem("reject", resent)
    for number in range(500):
        agent.note(f"n{number}")
    assert "QUEUE_FULL" in dshmem("undo", ok=False)
    assert len(memory.pending()) == 500


def test_a_new_diff_is_seen_only_by_the_front_end_that_showed_it(agent, memory, person, home):
    approved(memory, agent.add("old"))
    request = agent.replace("old", "new").request
    person.apply(Intent.of(EditEntry(memory.entries()[0].id, "by hand")))
    queue = home / f"dshmem/queue/{request.id}.json"
    stored = queue.read_bytes()
    (listed,) = dshmem_json("pending")
    assert (listed["stale"], queue.read_bytes()) == (True, stored)
    with fails("STALE_REQUEST"):
        memory.as_person(Source.COMMAND).approve(request.id)
    assert "- by hand" in dshmem("approve", request.id, ok=False)
    assert agent.texts == ["by hand"]
    dshmem("approve", request.id)
    assert agent.texts == ["new"]


def test_a_write_whose_text_has_gone_is_not_up_for_review(auto, memory, person):
    auto.add("Entry")
    note = auto.note("Note").data["id"]
    auto.core("User", "- line")
    auto.add("Stays")
    configure(memory, "writePolicy: ask")
    approved(memory, auto.call("memory", action="remove", match="Entry"))
    approved(memory, auto.call("memory_delete", id=note))
    approved(memory, auto.core("User", action="remove"))
    assert [row.text for row in memory.unreviewed()] == ["Stays"]
    person.undo()
    assert [row.text for row in memory.unreviewed()] == ["- line", "Stays"]


def test_an_edit_that_would_make_a_note_unreadable_is_refused(auto, memory):
    note = auto.note("Merging").data["id"]
    conflict = "<<<<<<< HEAD\nmine\n=======\ntheirs\n>>>>>>> main"
    assert "could not be read back" in dshmem("edit", note, "--text", conflict, ok=False)
    assert (memory.read(note).text, memory.problems()) == ("Body.", [])


def test_approving_together_leaves_out_a_rewrite_that_drops_lines(agent, memory, person):
    approved(memory, agent.core("User", "- one\n- two\n- three"))
    agent.core("User", "- something else", "replace")
    (left,) = person.decide_all(memory.pending(), approve=True)
    assert "removes" in str(left.error)
