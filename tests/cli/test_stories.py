"""`dshmem why` and `dshmem sessions`."""

from tests.support.helpers import Agent, configure, dshmem, dshmem_json, files_holding, write_note


def say(agent, message, title="Switch package manager"):
    access = agent.memory.as_agent(agent.actor)
    access.introduce("dsh", title)
    access.hear(message, seconds=60)


def test_why_tells_who_wrote_it_after_what_and_how_it_changed(agent, memory):
    say(agent, "We use pnpm now. My token is sk-" + "a1B2" * 8)
    request = agent.add("Uses pnpm").request
    say(agent, "An unrelated later message")
    dshmem("approve", request.id)
    dshmem("add", "Node 22")
    configure(memory, "writePolicy: auto")
    say(agent, "Tidy that up")
    merged = agent.call(
        "memory", action="consolidate", matches=["pnpm", "22"], text="pnpm, Node 22"
    )
    story = dshmem("why", merged.data["id"])
    for phrase in (
        "by dsh “Switch package manager”, approved by you (cli)",
        "after you said: We use pnpm now. My token is [secret]",
        "by you (cli)",
        "saved without asking",
        "- Uses pnpm",
        "+ pnpm, Node 22",
    ):
        assert phrase in story
    changes = dshmem_json("why", merged.data["id"])["changes"]
    assert [change["message"] for change in changes][1:] == [None, "Tidy that up"]
    assert not files_holding(memory.home, "a1B2")


def test_why_follows_a_section_through_a_rename_and_a_note_to_its_last_use(auto, root):
    auto.core("Tools", "- zsh")
    dshmem("edit", "Tools", "--title", "Shell")
    assert [change["action"] for change in dshmem_json("why", "Shell")["changes"]] == [
        "core-append",
        "core-replace",
    ]
    write_note(root, "by-hand", "By hand", "x")
    assert all(text in dshmem("why", "by-hand") for text in ("outside dshmem", "never been read"))
    auto.call("memory_read", id="by-hand")
    assert "Times read or recalled: 1" in dshmem("why", "by-hand")


def test_sessions_are_listed_told_in_full_and_undone(auto, memory, tmp_path):
    say(auto, "Remember this")
    auto.step()
    auto.call("memory_search", query="package manager")
    auto.add("Uses pnpm")
    configure(memory, "writePolicy: ask")
    Agent(memory, "later-session", tmp_path / "blog").note("Only asked")
    listed = dshmem_json("sessions")
    assert [(s["id"], s["title"], s["lookedUp"], s["saved"], s["waiting"]) for s in listed] == [
        ("later-session", None, 0, 0, 1),
        ("s1", "Switch package manager", 1, 1, 0),
    ]
    assert "Only asked" in dshmem("sessions", "later")
    story = dshmem("sessions", "s1")
    assert all(text in story for text in ("package manager", "+ Uses pnpm", "## When to save"))
    assert "ENTRY_NOT_FOUND" in dshmem("sessions", "nobody", ok=False)
    dshmem("undo", "--session", "s1")
    assert not auto.texts


def test_forget_erases_the_message_and_a_title_made_from_it(auto, memory, home):
    say(auto, "My dog is called Zebra and I prefer tabs", title="My dog is called Zebra and…")
    gone = auto.add("The user has a pet").data["id"]
    auto.add("Prefers tabs")
    other = Agent(memory, "s2")
    say(other, "We use pnpm now")
    kept = other.add("Uses pnpm").data["id"]
    say(other, "Nothing follows this, not even an okapi")
    dshmem("forget", gone, "--yes")
    memory.as_agent(auto.actor).introduce("dsh", "My dog is called Zebra and…")
    assert [files_holding(home, word) for word in ("Zebra", "okapi")] == [[], []]
    assert "We use pnpm now" in dshmem("why", kept)


def test_an_agents_shell_is_not_told_what_the_person_said(auto, monkeypatch):
    entry = auto.add("Uses pnpm").data["id"]
    monkeypatch.setenv("DSH_SHELL", "1")
    assert "DSH_SHELL" in dshmem("why", entry, ok=False)
    assert "DSH_SHELL" in dshmem("sessions", ok=False)
