"""A model's ordinary call works."""

import json

import pytest

from tests.support.helpers import Agent, configure, dshmem, fails


def test_a_match_looks_in_every_visible_layer(auto, memory):
    auto.add("Tests need PG_URL", track="agent")
    auto.add("Tests are slow", track="agent")
    auto.add("Reply briefly", scope="user-global")
    dshmem(
        "call", "memory", json.dumps({"action": "replace", "match": "PG_URL", "text": "Needs DB"})
    )
    auto.call("memory", action="remove", match="briefly")
    auto.call("memory", action="consolidate", matches=["DB", "slow"], text="Slow, needs DB")
    assert [(e.layer, e.text) for e in memory.entries()] == [("agent/workspace", "Slow, needs DB")]
    with fails("ENTRY_NOT_FOUND", "user/workspace"):
        auto.replace("Slow", "x", track="user")


def test_one_text_in_two_layers_is_told_apart_by_layer(auto):
    auto.add("Uses pnpm")
    auto.add("Uses pnpm", track="agent")
    with fails("AMBIGUOUS_MATCH", "[user/workspace]", "[agent/workspace]"):
        auto.replace("Uses pnpm", "x")
    assert auto.replace("Uses pnpm", "x", track="agent").status == "saved"


@pytest.mark.parametrize(
    ("stored", "match"),
    [
        ("Uses pnpm", "Uses pnpm"),
        ("Uses pnpm", "- uses  PNPM."),
        ("Say “yes” – it’s fine", 'say "yes" - it\'s'),
        ("端口是 ８０８０（测试）", "端口是8080(测试)"),
        ("Run `make test`", "run 'make test'"),
    ],
)
def test_the_entry_that_is_meant_goes(auto, stored, match):
    auto.add(stored)
    auto.add("Uses pnpm 9 in CI")
    auto.call("memory", action="remove", match=match)
    assert auto.texts == ["Uses pnpm 9 in CI"]


def test_twins_from_before_can_be_removed(auto, root):
    auto.add("Twice")
    (file,) = (root / "entries").iterdir()
    file.with_name("second.md").write_bytes(file.read_bytes())
    auto.call("memory", action="remove", match="Twice")
    assert auto.texts == ["Twice"]


@pytest.mark.parametrize("policy", ["auto", "ask"])
def test_saving_the_same_thing_again_changes_nothing(auto, memory, policy):
    writes = [
        lambda: auto.add("Uses pnpm"),
        lambda: auto.core("User", "- one\n- two"),
        lambda: auto.note("Deploy", "Run hugo."),
    ]
    ids = [write().data["id"] for write in writes]
    configure(memory, f"writePolicy: {policy}")
    again = [write() for write in writes]
    assert [(result.status, result.data["id"]) for result in again] == [
        ("unchanged", i) for i in ids
    ]
    assert auto.core("user", "two").status == "unchanged"
    assert auto.core("User", "- tw").status != "unchanged"


def test_the_same_thing_elsewhere_or_with_new_tags_is_not_lost(auto, memory, tmp_path):
    other = Agent(memory, workspace=tmp_path / "other")
    for agent in (auto, other):
        assert agent.add("Uses pnpm").status == agent.note("Deploy").status == "saved"
    auto.add("Uses pnpm", tags=["tools"])
    assert [entry.tags for entry in memory.entries(auto.actor.place)] == [("tools",)]
    memory.seed([{"text": "once"}, {"text": "once"}])
    assert auto.texts == ["Uses pnpm", "once"]


def test_other_spellings_of_arguments_are_understood(auto, memory):
    auto.add("one", tags='["x", "y"]', scope="", track=" Agent ")
    auto.add("Port 8080", tags="a, b", scope="USER_GLOBAL")
    assert [(entry.layer, entry.tags) for entry in memory.entries()] == [
        ("agent/workspace", ("x", "y")),
        ("user/user-global", ("a", "b")),
    ]
    assert len(auto.call("memory", action="query", limit="1", match="").data["entries"]) == 1
    assert auto.call("memory", action="remove", match=8080).status == "saved"
    assert auto.call("memory_list", allProjects="true", limit=5.0).status == "ok"


