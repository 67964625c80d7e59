"""What two machines did to the same store."""

import platform

import pytest

from dshmem.domain import intent
from dshmem.domain.records import Preset
from dshmem.sync.repository import machine_name
from tests.support.helpers import Agent, configure, dshmem, dshmem_json, git
from tests.support.machines import git_output


def test_joining_keeps_what_both_had(machine, remote, tmp_path):
    one, other = machine("one"), machine("other")
    for each, name in ((one, "vim"), (other, "zsh")):
        each.append("User", f"- Likes {name}\n- Writes Chinese")
        each.entry(f"Uses {name}")
        each.entry("Tests run with pytest", name)
        each.note(f"About {name}", "Body.")
    one.join(remote)
    other.join(remote)
    one.sync()
    assert one.files == other.files
    assert sorted(one.text("User").split("\n")) == [
        "- Likes vim",
        "- Likes zsh",
        "- Writes Chinese",
    ]
    assert one.entries == ["Tests run with pytest", "Uses vim", "Uses zsh"]
    assert ("vim", "zsh") in [entry.tags for entry in one.memory.entries()]
    assert len(one.memory.notes()) == 2
    git(tmp_path, "clone", remote, "clone")
    assert (tmp_path / "clone/MEMORY.md").read_bytes() == one.files["MEMORY.md"]


def test_a_new_store_in_another_language_takes_the_page_as_it_is(
    laptop, machine, remote, monkeypatch
):
    laptop.append("User", "- Likes vim")
    laptop.sync()
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    new = machine("new")
    assert "核心记忆" in new.memory.page().text
    assert new.join(remote).sent == 0
    assert new.files == laptop.files


def test_appends_sections_and_fields_merge(laptop, desk, level):
    laptop.append("User", "- Likes vim")
    note = laptop.note("Deploy", "one\ntwo\nthree", "ops", "old", front_matter="aliases:\n  - ship")
    level()
    laptop.append("User", "- Up early\n- Drinks tea")
    laptop.append("Tools", "- make")
    laptop.edit(note, title="Deploying", tags=["ops"], text="ONE\ntwo\nthree")
    desk.append("User", "- Drinks tea\n- 写中文")
    desk.append("Environment", "- Debian")
    desk.edit(note, tags=["ops", "old", "blog"], text="one\ntwo\nTHREE")
    level()
    assert desk.text("User") == "- Likes vim\n- Up early\n- Drinks tea\n- 写中文"
    assert (desk.text("Tools"), desk.text("Environment")) == ("- make", "- Debian")
    item = desk.memory.item(note)
    assert (item.title, item.tags, item.text) == ("Deploying", ("ops", "blog"), "ONE\ntwo\nTHREE")
    assert b"aliases:\n  - ship\n" in desk.files[item.path]
    assert not desk.memory.pending()


def test_files_as_people_save_them_merge(laptop, desk, level):
    (laptop.root / "notes/随手 记.md").write_bytes("\ufeff# 标题\r\n\r\na\r\nb\r\nc\r\n".encode())
    level()
    for one, old, new in ((laptop, b"a\r", b"A\r"), (desk, b"c\r", b"C\r")):
        file = one.root / "notes/随手 记.md"
        file.write_bytes(file.read_bytes().replace(old, new))
    level()
    assert laptop.files["notes/随手 记.md"] == "\ufeff# 标题\r\n\r\nA\r\nb\r\nC\r\n".encode()


def test_two_notes_with_one_id_are_both_kept(laptop, desk, level):
    moment = 1_790_000_000_000
    assert laptop.note("部署", "甲", created=moment) == desk.note("备份", "乙", created=moment + 1)
    level()
    assert sorted(note.title for note in laptop.memory.notes()) == ["备份", "部署"]


@pytest.mark.parametrize(
    ("choice", "result"),
    [
        ("mine", "- Port 2"),
        ("theirs", "- Port 1"),
        ("both", "- Port 2\n- Port 1"),
        ("edit", "My own words"),
    ],
)
@pytest.mark.parametrize("kind", ["section", "entry", "note"])
def test_a_clash_waits_and_one_decision_settles_it(laptop, desk, level, kind, choice, result):
    name = "Environment"
    if kind == "section":
        laptop.append(name, "- Port 0")
    else:
        name = laptop.entry("- Port 0") if kind == "entry" else laptop.note("Ports", "- Port 0")
    level()
    laptop.edit(name, text="- Port 1")
    laptop.append("User", "- From the laptop")
    desk.edit(name, text="- Port 2")
    desk.append("Projects", "- From the desk")
    for one in (laptop, desk, desk, laptop):
        one.sync()
    assert (laptop.text(name), desk.text(name)) == ("- Port 1", "- Port 2")
    assert (desk.text("User"), laptop.text("Projects")) == ("- From the laptop", "- From the desk")
    (review,) = desk.memory.review()
    assert review.request.flags == ["clash"]
    desk.decide(review, choice)
    level()
    assert laptop.text(name) == result
    assert not laptop.memory.pending() + desk.memory.pending()


