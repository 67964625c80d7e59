"""What tidy finds, what it leaves alone, and what settles a finding."""

import shutil
import sqlite3

import pytest

from dshmem import Memory
from dshmem.domain.findings import Remedy
from dshmem.domain.limits import MAX_TAGS
from dshmem.domain.syncing import THIS_MACHINE
from dshmem.errors import Code
from dshmem.system.projects import locate
from tests.support.helpers import (
    Agent,
    configure,
    dshmem,
    dshmem_json,
    fails,
    files_holding,
    git,
    memory_files,
    write_note,
)

LONG_AGO = "2020-01-01T00:00:00.000Z"


def save(agent, result):
    """Whether or not the gate held it as a repeat."""
    request = result.request
    return agent.memory.as_person().approve(request.id).row.item if request else result.data["id"]


def findings(memory, kind=None):
    return [one for one in memory.tidy(locate()).findings if kind in (None, one.kind)]


def make_repository(folder, *files):
    folder.mkdir(exist_ok=True)
    git(folder, "init")
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"the text of {name}\n")
    git(folder, "add", ".")
    git(folder, "commit", "--allow-empty", "-m", folder.name)


@pytest.fixture
def repository(project):
    make_repository(
        project, "scripts/ship.sh", "old.cfg", "web/src/app.ts", "docs/部署.md", "keep.md"
    )
    (project / ".gitignore").write_text("secrets/\n")
    (project / "package.json").write_text('{"scripts": {"build": "tsc"}}')
    (project / "Makefile").write_text("lint test: deps\n\techo deploy\n")
    (project / "tools").mkdir()
    git(project, "mv", "scripts/ship.sh", "tools/publish.sh")
    git(project, "commit", "-m", "move")
    git(project, "mv", "tools/publish.sh", "tools/release.sh")
    git(project, "rm", "old.cfg", "docs/部署.md")
    return project


def test_a_new_store_is_tidy(memory):
    assert dshmem_json("tidy") == []
    assert "Nothing to tidy" in dshmem("tidy")
    assert "words only" in dshmem("tidy")


def test_missing_paths_and_scripts(repository, auto, memory):
    dead = {
        "Ship with scripts/ship.sh.": "scripts/ship.sh was renamed to tools/release.sh",
        "发版时运行./scripts/ship.sh即可": "./scripts/ship.sh was renamed to ./tools/release.sh",
        "Settings are in `old.cfg`": "old.cfg is not in the project",
        "详见docs/部署.md。": "docs/部署.md is not in the project",
        f"See {repository}/web/gone.ts:12": f"{repository}/web/gone.ts is not in the project",
        "Seed with pnpm run db:seed": "pnpm run db:seed is not in the project",
        "Then run make deploy": "make deploy is not in the project",
    }
    alive = """
        See https://example.invalid/docs/gone.md and example.invalid/a/b.js for CI/CD and/or I/O.
        The proxy reads /etc/nginx/gone.conf, ~/.config/x/y.toml and box:scripts/other.sh.
        Match web/**/*.spec.ts, src/<name>/index.ts and $ROOT/scripts/a.sh. Node.js/React.js, v1.2.
        It builds dist/main.js from src/app.ts, with secrets/key.pem; rebase on origin/main.
        On the staging server, scripts/rotate.sh does it. scripts/ship.sh was removed in May.
        Be careful with make targets. Build with make instead. It compiles to src/app.js.
        Run make lint, `make test` and npm run build, then make sure of keep.md."""
    reasons = {
        save(auto, auto.note(f"n{at}", text)): why for at, (text, why) in enumerate(dead.items())
    }
    save(auto, auto.note("Alive", alive))
    found = findings(memory, "dead-path")
    assert {one.parts[0].id: one.reason(memory.say) for one in found} == reasons


def test_a_rename_is_followed_and_a_recall_tells_of_it(repository, auto, memory, person):
    text = "To ship the zebra widget run scripts/ship.sh, never on the server's x/scripts/ship.sh."
    note = save(auto, auto.note("Shipping the zebra widget", text.replace(", never", ". Never")))
    message = "how do we ship the zebra widget?"
    assert "scripts/ship.sh was renamed to tools/release.sh" in dshmem("recall", message)
    person.settle(findings(memory)[0], Remedy.FOLLOW_RENAME)
    assert "run tools/release.sh." in memory.read(note).text
    assert "x/scripts/ship.sh" in memory.read(note).text
    assert not findings(memory)
    assert "Out of date" not in dshmem("recall", message)


def test_the_page_cites_a_path_only_if_a_project_once_had_it(repository, auto, memory):
    auto.core("Projects", "- Ship with scripts/ship.sh\n- The blog's theme is src/theme.css")
    assert [one.parts[0].text for one in findings(memory)] == ["- Ship with scripts/ship.sh"]


