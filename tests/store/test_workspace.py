from dshmem.system.projects import locate
from tests.support.helpers import Agent, files_holding, git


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