@pytest.mark.parametrize("choice", ["mine", "theirs", "both"])
@pytest.mark.parametrize("deleter", ["laptop", "desk"])
def test_an_edit_against_a_deletion_waits(laptop, desk, level, deleter, choice):
    note = laptop.note("Ports", "Port 0")
    level()
    deleting, editing = (laptop, desk) if deleter == "laptop" else (desk, laptop)
    deleting.remove(note)
    editing.edit(note, text="Port 1")
    laptop.sync()
    assert desk.sync().waiting == 1
    desk.decide(desk.memory.review()[0], choice)
    level()
    deleted = choice == ("mine" if deleting is desk else "theirs")
    assert [laptop.text(one.id) for one in laptop.memory.notes()] == ([] if deleted else ["Port 1"])


def test_a_card_follows_the_other_machine_and_goes_when_the_two_agree(laptop, desk, level):
    entry = laptop.entry("Port 0")
    level()
    desk.edit(entry, text="Port 2")
    for text, cards in (("Port 1", ["Port 1"]), ("Port 3", ["Port 3"]), ("Port 2", [])):
        laptop.edit(entry, text=text)
        laptop.sync()
        desk.sync()
        assert [request.summary for request in desk.memory.pending()] == cards
    level()


def test_the_persona_travels(laptop, desk, level):
    laptop.person.apply(intent.set_persona(preset=Preset.CONCISE))
    level()
    laptop.person.apply(intent.set_persona(preset=Preset.WARM))
    desk.person.apply(intent.set_persona(enabled=False))
    level()
    assert laptop.memory.persona()[:2] == (False, Preset.WARM)


def test_what_arrives_is_one_change_that_one_undo_takes_back(laptop, desk):
    before = desk.files
    laptop.entry("Uses pnpm")
    laptop.append("User", "- Likes vim")
    laptop.sync()
    laptop.note("Deploy", "Run hugo.")
    laptop.sync()
    report = desk.sync()
    row = desk.memory.audit()[0]
    assert (row.seq, row.action, row.files) == (report.seq, "sync", 3)
    assert row.reason == machine_name(platform.node())
    desk.person.undo()
    assert desk.files == before


def test_a_projects_memory_is_seen_in_its_clone(laptop, desk, level, tmp_path):
    for name, url in (
        ("here", "git@example.com:me/blog.git"),
        ("there", "https://example.com/me/blog"),
    ):
        git(tmp_path, "init", name)
        git(tmp_path / name, "remote", "add", "origin", url)
    for one, name in ((laptop, "here"), (desk, "there")):
        configure(one.memory, "writePolicy: auto")
        Agent(one.memory, workspace=tmp_path / name).add("Uses pnpm")
    Agent(laptop.memory, workspace=tmp_path / "here").add("Deploys with hugo")
    (tmp_path / "here").rename(tmp_path / "not on this machine")
    level()
    assert Agent(desk.memory, workspace=tmp_path / "there").texts == [
        "Uses pnpm",
        "Deploys with hugo",
    ]
    assert Agent(desk.memory).texts == []


def test_from_the_command_line(tmp_path, remote):
    def on(name, *arguments, **options):
        return dshmem("--home", tmp_path / name, *arguments, **options)

    assert "dshmem sync URL" in on("a", "sync", ok=False)
    on("a", "list")
    (tmp_path / "a/memory/MEMORY.md").write_text("## Ports\n- Port 0\n")
    assert "Files sent: 1" in on("a", "sync", "../remote.git")
    assert "dshmem undo" in on("b", "sync", remote)
    for name in "ab":
        (tmp_path / name / "memory/MEMORY.md").write_text(f"## Ports\n- Port {name}\n")
        said = on(name, "sync")
    assert "Waiting for you: 1" in said
    assert "approve takes theirs" in on("b", "pending")
    on("b", "approve", dshmem_json("--home", tmp_path / "b", "pending")[0]["id"], "--both")
    assert dshmem_json("--home", tmp_path / "b", "sync")["sent"] == 1
    on("a", "sync")
    assert on("a", "sync", remote) == "Up to date.\n"
    assert (tmp_path / "a/memory/MEMORY.md").read_text() == "## Ports\n- Port b\n- Port a\n"
    assert "agent" in on("a", "sync", ok=False, env={"DSH_SHELL": "1"})


def test_a_twin_with_front_matter_of_its_own_is_kept(laptop, desk, level):
    laptop.note("Release", "Tag first.")
    file = desk.root / "notes" / "release.md"
    file.parent.mkdir(exist_ok=True)
    file.write_text("---\ntitle: Release\nticket: OPS-7\n---\nTag first.\n", encoding="utf-8")
    level()
    assert b"ticket: OPS-7" in laptop.files["notes/release.md"]


def test_a_renamed_branch_is_followed(laptop, desk, level, machine, remote):
    laptop.entry("Before")
    level()
    git_output(remote, "branch", "--move", "trunk")
    laptop.entry("After")
    level()
    assert machine("new", remote).entries == desk.entries == ["After", "Before"]
    assert git_output(remote, "branch").split() == ["*", "trunk"]
