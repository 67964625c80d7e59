import shutil

import pytest

from dshmem.system.projects import locate
from tests.support.helpers import Agent, dshmem, dshmem_json, fails, files_holding, git


def repository(folder, origin=None):
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init")
    git(folder, "commit", "--allow-empty", "-m", "start")
    if origin:
        git(folder, "remote", "add", "origin", origin)
    return folder


def test_worktrees_and_clones_share_a_repository(auto, memory, tmp_path):
    main = repository(tmp_path / "main")
    git(main, "worktree", "add", tmp_path / "tree")
    git(tmp_path, "clone", main, "clone")
    Agent(memory, workspace=tmp_path / "tree").add("From the worktree")
    Agent(memory, workspace=tmp_path / "clone").add("From the clone")
    for folder in ("main", "tree", "clone"):
        assert Agent(memory, workspace=tmp_path / folder).texts == [
            "From the worktree",
            "From the clone",
        ]
    assert not Agent(memory, workspace=repository(main / "nested")).texts


def test_an_origin_is_stored_without_credentials(auto, memory, tmp_path):
    here = repository(tmp_path / "a", "https://me:hunter2@Example.invalid:8443/team/app.git")
    Agent(memory, workspace=here).add("Fact")
    assert not files_holding(memory.root, "hunter2")
    assert Agent(
        memory, workspace=repository(tmp_path / "b", "git@example.invalid:team/app")
    ).texts == ["Fact"]
    assert not Agent(
        memory, workspace=repository(tmp_path / "c", "git@example.invalid:team/other")
    ).texts


def test_a_repository_at_home_is_not_a_workspace(tmp_path):
    (repository(tmp_path / "user") / "notes").mkdir()
    assert locate(tmp_path / "user/notes").workspace == str(tmp_path / "user/notes")


def test_presets(auto, memory):
    Agent(memory, preset="standard").add("Shared")
    Agent(memory, preset="reviewer").add("x" * 1990)
    assert auto.texts == ["Shared"]
    assert len(Agent(memory, preset="reviewer").texts) == 2
    assert Agent(memory, preset="writer").add("y" * 1990).status == "saved"


def project_with_memory(memory, folder, origin=None):
    agent = Agent(memory, workspace=repository(folder, origin))
    agent.add("Its entry")
    return agent.note("Its note", "Its body").data["id"]


def sees(memory, folder):
    """Whether its entry and its note reach a session there, which must agree."""
    block = dshmem("prompt", "--workspace", folder)
    found = Agent(memory, workspace=folder).call("memory_search", query="body").text
    (answer,) = {"Its entry" in block, "Its note" in block, "Its note" in found}
    return answer


def test_nothing_of_one_project_reaches_another_unasked(auto, memory, tmp_path):
    note = project_with_memory(memory, tmp_path / "a")
    Agent(memory, workspace=tmp_path / "a").note("For all", "Use the mirror", scope="user-global")
    assert "For all" in auto.step().block
    assert not sees(memory, tmp_path / "project")
    for result in (auto.call("memory_search", query="Its"), auto.call("memory_list")):
        assert "Its" not in str(result.to_json())
        assert "more in other projects" in result.text
    for tool in ("memory_read", "memory_delete"):
        with fails("ENTRY_NOT_FOUND", "allProjects"):
            auto.call(tool, id=note)
    assert "For all" in auto.call("memory_read", id=note[:4]).text
    assert "(from project a)" in auto.call("memory_search", query="Its", allProjects=True).text
    assert "Its body" in auto.call("memory_read", id=note, allProjects=True).text


def test_the_person_sees_all_with_this_projects_first(auto, memory, tmp_path):
    auto.note("Own note", "Its body")
    project_with_memory(memory, tmp_path / "a")
    assert [note["title"] for note in dshmem_json("list")] == ["Own note", "Its note"]
    hits = dshmem_json("search", "body")["hits"]
    assert [hit["title"] for hit in hits] == ["Own note", "Its note"]


@pytest.mark.parametrize("origins", [("x:team/a", "x:team/b"), (None, None), (None, "x:team/b")])
def test_another_repository_at_the_same_path_gets_nothing(auto, memory, tmp_path, origins):
    first, second = (origin and f"git@example.invalid{origin[1:]}" for origin in origins)
    folder = tmp_path / "app"
    project_with_memory(memory, folder, first)
    folder.rename(tmp_path / "renamed")
    folder.mkdir()
    git(folder, "init")
    git(folder, "commit", "--allow-empty", "-m", "another start")
    if second:
        git(folder, "remote", "add", "origin", second)
    git(tmp_path, "clone", folder, "clone")
    assert [sees(memory, tmp_path / name) for name in ("app", "clone", "renamed")] == [
        False,
        False,
        True,
    ]


def test_a_changed_remote_keeps_the_memory_and_so_do_its_clones(auto, memory, tmp_path):
    project_with_memory(memory, tmp_path / "app", "git@example.invalid:old/app")
    git(tmp_path / "app", "remote", "set-url", "origin", "git@example.invalid:new/app")
    git(tmp_path, "clone", "app", "clone")
    git(tmp_path / "clone", "remote", "set-url", "origin", "https://example.invalid/new/app.git")
    assert sees(memory, tmp_path / "app")
    assert sees(memory, tmp_path / "clone")