def test_a_session_revises_and_withdraws_its_own_request(agent, memory, person):
    first = agent.add("Port is 80").request
    revised = agent.replace("Port is 80", "Port is 8080")
    assert f"{first.id} has been withdrawn" in revised.text
    assert [request.summary for request in memory.pending()] == ["Port is 8080"]
    with fails("PROPOSAL_NOT_FOUND", "withdrawn"):
        person.approve(first.id)
    with fails("ENTRY_NOT_FOUND"):
        Agent(memory, "another").replace("8080", "Port is 1")
    agent.call("memory", action="remove", match="8080")
    agent.call("memory_delete", id=agent.note("Draft").request.id)
    agent.core("New section", "- a")
    agent.core("New section", "- b", "replace")
    assert [request.summary for request in memory.pending()] == ["## New section - b"]


def test_a_revised_change_still_changes_its_entry(agent, memory, person):
    person.approve(agent.add("Port is 80").request.id)
    agent.replace("80", "Port is 81")
    person.approve(agent.replace("Port", "Port is 82").request.id)
    assert (agent.texts, memory.pending()) == (["Port is 82"], [])


def test_a_request_that_another_session_sent_too_is_not_revised(agent, memory):
    agent.add("Port is 80")
    Agent(memory, "another").add("Port is 80")
    with fails("ENTRY_NOT_FOUND"):
        agent.replace("80", "Port is 81")


def test_a_cut_section_is_overwritten_only_after_it_has_been_read(auto, memory, root):
    long = "- line\n" * 1500 + "- never shown"
    (root / "MEMORY.md").write_text(f"## Short\n- a\n\n## Long\n{long}\n\n## Last\n- z\n")
    assert "Not shown in full: Long, Last." in auto.step().block
    assert auto.core("Short", "b", "replace").status == "saved"
    for read in ({"offset": 8000}, {}):
        auto.call("memory_read", id="Long", **read)
        with fails("CONFLICT", "memory_read"):
            auto.core("Long", "- trimmed", "replace")
    assert auto.call("memory_read", id="## long", offset=8000).text.endswith("- never shown")
    with fails("CONFLICT"):
        Agent(memory, "another").core("Long", action="remove")
    assert auto.core("Long", "- trimmed", "replace").status == "saved"


def test_setting_the_persona_while_memory_is_off_has_one_outcome(memory):
    configure(memory, "enabled: false")
    assert "concise (on)" in dshmem("persona", "concise")


def test_an_entry_is_matched_as_the_tools_show_it(auto):
    auto.add("Uses pnpm")
    auto.add("Uses pnpm", track="agent")
    auto.add("Run `make test` **first**")
    by_id = auto.add("Found by a search").data["id"]
    for match in ("- [agent/workspace] Uses pnpm", "Run make test first", by_id):
        auto.call("memory", action="remove", match=match)
    assert [(e.layer, e.text) for e in auto.memory.entries()] == [("user/workspace", "Uses pnpm")]


def test_what_a_model_sends_for_nothing_is_nothing(auto, memory):
    auto.add("null", scope="null", tags="None", limit="null")
    auto.add("two", tags=["", None, "x"])
    assert [entry.tags for entry in memory.entries()] == [(), ("x",)]
    assert auto.call("memory", action="remove", match="null").status == "saved"
    assert [memory.call("memory_list", nothing).status for nothing in (None, "")] == ["ok", "ok"]


def test_making_room_on_a_cut_page_does_not_count_as_reading_the_rest(auto, root):
    page = "## Long\n" + "- x\n" * 745 + "## Cut\n- seen\n- never shown to the model\n"
    (root / "MEMORY.md").write_text(page, encoding="utf-8")
    assert "never shown" not in auto.step().block
    auto.core("Long", "- x", "replace")
    with fails("CONFLICT"):
        auto.core("Cut", "- seen", "replace")
    auto.call("memory_read", id="Cut")
    assert auto.core("Cut", "- seen", "replace").status == "saved"


def test_rewriting_a_section_revises_the_sessions_own_append(agent, memory):
    agent.core("User", "- Port 80")
    Agent(memory, "another").core("User", "- theirs")
    agent.core("User", "- Port 8080", "replace")
    assert [request.summary for request in memory.pending()] == ["- theirs", "- Port 8080"]