def test_a_project_is_orphaned_only_if_it_is_gone(auto, memory, root, tmp_path):
    ids = {}
    for name in ("deleted", "moved"):
        make_repository(tmp_path / name, "src/a.py")
        ids[name] = Agent(memory, name, tmp_path / name).add(f"{name}: see src/a.py").data["id"]
    shutil.rmtree(tmp_path / "deleted")
    (tmp_path / "moved").rename(tmp_path / "renamed")
    synced = write_note(root, "synced", "From the laptop", "See src/b.py.", created="2100-01-01")
    place = "workspace: /Users/someone/site\norigin: example.invalid/site\ntags:"
    synced.write_text(synced.read_text().replace("tags:", place))
    assert [(one["kind"], one["ids"]) for one in dshmem_json("tidy")] == [
        ("orphaned", [ids["deleted"]])
    ]
    memory.as_person().settle(findings(memory)[0], Remedy.ARCHIVE)
    assert not findings(memory)
    assert len(memory.entries()) == 1


def test_a_read_is_use_and_a_listing_is_not(agent, memory, root):
    for name in ("otter", "heron", "lynx"):
        write_note(root, name, name, name, created=LONG_AGO)
    agent.call("memory_list")
    agent.step()
    agent.call("memory_read", id="otter")
    dshmem("read", "heron")
    assert [(one["kind"], one["ids"]) for one in dshmem_json("tidy")] == [("unused", ["lynx"])]


def test_only_what_one_session_sees_can_repeat(auto, memory, tmp_path):
    (tmp_path / "other").mkdir()
    other = Agent(memory, "s2", tmp_path / "other")
    for agent in (auto, other):
        agent.add("The dev server listens on port 3000")
        agent.note("Release", "Tag it, then push the tag.")
    auto.core("Environment", "- staging host: 10.0.0.1\n- prod host: 10.0.0.2")
    assert not findings(memory)
    other.add("The dev server listens on port 4000", scope="user-global")
    assert [one.kind for one in findings(memory)] == ["overlap", "overlap"]


@pytest.mark.parametrize(
    ("remedy", "left"),
    [
        (Remedy.KEEP_FIRST, ["Logs are kept for 30 days"]),
        (Remedy.KEEP_SECOND, ["Logs are kept for 90 days"]),
        (Remedy.ARCHIVE, ["Logs are kept for 90 days"]),
        (Remedy.REWRITE, ["Logs last a year"]),
        (Remedy.ACCEPT, ["Logs are kept for 30 days", "Logs are kept for 90 days"]),
    ],
)
@pytest.mark.parametrize("on_page", [False, True])
def test_each_remedy_is_one_change_that_undo_takes_back(
    auto, memory, person, remedy, left, on_page
):
    for text in ("Logs are kept for 30 days", "Logs are kept for 90 days"):
        auto.core("Environment", f"- {text}") if on_page else auto.add(text)
    before = memory_files(memory.root)
    (finding,) = findings(memory)
    person.settle(finding, remedy, "Logs last a year")
    lines = [line.removeprefix("- ") for line in memory.item("Environment").text.splitlines()]
    assert lines + auto.texts == left
    assert len(memory.notes()) == (remedy is Remedy.ARCHIVE)
    assert not findings(memory)
    person.undo()
    assert memory_files(memory.root) == before
    assert findings(memory) == [finding]


def test_archiving_or_merging_a_duplicate_takes_nothing_from_other_projects(auto, memory, person):
    auto.add("Reply in Chinese", scope="user-global")
    save(auto, auto.add("Please reply in Chinese."))
    (finding,) = findings(memory)
    for remedy in (Remedy.ARCHIVE, Remedy.REWRITE):
        person.settle(finding, remedy, "Reply in Chinese")
        assert [entry.layer for entry in memory.entries()] == ["user/user-global"]
        person.undo()


def test_an_overlap_says_which_one_other_projects_see(auto, memory):
    auto.add("Logs are kept for 30 days")
    auto.add("Logs are kept for 90 days", scope="user-global")
    listing = dshmem("tidy")
    assert "Removing the second takes it from other projects" in listing
    assert "Removing the first" not in listing


@pytest.mark.parametrize("remedy", [Remedy.REWRITE, Remedy.ARCHIVE])
def test_what_is_kept_to_this_machine_stays_so(auto, memory, person, remedy):
    auto.core("Environment", "- Logs are kept for 30 days")
    tags = [*(f"t{number}" for number in range(MAX_TAGS - 1)), THIS_MACHINE]
    auto.add("Logs are kept for 90 days", tags=tags)
    person.settle(findings(memory)[0], remedy, "Logs are kept for 30 or 90 days")
    (item,) = [*memory.entries(), *memory.notes()]
    assert THIS_MACHINE in item.tags
    assert "90" not in memory.item("Environment").text