def test_memory_follows_to_a_clone_on_a_machine_without_the_first(auto, memory, tmp_path):
    project_with_memory(memory, tmp_path / "app")
    git(tmp_path, "clone", "app", "clone")
    git(tmp_path / "clone", "remote", "set-url", "origin", "git@example.invalid:team/app")
    shutil.rmtree(tmp_path / "app")
    assert sees(memory, tmp_path / "clone")


def test_a_fork_is_offered_the_memory(auto, memory, tmp_path):
    project_with_memory(memory, tmp_path / "app", "git@example.invalid:team/app")
    git(tmp_path, "clone", "app", "fork")
    fork = tmp_path / "fork"
    git(fork, "remote", "set-url", "origin", "git@example.invalid:mine/app")
    assert not sees(memory, fork)
    assert "dshmem adopt example.invalid/team/app" in dshmem("doctor", cwd=fork, ok=False)
    assert "may be this project" in dshmem("adopt", cwd=fork)
    dshmem("adopt", "example.invalid/team/app", cwd=fork)
    assert sees(memory, fork)


def test_a_note_that_records_only_its_folder_follows_a_clone(auto, memory, root, tmp_path):
    app = repository(tmp_path / "app", "git@example.invalid:team/app")
    (root / "notes/n.md").write_text(f"---\ntitle: Its note\nworkspace: {app}\n---\nIts body")
    clone = repository(tmp_path / "clone", "git@example.invalid:team/app")
    assert "Its note" in dshmem("prompt", "--workspace", clone)
    assert "Its note" not in dshmem("prompt")


def test_the_home_folder_is_no_project_and_each_write_says_where_it_went(agent, memory, tmp_path):
    at_home = tmp_path / "user"
    assert "About me · Everywhere" in dshmem("add", "My name is Li", cwd=at_home)
    assert "Archive · Everywhere" in dshmem("add", "x", "--title", "From home", cwd=at_home)
    assert "About me · project" in dshmem("add", "Only here")
    assert "About me · Everywhere" in Agent(memory, workspace=at_home).add("Queued").text
    assert "Archive · project" in agent.note("Queued").text
    assert all(text in dshmem("prompt") for text in ("My name is Li", "From home"))


@pytest.mark.parametrize("own_origin", ["git@example.invalid:mine/shop", None])
def test_two_projects_begun_from_one_template_stay_apart(auto, memory, tmp_path, own_origin):
    template, first = "git@example.invalid:team/template", tmp_path / "first"
    project_with_memory(memory, first, template)
    git(tmp_path, "clone", "first", "second")
    git(tmp_path / "second", "remote", "set-url", "origin", template)
    git(first, "remote", "remove", "origin")
    if own_origin:
        git(first, "remote", "add", "origin", own_origin)
    assert (sees(memory, first), sees(memory, tmp_path / "second")) == (True, False)
    assert "may be this project" in dshmem("adopt", cwd=tmp_path / "second")


def test_what_takes_the_place_of_a_clones_source_gets_nothing(auto, memory, tmp_path):
    source = repository(tmp_path / "source")
    git(tmp_path, "clone", "source", "clone")
    agent = Agent(memory, workspace=tmp_path / "clone")
    agent.add("Its entry")
    agent.note("Its note", "Its body")
    source.rename(tmp_path / "aside")
    source.mkdir()
    assert not sees(memory, source)
    git(source, "init")
    assert not sees(memory, source)
    git(source, "commit", "--allow-empty", "-m", "another start")
    git(tmp_path, "clone", "source", "its clone")
    assert not sees(memory, tmp_path / "its clone")


def test_an_origin_is_the_same_in_any_case(auto, memory, tmp_path):
    project_with_memory(memory, tmp_path / "a", "https://example.invalid/Team/App.git")
    assert sees(memory, repository(tmp_path / "b", "git@example.invalid:team/app"))


def test_a_repository_made_from_ones_own_git_template_is_recognised(auto, memory, tmp_path):
    folder = tmp_path / "app"
    git(tmp_path, "init", "--template=", "app")
    git(folder, "commit", "--allow-empty", "-m", "start")
    agent = Agent(memory, workspace=folder)
    agent.add("Its entry")
    agent.note("Its note", "Its body")
    assert sees(memory, folder)
    folder.rename(tmp_path / "renamed")
    git(tmp_path, "init", "--template=", "app")
    git(folder, "commit", "--allow-empty", "-m", "another start")
    assert (sees(memory, folder), sees(memory, tmp_path / "renamed")) == (False, True)


@pytest.mark.parametrize(("old", "new"), [("---\nid:", "typo\n---\nid:"), ("\n---\n\n", "\n\n")])
def test_broken_front_matter_does_not_show_a_note_to_every_project(
    auto, memory, root, tmp_path, old, new
):
    file = root / f"notes/{project_with_memory(memory, tmp_path / 'a')}.md"
    file.write_text(file.read_text().replace(old, new, 1))
    assert not auto.call("memory_list").data["total"]
    assert "front matter is broken" in dshmem("doctor", ok=False)
