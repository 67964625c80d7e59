"""Policies, the queue, and approving what was seen."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from dshmem import Memory
from dshmem.gate.diff import as_text
from dshmem.gate.intent import Actor, Intent, Step, edit
from dshmem.prompting.writes import seed_intent
from tests.support.helpers import Agent, configure, fails, memory_files, until


def approved(memory, result):
    return memory.approve(result.request.id)


def test_a_write_waits_in_the_queue_and_outlives_the_process(memory, home):
    result = memory.call("memory", {"action": "add", "text": "Uses pnpm"}, session="s1")
    assert result.status == "queued"
    assert all(
        phrase in result.text for phrase in (result.request.id, "not saved yet", "Do not resend")
    )
    assert not memory.entries()
    with Memory(home) as later:
        row = later.approve(result.request.id[:6]).row
    assert (row.action, row.outcome, row.source, row.session, row.text) == (
        "add",
        "approved",
        "memory-tool",
        "s1",
        "Uses pnpm",
    )
    with fails("PROPOSAL_NOT_FOUND", "approved"):
        memory.reject(result.request.id)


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
    actor = Actor(source, agent.actor.place, label=label)
    assert memory.submit(seed_intent([{"text": "x"}], actor.place), actor).status == status


def test_off_refuses_and_logs_but_a_person_still_writes(agent, memory):
    configure(memory, "writePolicy: auto\nwritePolicies: {agent/workspace: off}")
    with fails("WRITE_DENIED") as caught:
        memory.seed([{"text": "fine"}, {"track": "agent", "text": "not fine"}], session="s1")
    assert caught.value.details["outcome"] == "off"
    assert (memory.audit()[0].action, agent.texts) == ("seed-denied", [])
    assert (
        memory.apply(seed_intent([{"track": "agent", "text": "mine"}], agent.actor.place)).status
        == "saved"
    )


def test_nothing_is_applied_once_the_target_has_changed(agent, memory):
    approved(memory, agent.add("A; B; C"))
    request = agent.replace("B", "Only B").request
    (seen,) = memory.review()
    assert "- A; B; C\n+ Only B" in as_text(seen.effects, memory.say)
    memory.apply(Intent.of(Step("entry", "replace", memory.entries()[0].id, "A; C; D")))
    with fails("STALE_REQUEST", "- A; C; D\n+ Only B"):
        memory.approve(request.id)
    with fails("STALE_REQUEST"):
        memory.approve(request.id, seen.seal)
    assert agent.texts == ["A; C; D"]
    memory.approve(request.id)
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
    first, reworded, unrelated = memory.similar(memory.pending())
    assert [other.request_id for other in reworded] == [memory.pending()[0].id]
    assert first
    assert not unrelated


def test_a_call_id_is_applied_once(auto, memory):
    auto.add("old")
    auto.actor = auto.actor._replace(call="call-1")
    assert auto.replace("old", "new").text == auto.replace("old", "new").text
    assert [entry.version for entry in memory.entries()] == [2]


def test_the_queue_holds_500(agent, memory):
    for number in range(500):
        agent.note(f"n{number}")
    with fails("QUEUE_FULL", "500"):
        agent.note("one more")
    assert agent.note("n7").status == "queued"


def test_budgets_are_checked_again_on_approval(agent, memory):
    first, second = agent.add("a" * 1500), agent.add("b" * 1500)
    approved(memory, first)
    with fails("BUDGET_EXCEEDED", "a" * 1500) as caught:
        approved(memory, second)
    assert {k: caught.value.details[k] for k in ("used", "limit", "needed")} == {
        "used": 1500,
        "limit": 2000,
        "needed": 3000,
    }
    memory.approve(second.request.id, instead=second.request.reworded(text="b"))
    assert memory.audit()[0].outcome == "edited"


def test_an_over_full_layer_may_shrink_but_not_grow(auto, memory):
    auto.add("😀" * 2000)
    auto.core("User", "x" * 2000)
    configure(memory, "writePolicy: auto\nbudgets: {core: 100, user: {workspace: 100}}")
    assert (
        auto.replace("😀", "😀" * 1999).status
        == auto.core("User", "x" * 1999, "replace").status
        == "saved"
    )
    for write in (lambda: auto.add("y"), lambda: auto.core("User", "y")):
        with fails("BUDGET_EXCEEDED"):
            write()


def test_deciding_together_leaves_out_flagged_and_stale(agent, memory):
    for result in (
        agent.add("a"),
        agent.add("b"),
        agent.add("hidden \u202e"),
        agent.core("User", "x", "replace"),
    ):
        assert result.status == "queued"
    memory.apply(Intent.of(Step("core", "add", "User", "- mine")))
    left = memory.decide_all(memory.pending(), approve=True)
    assert [error.key for _, error in left] == ["error.left_flagged", "error.left_stale"]
    assert agent.texts == ["a", "b"]
    memory.undo()
    assert not agent.texts


def test_an_edit_merges_with_an_append_and_a_collision_saves_nothing(auto, memory):
    auto.core("User", "- one\n- two")
    opened = memory.item("User")
    auto.core("User", "- appended")
    memory.apply(Intent.of(edit(opened, "User", "- ONE\n- two", ())))
    assert memory.item("User").text == "- ONE\n- two\n- appended"
    before = memory_files(memory.root)
    with fails("CONFLICT"):
        memory.apply(Intent.of(edit(opened, "User", "- uno\n- two", ())))
    assert memory_files(memory.root) == before


def test_proposals_wait_under_any_policy(memory):
    configure(memory, "writePolicy: off\nproposals: {maxChars: 10, maxPending: 2}")
    statuses = [
        memory.compacted(f"Summary of {s}" * 3, Agent(memory, s).actor).status for s in "aabc"
    ]
    assert statuses == ["queued", "unchanged", "queued", "unchanged"]
    assert memory.pending()[0].summary == "Summary o…"


class TestWaiting:
    @pytest.fixture
    def call(self, memory):
        memory.presence.announce()
        with ThreadPoolExecutor() as pool:
            yield lambda text: pool.submit(memory.call, "memory", {"action": "add", "text": text})

    def test_the_agent_hears_of_an_edit_or_a_reason(self, memory, call):
        waiting = call("Uses npm")
        (request,) = until(lambda: [r for r in memory.pending() if r.waiting])
        memory.approve(request.id, instead=request.reworded(text="Uses pnpm"))
        assert "edited" in waiting.result().text
        assert "Uses pnpm" in waiting.result().text
        waiting = call("Other")
        memory.reject(until(memory.pending)[0].id, "too vague")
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
            memory.decision(request.id, agent.actor, cancelled=cancelled.is_set).request == request
        )