def test_fine_lasts_until_either_changes(auto, memory, person):
    configure(memory, "writePolicy: auto\nauditRetentionDays: 1")
    auto.add("Logs are kept for 30 days")
    auto.add("Logs are kept for 90 days")
    (shown,) = findings(memory)
    person.settle(shown, Remedy.ACCEPT)
    with sqlite3.connect(memory.home / "dshmem" / "ledger.db") as ledger:
        ledger.execute("UPDATE audit SET ts = 1")
    auto.add("Likes tea")
    assert len(memory.audit()) == 2
    assert dshmem_json("tidy") == []
    auto.replace("90", "Logs are kept for 91 days")
    assert len(findings(memory)) == 1
    with fails(Code.CONFLICT):
        person.settle(shown, Remedy.KEEP_FIRST)


def test_a_line_is_not_dropped_from_above_its_own_sub_items(auto, memory):
    dshmem("add", "--section", "Rules", "--", "- Always:\n- Never on Fridays:\n  - deploy")
    dshmem("add", "--scope", "user-global", "Never on Fridays")
    (finding,) = findings(memory)
    keep_entry = Remedy.KEEP_SECOND if finding.parts[0].kind == "core" else Remedy.KEEP_FIRST
    with fails(Code.INVALID_INPUT, "Edit the section"):
        memory.as_person().settle(finding, keep_entry)


def test_a_bullet_that_is_wrapped_is_one_fact(auto, memory, person):
    wrapped = "- Logs of the billing service\n  are kept for 30 days"
    dshmem("add", "--section", "Rules", "--", f"{wrapped}\n- Likes tea")
    dshmem("add", "--scope", "user-global", "Logs of the billing service are kept for 90 days")
    (finding,) = findings(memory)
    assert finding.parts[0].text == wrapped
    person.settle(finding, Remedy.KEEP_SECOND)
    assert memory.item("Rules").text == "- Likes tea"


def test_a_full_layer_shows_sizes_and_what_would_be_freed(auto, memory):
    configure(memory, "writePolicy: auto\nbudgets: {user: {workspace: 60}}")
    for text in ("Logs are kept for 30 days", "Logs are kept for 365 days", "Likes tea"):
        auto.add(text)
    (layer,) = memory.tidy(locate()).full
    assert ([len(part.text) for part in layer.parts], layer.freeable) == ([26, 25, 9], 25)
    assert "60 of 60 characters; settling the findings would free 25" in dshmem("tidy")


def test_forget_erases_what_tidy_kept(repository, auto, memory, person, home):
    note = save(auto, auto.note("Axolotl", "Feed it with scripts/axolotl-feeder.sh daily."))
    (finding,) = findings(memory)
    person.settle(finding, Remedy.ACCEPT)
    assert files_holding(home, finding.key)
    person.forget(memory.plan_forget(note))
    assert not files_holding(home, "axolotl-feeder") + files_holding(home, finding.key)
    assert not files_holding(home / "dshmem", note)
    assert not findings(memory)


def test_meaning_finds_pairs_and_later_looks_follow_changes(with_model, auto, memory, home):
    piano = {save(auto, auto.add(text)) for text in ("用户弹钢琴", "The user plays the piano")}
    notes = [
        ("Release procedure", "Tag the commit, run the release job, upload the wheel."),
        ("Thumbnails", "They are generated by thumbor after an image is uploaded."),
        ("Releasing", "Push to the release branch and CI publishes the wheel automatically."),
        ("How to release", "Push to the release branch; CI then uploads the wheel by itself."),
    ]
    first, _, second, third = (save(auto, auto.note(*note)) for note in notes)

    def pairs():
        with Memory(home) as again:
            report = again.tidy(locate(), patience=60)
        assert report.by_meaning
        return [{part.id for part in one.parts} for one in report.findings]

    assert sorted(pairs(), key=sorted) == sorted(
        [piano, {first, second}, {second, third}], key=sorted
    )
    auto.call("memory_delete", id=second)
    assert sorted(pairs(), key=sorted) == sorted([piano, {first, third}], key=sorted)


def test_the_agent_is_handed_only_its_own_projects_findings(auto, memory, tmp_path):
    (tmp_path / "other").mkdir()
    for agent, subject in ((auto, "Logs"), (Agent(memory, "s2", tmp_path / "other"), "Backups")):
        agent.add(f"{subject} are kept for 30 days")
        agent.add(f"{subject} are kept for 90 days")
    task = memory.as_agent(auto.actor).tidy_task()
    assert (task.findings, "Logs" in task.text, "Backups" in task.text) == (1, True, False)
