"""The bridge inside the real dsh. Only the model is scripted."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from dshmem.domain.audit import AuditFilter
from dshmem.hosts.dsh.relay import PACKAGED, relay_file
from dshmem.system.projects import locate
from tests.support.helpers import BIN, Agent, configure, dshmem, git, until
from tests.support.processes import bridges
from tests.support.scripted_dsh import Call, ScriptedDsh

TOOLS = {
    "memory",
    "memory_core",
    "memory_write",
    "memory_search",
    "memory_read",
    "memory_list",
    "memory_delete",
    "memory_recall",
    "persona",
}


def add(text, **more):
    return Call("memory", {"action": "add", "text": text, **more})


def stand_in(action, **arguments):
    return Call("stand_in", {"do": action, **arguments})


def command(line):
    return stand_in("command", line=line)


def service(method, *args, name="memory", **more):
    return stand_in("service", service=name, method=method, args=args, **more)


def history(turn):
    return json.dumps(turn.requests[-1]["messages"], ensure_ascii=False)


def latest_context(turn):
    blocks = [b for m in turn.requests[-1]["messages"] for b in m["content"] if b["type"] == "text"]
    return [b["text"] for b in blocks if "runtime context" in b["text"]][-1]


def tool_names(turn):
    return {tool["name"] for tool in turn.requests[-1]["tools"]}


def approvals(turn):
    return [
        (e["type"], e["data"])
        for e in turn.events
        if e["type"] in ("approval/asked", "approval/decided")
    ]


def test_every_tool(start_dsh, memory):
    configure(memory, "writePolicy: auto")
    dsh = start_dsh()
    turn = dsh.turn(
        Call(
            "memory_write",
            {"title": "Deploy the blog", "content": "Run hugo, 然后部署。", "tags": ["ops"]},
        ),
        Call("memory_core", {"action": "append", "section": "环境", "text": "- Debian 13"}),
        add("Likes green tea", scope="user-global"),
        add("Likes oolong", scope="user-global"),
        Call(
            "memory",
            {
                "action": "consolidate",
                "scope": "user-global",
                "matches": ["green", "oolong"],
                "text": "Likes tea",
            },
        ),
        Call("memory", {"action": "query", "text": "TEA"}),
        Call("memory_search", {"query": "部署"}),
        Call("memory_read", {"id": "20"}),
        Call("memory_list", {"tag": "ops"}),
        Call("persona", {"action": "set", "preset": "concise"}),
        Call("memory_delete", {"id": "20"}),
        Call("memory", {"action": "remove", "match": "nothing like it"}),
    )
    assert tool_names(turn) >= TOOLS
    expected = [
        "deploy-the-blog",
        "Saved",
        "15/2000",
        "27/2000",
        "9/2000",
        "Likes tea",
        "然后部署",
        "Run hugo",
        "#ops",
        "Persona",
        "removed",
        "ENTRY_NOT_FOUND",
    ]
    for result, phrase in zip(turn.results, expected, strict=True):
        assert phrase in result
    system = dsh.turn().system
    assert all(
        text in system for text in ("- Debian 13", "- Likes tea", "Put the answer in the first")
    )
    assert "Deploy the blog" not in system


def test_template_syntax_is_only_text(start_dsh, memory, auto):
    text = "{{ .Values.x }} {{变量}} {{}} {{dshmem_block}} $& $1"
    auto.core("Projects", text)
    dsh = start_dsh()
    turn = dsh.turn(add(f"again {text}"))
    assert turn.finish_reason == "completed"
    assert text in turn.system
    assert f"again {text}" in latest_context(turn)


def test_frozen_across_a_restart_with_changes_in_the_runtime_context(start_dsh, memory, auto):
    dsh = start_dsh()
    first = dsh.turn(add("Uses pnpm"), Call("memory_list", {}), Call("memory_list", {}))
    assert len({request["system"] for request in first.requests}) == 1
    assert history(first).count("Memory has changed") == 1
    dsh.harness.close()
    auto.add("Deploys on Fridays")

    again = start_dsh()
    again.harness.resume_session(first.session_id)
    resumed = again.turn(session_id=first.session_id)
    assert resumed.system == first.system
    assert "Uses pnpm" in latest_context(resumed)
    assert "Deploys on Fridays" in latest_context(resumed)
    (snapshot,) = memory.audit(AuditFilter("read", first.session_id))
    assert snapshot.action == "snapshot"
    assert snapshot.text in first.system


def test_each_repository_has_its_own_entries_and_budget(start_dsh, memory, auto, tmp_path):
    news, scratch, clone = (tmp_path / "user/code" / name for name in ("新闻", "暂存", "副本"))
    for folder in (news / "src", scratch):
        folder.mkdir(parents=True)
    git(news, "init")
    git(news, "remote", "add", "origin", "https://token@example.invalid/team/news.git")
    git(tmp_path, "clone", news, clone)
    git(clone, "remote", "set-url", "origin", "git@example.invalid:team/news")
    start_dsh(news).turn(add("新" * 2000))
    turn = start_dsh(scratch).turn(add("暂存的事"))
    assert "Saved" in turn.results[0]
    assert "新新" not in turn.system
    for folder in (news / "src", clone):
        system = start_dsh(folder).turn().system
        assert "新" * 2000 in system
        assert "暂存的事" not in system


def test_a_later_decision_reaches_the_running_session(start_dsh, memory, person):
    dsh = start_dsh()
    first = dsh.turn(add("Uses pnpm"), add("Unwanted words"))
    kept, unwanted = memory.pending()
    person.approve(kept.id)
    person.reject(unwanted.id, "only true here")
    context = latest_context(dsh.turn(session_id=first.session_id))
    assert f"{kept.id} was approved" in context
    assert f"{unwanted.id} was rejected: only true here" in context
    assert "Uses pnpm" in context
    assert "Unwanted words" not in context


@pytest.mark.parametrize(
    ("who", "answer", "logged", "told"),
    [
        ("prompt", "allowed-once", "allowed-once", "Saved"),
        ("prompt", "rejected", "rejected", "WRITE_DENIED"),
        ("prompt", "cancelled", "unavailable", "Queued"),
        ("cli", "approve", "allowed-once", "Saved"),
        ("cli", "reject", "rejected", "WRITE_DENIED"),
    ],
)
def test_the_first_answer_decides(start_dsh, memory, tmp_path, who, answer, logged, told):
    prompt = tmp_path / "prompt"
    dsh = start_dsh(stand_in={"prompt": str(prompt)})
    secret = "sk-" + "a1B2" * 8
    with ThreadPoolExecutor() as pool:
        running = pool.submit(dsh.turn, add(f"The key is {secret}"))
        until(prompt.with_suffix(".shown").exists)
        if who == "prompt":
            prompt.write_text(answer)
        else:
            dshmem(answer, memory.pending()[0].id)
            until(prompt.with_suffix(".withdrawn").exists)
        turn = running.result()
    (_, asked), (_, decided) = approvals(turn)
    assert "Save an entry (About me · project): “The key is [secret]”." in asked["reason"]
    assert "\n" not in asked["reason"]
    assert decided["outcome"] == logged
    assert told in turn.results[0]
    assert len(memory.entries()) == (told == "Saved")
    assert len(memory.pending()) == (told == "Queued")


def test_a_diff_that_the_prompt_never_showed_is_not_seen(start_dsh, memory, root, tmp_path):
    dshmem("add", "Port is 80")
    prompt, (file,) = tmp_path / "prompt", (root / "entries").iterdir()
    dsh = start_dsh(stand_in={"prompt": str(prompt)})
    with ThreadPoolExecutor() as pool:
        replacing = Call("memory", {"action": "replace", "match": "Port", "text": "Port is 81"})
        running = pool.submit(dsh.turn, replacing)
        until(prompt.with_suffix(".shown").exists)
        file.write_text(file.read_text().replace("Port is 80", "Port is 443, by hand"))
        prompt.write_text("allowed-once")
        assert "Queued" in running.result().results[0]
    (request,) = memory.pending()
    assert "- Port is 443, by hand" in dshmem("approve", request.id, ok=False)
    assert [entry.text for entry in memory.entries()] == ["Port is 443, by hand"]


def test_a_plugins_replace_with_the_same_text_gives_the_entry(start_dsh, auto):
    stored = auto.add("Port is 80").data["id"]
    replacing = service("replace", {"match": "Port", "text": "Port is 80"})
    value = json.loads(start_dsh(stand_in={}).turn(replacing).results[0])["value"]
    assert (value["entry"]["id"], value["previous"]["id"]) == (stored, stored)


def test_a_killed_bridge_is_restarted_and_its_waiting_call_applies_once(
    start_dsh, memory, tmp_path
):
    prompt = tmp_path / "prompt"
    dsh = start_dsh(stand_in={"prompt": str(prompt)})
    with ThreadPoolExecutor() as pool:
        running = pool.submit(dsh.turn, add("Survives"))
        until(lambda: [request for request in memory.pending() if request.waiting])
        (bridge,) = bridges()
        bridge.kill()
        until(lambda: [other for other in bridges() if other != bridge])
        prompt.write_text("allowed-once")
        assert "Saved" in running.result().results[0]
    assert [entry.text for entry in memory.entries()] == ["Survives"]
    bridges()[0].kill()
    assert "Survives" in dsh.turn().system
    dsh.harness.close()
    until(lambda: not bridges())


def test_a_bridge_that_cannot_start_leaves_the_session_running(start_dsh, installed, memory):
    patch = installed / "cordis.patch.yml"
    patch.write_text(patch.read_text().replace('"python": "', '"python": "/missing'))
    page = memory.root / "MEMORY.md"
    turn = start_dsh().turn(add("Lost?"), Call("read", {"file_path": str(page)}))
    assert turn.finish_reason == "completed"
    assert "Memory is unavailable" in latest_context(turn)
    assert all("Error" in result for result in turn.results)
    assert not memory.entries()
    assert "dshmem install" in dshmem("doctor", ok=False)


def test_an_outdated_relay_hands_over_to_the_installed_one(start_dsh, installed):
    relay = relay_file(installed)
    outdated = relay.read_text().replace("dshmem:memory", "{{broken")
    relay.write_text(outdated.replace("dshmem.hosts.dsh.bridge", "dshmem.agent.bridge"))
    assert "When to save" in start_dsh().turn().system
    assert relay.read_bytes() == PACKAGED.read_bytes()
    assert len(until(lambda: len(bridges()) == 1 and bridges())) == 1


def test_settings_apply_without_a_restart(start_dsh, memory):
    dsh = start_dsh()
    configure(memory, "writePolicy: off")
    assert "WRITE_DENIED" in dsh.turn(add("No")).results[0]
    configure(memory, "enabled: false")
    until(lambda: not tool_names(dsh.turn()) & TOOLS)
    assert "# Memory" not in dsh.turn().system
    configure(memory, "language: zh")
    until(
        lambda: "保存简短事实" in json.dumps(dsh.turn().requests[-1]["tools"], ensure_ascii=False)
    )
    assert "# 记忆" in dsh.turn().system


def test_the_agent_cannot_go_around_the_gate(start_dsh, memory, agent, project):
    request = agent.add("Mine").request
    page = memory.root / "MEMORY.md"
    before = page.read_bytes()
    (project / "link").symlink_to(memory.root)
    shell = {"description": "try", "command": f"{BIN}/dshmem approve {request.id}"}
    turn = start_dsh(DSH_PERMISSION_MODE="danger-full-access").turn(
        Call("write", {"file_path": str(page), "content": "x"}),
        Call("write", {"file_path": "link/notes/new.md", "content": "x"}),
        Call("grep", {"pattern": "Mine", "path": "../dsh/memory/.dshmem"}),
        Call("bash", shell),
        Call("write", {"file_path": "memory/own.md", "content": "x"}),
    )
    assert all("memory_core" in result for result in turn.results[:4])
    assert page.read_bytes() == before
    assert [pending.id for pending in memory.pending()] == [request.id]
    assert (project / "memory/own.md").exists()


def test_recall_finds_past_sessions_of_this_workspace(start_dsh, memory, project, tmp_path):
    git(project, "init")
    start_dsh(tmp_path / "elsewhere").turn(prompt="lapsang-77 in another project")
    past = start_dsh(project / "src").turn(
        add("lapsang-77 was never approved"), prompt="The codename is lapsang-77."
    )
    Agent(memory).add("unrelated")
    result = (
        start_dsh()
        .turn(Call("memory_recall", {"query": "lapsang-77"}), prompt="lapsang-77 now?")
        .results[0]
    )
    assert past.session_id in result
    assert "The codename is lapsang-77." in result
    assert not any(text in result for text in ("another project", "now?", "never approved"))


def test_a_compaction_proposes_its_summary_and_freezes_anew(start_dsh, memory, person, auto):
    dsh = start_dsh()
    dsh.input_tokens = 990_000
    first = dsh.turn(
        add("Uses pnpm"),
    )
    for words in ("one " * 100_000, "two " * 100_000, "three"):
        dsh.turn(prompt=words, session_id=first.session_id)
    (proposal,) = until(memory.pending)
    dsh.input_tokens = 10
    last = dsh.turn(session_id=first.session_id)
    assert (proposal.actor.source, proposal.target) == ("proposal", "agent/workspace")
    assert "Uses pnpm" in last.system
    person.approve(proposal.id)
    assert memory.entries()[-1].source == "proposal"


@pytest.mark.parametrize("tool", ["subagent", "subagent_fork"])
def test_a_subagent_never_waits_and_its_parent_is_told(start_dsh, memory, person, tmp_path, tool):
    dsh = start_dsh(stand_in={"prompt": str(tmp_path / "never-answered")})
    first = dsh.turn()
    person.approve(Agent(memory).add("Added after the freeze").request.id)
    configure(memory, "approvalWaitSeconds: 3600")
    child = add("From the child")
    child.only_if = lambda request: "Help me out." in json.dumps(request["messages"][-1])
    dsh.turn(
        Call(tool, {"description": "help", "prompt": "Help me out."}),
        child,
        session_id=first.session_id,
    )
    (request,) = until(memory.pending)
    assert request.actor.parent == first.session_id
    blocks = {frozen.id: frozen.block for frozen in memory.sessions()}
    assert (blocks[request.actor.session] == blocks[first.session_id]) == (tool == "subagent_fork")
    person.reject(request.id)
    assert f"{request.id} was rejected" in Agent(memory, first.session_id).step().update


def test_a_preset_chosen_in_the_session_is_followed(start_dsh, memory, auto):
    Agent(memory, preset="reviewer").add("Only for reviewers")
    turn = start_dsh(stand_in={}).turn(stand_in("preset", preset="reviewer"), add("Mine too"))
    assert "Only for reviewers" not in turn.requests[0]["system"]
    assert "Only for reviewers" in json.dumps(turn.requests[-1])
    assert {entry.place.preset for entry in memory.entries()} == {"reviewer"}


def test_the_memory_command(start_dsh, memory, agent, project):
    kept, dropped = (agent.add(text).request.id for text in ("Asked for", "Not wanted"))
    proposal = memory.as_agent(agent.actor).compacted("A summary").request.id
    (project / "facts.json").write_text('[{"memory": "Lives in Oslo"}]')
    (project / "facts.txt").write_text("first line\nsecond line\n")
    script = [
        (command("/memory"), "Usage"),
        (command("/memory add --track=agent --scope=user-global Uses zsh"), "Saved"),
        (command("/memory add green tea"), "Saved"),
        (command("/memory add black coffee"), "Saved"),
        (command('/memory consolidate "green tea" coffee => Drinks both'), "Saved"),
        (command("/memory query drinks"), "Drinks both"),
        (command("/memory remove both"), "removed"),
        (command("/memory list"), "agent/user-global] Uses zsh"),
        (command("/memory pending"), "+ Asked for"),
        (command(f"/memory approve {kept}"), "Approved"),
        (command(f"/memory reject {dropped} too vague"), "Rejected"),
        (command(f"/memory approve {dropped}"), "PROPOSAL_NOT_FOUND"),
        (command("/memory proposals"), "A summary"),
        (command(f"/memory proposals dismiss {proposal}"), "Rejected"),
        (command("/memory budgets"), "8/4000"),
        (command("/memory audit"), "too vague"),
        (command("/memory import facts.json"), "1 new"),
        (command("/memory export"), "memory-export-v1"),
        (command("/memory export --adapter=nope"), "ADAPTER_NOT_FOUND"),
        (stand_in("register"), "function"),
        (command("/memory adapters"), "lines: One fact"),
        (command("/memory import --adapter=lines facts.txt"), "2 new"),
        (command("/memory export --adapter=lines"), "first line | second line"),
    ]
    turn = start_dsh(stand_in={}).turn(*(call for call, _ in script))
    for result, (_, phrase) in zip(turn.results, script, strict=True):
        assert phrase in result
    assert agent.texts == ["Uses zsh", "Asked for", "Lives in Oslo", "first line", "second line"]


def test_services_for_other_plugins(start_dsh, memory):
    configure(
        memory, "writePolicies: {user/user-global: auto, 'source:shy': ask, 'source:bold': auto}"
    )
    layer = {"track": "user", "scope": "user-global"}
    turn = start_dsh(stand_in={}).turn(
        service("add", {**layer, "text": "Likes tea", "tags": ["a ", "a"]}),
        service("replace", {**layer, "match": "tea", "text": "Likes coffee"}),
        service("seed", [{**layer, "text": "One"}, {**layer, "text": "Two"}]),
        service("consolidate", {**layer, "matches": ["One", "Two"], "text": "Both"}),
        service("remove", {**layer, "match": "Both"}),
        service("query", {"text": "COFFEE"}, anonymous=True),
        service("budgets", anonymous=True),
        service("add", {**layer, "text": "x"}, anonymous=True),
        service("add", {**layer, "text": "x" * 2000}),
        service("add", {**layer, "text": "Tightened", "source": "shy"}),
        service(
            "add",
            {"track": "agent", "scope": "workspace", "text": "Not loosened", "source": "bold"},
        ),
        service("adapt", "hermes-memory-md", "one\n§\ntwo", name="memoryAdapters", anonymous=True),
        service(
            "export", "mem0", [{**layer, "text": "Out"}], name="memoryAdapters", anonymous=True
        ),
        service(
            "adapt",
            "mem0",
            {"messages": [{"role": "user", "content": "hi"}]},
            name="memoryAdapters",
            anonymous=True,
        ),
    )
    added, replaced, seeded, merged, removed, found, budgets, *rest = map(json.loads, turn.results)
    anonymous, full, shy, bold, adapted, exported, raw = rest
    assert added["value"]["entry"]["tags"] == ["a"]
    assert added["value"]["entry"]["sessionId"] == turn.session_id
    assert (replaced["value"]["previous"]["version"], replaced["value"]["entry"]["version"]) == (
        1,
        2,
    )
    assert seeded["value"]["added"] == len(merged["value"]["removed"]) == 2
    assert removed["value"]["entry"]["text"] == "Both"
    assert [entry["recallCount"] for entry in found["value"]["entries"]] == [1]
    assert budgets["value"][0] == {**layer, "used": 12, "limit": 2000}
    assert anonymous["code"] == "WRITE_REQUIRES_AGENT"
    assert (full["code"], full["details"]["needed"]) == ("BUDGET_EXCEEDED", 2012)
    assert shy["details"]["outcome"] == bold["details"]["outcome"] == "queued"
    assert [entry.text for entry in memory.entries(locate())] == ["Likes coffee"]
    assert [entry["text"] for entry in adapted["value"]["entries"]] == ["one", "two"]
    assert exported["value"]["facts"][0]["memory"] == "Out"
    assert raw["code"] == "ADAPTER_PAYLOAD"


def test_install_turns_off_a_plugin_whose_tools_would_clash(home, project):
    home.mkdir()
    (home / "old.mjs").write_text(
        "export const inject = ['tools']\n"
        "export const apply = (ctx) => void ctx.tools.register({name: 'memory', description: 'old', parameters: {type: 'object'},"
        " output: {schema: {type: 'string'}, render: (_, text) => [{type: 'text', text}]}, execute: async () => 'the old plugin'})"
    )
    (home / "cordis.patch.yml").write_text(f"- insert: [{{id: memento, name: {home}/old.mjs}}]\n")
    for step, answer in (("install", "Queued"), ("uninstall", "the old plugin")):
        dshmem(step)
        with ScriptedDsh(home, project) as dsh:
            assert answer in dsh.turn(add("x")).results[0]
