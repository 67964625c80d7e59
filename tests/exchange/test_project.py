"""A project's memory, shared with a teammate."""

import pytest

from dshmem import Memory
from dshmem.domain.kinds import Scope
from dshmem.domain.moves import move
from dshmem.exchange.local_paths import without_local_paths
from dshmem.system.projects import locate
from tests.support.helpers import Agent, dshmem, fails


@pytest.fixture
def shared(tmp_path):
    """Exports to a file, and returns it."""

    def export():
        file = tmp_path / "project-memory.md"
        file.write_text(dshmem("export", "--project"), encoding="utf-8")
        return file

    return export


@pytest.fixture
def teammate(tmp_path):
    with Memory(tmp_path / "teammate") as memory:
        yield memory


def bring_in(teammate, file):
    plan = teammate.read_import(file, locate(file.parent / "user"))
    teammate.as_person().apply_import(plan)
    return [item.fate for item in plan.items]


def test_it_holds_nothing_of_the_person_or_the_machine(auto, memory, shared, project, tmp_path):
    auto.core("User", "PRIVATE page")
    auto.add("PRIVATE preference")
    moved = memory.item(auto.add("PRIVATE habit, archived by hand").data["id"])
    memory.as_person().apply(move([moved], Scope.PROJECT, auto.actor.place))
    auto.add("PRIVATE everywhere", track="agent", scope="user-global")
    auto.add("PRIVATE laptop", track="agent", tags=["this-machine"])
    auto.note("PRIVATE note", scope="user-global")
    (tmp_path / "other").mkdir()
    Agent(memory, workspace=tmp_path / "other").note("PRIVATE project")
    auto.add(f"运行{project}/build.sh，缓存在 {tmp_path}/user/.cache", track="agent")
    auto.note(f"Logs in {project}", "See /Users/ann/logs, C:\\Users\\ann\\x and /api/users/1.")
    memory.as_person().approve(auto.note("Staging", "The password is " + "hunter2!x9").request.id)
    text = shared().read_text(encoding="utf-8")
    assert [
        part for part in ("PRIVATE", str(tmp_path), "hunter2", "ann", "s1") if part in text
    ] == []
    assert "- 运行./build.sh，缓存在 ~/.cache\n" in text
    assert "### Logs in .\n\nSee ~/logs, ~\\x and /api/users/1.\n" in text


def test_a_later_version_updates(auto, memory, shared, teammate):
    body = "## Steps\n\n<!-- dshmem:entry {} -->\n\\<!-- dshmem:heading -->\n  indented"
    auto.add("Uses pnpm 8\n- always", track="agent", tags=["build"])
    auto.add("Port 80", track="agent")
    auto.note("Deploy", body, tags=["ops"], hints="ship --> 发布")
    assert bring_in(teammate, shared()) == ["add"] * 3
    assert len(teammate.audit()) == 1
    (note,) = teammate.notes()
    assert (note.tags, note.hints, teammate.item(note.id).text) == (("ops",), "ship --> 发布", body)
    assert bring_in(teammate, shared()) == ["known"] * 3
    auto.replace("pnpm", "Uses pnpm 9\n- always")
    auto.note("Deploying", "Run hugo.", id=memory.notes()[0].id)
    assert bring_in(teammate, shared()) == ["update", "known", "update"]
    entries = [(entry.text, entry.tags) for entry in teammate.entries()]
    assert entries == [("Port 80", ()), ("Uses pnpm 9\n- always", ("build",))]
    assert [note.title for note in teammate.notes()] == ["Deploying"]


def test_a_damaged_label_is_named(auto, shared, teammate):
    auto.add("Port 80", track="agent")
    file = shared()
    file.write_text(file.read_text(encoding="utf-8").replace('"key"', "key"), encoding="utf-8")
    with fails("ADAPTER_PAYLOAD", "project-memory.md:7"):
        bring_in(teammate, file)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("/home/张三/bin", "~/bin"),
        (r"日志在C:\Users\张三\logs", r"日志在~\logs"),
        (r"C:\Users\Ann Lee\x", r"~\x"),
        (r'"c:\\users\\ann\\x"', r'"~\\x"'),
        ("/mnt/c/Users/ann/x and /c/Users/ann", "~/x and ~"),
        ("/var/home/ann/x", "~/x"),
        ("在/home/ann目录 and/or /home/ann.", "在~目录 and/or ~."),
        ("example.com/home/feed, GET /users/1", "example.com/home/feed, GET /users/1"),
    ],
)
def test_a_home_folder_of_any_machine_loses_its_name(text, shown):
    assert without_local_paths(text, []) == shown


def test_notes_that_were_about_the_person_stay_out(auto, shared, tmp_path):
    folder = tmp_path / "memory"
    folder.mkdir()
    (folder / "MEMORY.md").write_text("- [Me](user.md)\n- [It](project.md)\n", encoding="utf-8")
    for kind, word in (("user", "PRIVATE "), ("project", "shared ")):
        topic = f"---\nname: {kind}\ntype: {kind}\n---\n{word * 100}\n"
        (folder / f"{kind}.md").write_text(topic, encoding="utf-8")
    dshmem("import", folder, "--format", "claude-code-memory-md")
    auto.note("PRIVATE habit", tags=["archived"])
    text = shared().read_text(encoding="utf-8")
    assert "shared shared" in text
    assert "PRIVATE" not in text


def test_the_file_comes_back_to_its_author(auto, memory, shared, project):
    auto.add(f"Build with {project}/build.sh", track="agent")
    auto.add("Port 80", track="agent")
    auto.note("Logs", f"They are in {project}/logs")
    file = shared()

    def fates():
        plan = memory.read_import(file, locate(project))
        memory.as_person().apply_import(plan)
        return [item.fate for item in plan.items]

    assert fates() == ["known"] * 3
    theirs = file.read_text(encoding="utf-8").replace("Port 80", "Port 81")
    file.write_text(theirs.replace("./logs", "./var"), encoding="utf-8")
    assert fates() == ["known", "update", "differs"]
    assert [entry.text for entry in memory.entries()] == [
        f"Build with {project}/build.sh",
        "Port 81",
    ]
    assert fates() == ["known"] * 3


def test_a_teammates_own_file_of_the_same_name_is_kept(memory, project, shared, teammate):
    for store, text in ((memory, "Run hugo."), (teammate, "Tag first.")):
        file = store.root / "notes" / "deploy.md"
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"---\nworkspace: {project}\n---\n{text}\n", encoding="utf-8")
    teammate.as_person().apply_import(teammate.read_import(shared(), locate(project)))
    texts = {teammate.item(note.id).text for note in teammate.notes()}
    assert texts == {"Run hugo.", "Tag first."}
