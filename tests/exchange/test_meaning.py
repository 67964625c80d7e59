"""An import keeps its meaning, and says what it did not read."""

import json
import re

import pytest

from dshmem.domain.actor import Actor, Source
from dshmem.domain.intent import Action, Intent
from dshmem.domain.kinds import Layer
from dshmem.domain.steps import AddEntry, Provenance
from dshmem.system.projects import locate
from tests.support.helpers import dshmem, dshmem_json, git, write_note

CLAUDE = "claude-code-memory-md"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def texts(plan):
    return [item["text"] for item in plan["items"]]


def fates(plan):
    return [item["fate"] for item in plan["items"]]


def unread(plan):
    return {file["name"]: file["why"] for file in plan["unread"]}


def planned(memory, path):
    return memory.read_import(path, locate()).to_json()


def test_a_prohibition_reaches_the_prompt_as_the_plan_showed_it(project):
    write(project / "CLAUDE.md", "## Never\n- push to main\n")
    plan = dshmem("import", "CLAUDE.md")
    assert "Never:\n    - push to main" in plan
    assert "dsh already loads CLAUDE.md" in plan
    assert "- Never:\n  - push to main" in dshmem("prompt")


@pytest.mark.parametrize("name", ["CLAUDE.md", "USER.md"])
@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (
            "## Never\n### Git\n- push\n### CI\n- skip",
            ["Never › Git:\n- push", "Never › CI:\n- skip"],
        ),
        ("Never\n-----\n\n- push", ["Never:\n- push"]),
        ("- tea\n\nNever:\n\n- push\n- skip", ["tea", "Never:\n\n- push\n- skip"]),
        ("禁止：\n- 推送\n\n- 强推", ["禁止：\n- 推送\n\n- 强推"]),
        ("Never\n- push\n- skip", ["Never\n- push\n- skip"]),
        ("- Never:\n- push\n- skip", ["- Never:\n- push\n- skip"]),
        (
            "**Never**\n\npush\n\nskip\n\n**Do**\n- test",
            ["**Never**\n\npush\n\nskip", "**Do**\n- test"],
        ),
        ("**Never**\n\n**Git**\n- a\n\n**CI**\n- b", ["**Never**\n\n**Git**\n- a\n\n**CI**\n- b"]),
        ("##禁止\n\n推送\n\n强推", ["##禁止\n\n推送\n\n强推"]),
        (
            "## Rules\nDo none of these:\n### Git\n- push",
            ["Rules › Do none of these › Git:\n- push"],
        ),
        ("# CLAUDE.md\n## Empty\n## Never push to main", ["Never push to main"]),
        ("1. one\n2. two", ["1. one\n2. two"]),
        ("<never>\n\n- push\n\n</never>", ["<never>\n\n- push\n\n</never>"]),
        ("- push\n- skip\n\nDo none of the above.", ["- push\n- skip\n\nDo none of the above."]),
        ("- 推送\n\n以上都不允许。", ["- 推送\n\n以上都不允许。"]),
        ("- ❌ Forbidden\n- push", ["- ❌ Forbidden\n- push"]),
        ("NEVER:\n\n***\n\n- push", ["NEVER:\n\n- push"]),
        ("---\nglobs: old/**\n---\n- use var", ["globs: old/**", "old/**:\n- use var"]),
        ("## Never do these:\n\n## Git\n- push", ["Never do these › Git:\n- push"]),
        (
            "# Rules\nAll below is obsolete.\nKept for history.\n\n## Deploy\n- ftp",
            [
                "Rules:\nAll below is obsolete.\nKept for history.",
                "Rules › All below is obsolete. › Deploy:\n- ftp",
            ],
        ),
    ],
)
def test_a_line_stays_with_what_gives_it_meaning(memory, project, name, markdown, expected):
    assert texts(planned(memory, write(project / name, markdown))) == expected


def test_a_heading_between_separators_of_its_own(memory, project):
    file = write(
        project / "USER.md",
        "Tea\n§\n## Never\n§\npush\n§\nskip\n§\n## Do\n- test\n§\n禁止：\n§\n强推",
    )
    assert texts(planned(memory, file)) == [
        "Tea",
        "Never:\npush",
        "Never:\nskip",
        "## Do\n- test",
        "禁止:\n强推",
    ]


def store_fragments(memory, *fragments):
    """As release 0.1.0 imported them."""
    steps = (
        AddEntry(Layer.AGENT_PROJECT, locate(), text, tuple(tags), Provenance(CLAUDE))
        for text, tags in fragments
    )
    memory.as_person().apply(Intent(Action.IMPORT, tuple(steps)))


def test_entries_of_the_first_release_get_their_headings_back(memory, project):
    store_fragments(
        memory,
        ("push to main", ["Never"]),
        ("禁止：", ["Git"]),
        ("强推", ["Git"]),
        ("删除分支", ["Git"]),
        ("Releases are tagged.", ["Git"]),
        ("uses pnpm", ["Build"]),
    )
    prompt = dshmem("prompt")
    for line in (
        "Never: push to main",
        "Git › 禁止: 强推",
        "Git › 禁止: 删除分支",
        "Git: Releases are tagged.",
        "Build: uses pnpm",
    ):
        assert f"\n- {line}\n" in prompt
    assert "- Never: push to main" in dshmem("export", "--format", CLAUDE)
    write(project / "CLAUDE.md", "## Never\n- push to main\n## Build\n- uses pnpm\n- node 22\n")
    assert fates(dshmem_json("import", "CLAUDE.md")) == ["known", "update"]
    assert dshmem("prompt").count("uses pnpm") == 1


def test_half_of_the_layer_stays_free_and_the_rest_is_a_note_for_each_section(memory, project):
    heading = "Configuration options of the command line"
    options = "\n".join(f"- **Option {n}**: turns on feature {n}, and more" for n in range(110))
    small = "".join(f"## Part {n}\n{'x' * 600}\n" for n in range(4))
    write(project / "CLAUDE.md", f"## {heading}\n{options}\n{small}## **{heading}**\n{'y' * 900}")
    dshmem("import", "CLAUDE.md")
    assert [entry.text[:7] for entry in memory.entries()] == ["Part 0:", "Part 1:", "Part 2:"]
    notes = {note.title: memory.read(note.id).text for note in memory.notes()}
    assert notes.keys() == {heading, f"{heading} (2)", "Part 3"}
    assert notes[heading] == f"{heading}:\n{options}"
    assert dshmem_json("import", "CLAUDE.md")["status"] == "unchanged"


def test_a_section_too_large_for_a_note_keeps_its_heading_in_each_part(memory, project):
    lines = [f"- 第 {n} 条{'字' * 200}" for n in range(2000)]
    write(project / "CLAUDE.md", "## Rules\n禁止：\n" + "\n".join(lines))
    dshmem("import", "CLAUDE.md")
    parts = [memory.read(note.id).text.split("\n") for note in memory.notes()]
    assert len({note.title for note in memory.notes()}) == len(parts) > 1
    assert all(part[:2] == ["Rules:", "禁止："] for part in parts)
    assert sorted(line for part in parts for line in part[2:]) == sorted(lines)
    assert dshmem_json("import", "CLAUDE.md")["status"] == "unchanged"


def test_a_changed_section_replaces_its_earlier_copy_unless_that_was_edited(auto, memory, project):
    guide = "## Port\n{0}\n## Host\n{0}\n## Long\n" + "x" * 3000 + "{0}\n## Same\nsame"
    write(project / "CLAUDE.md", guide.format("old"))
    dshmem("import", "CLAUDE.md")
    auto.replace("Host:", "Host:\nmine", track="agent")
    write(project / "CLAUDE.md", guide.format("new"))
    assert fates(dshmem_json("import", "CLAUDE.md")) == ["update", "differs", "overflow", "known"]
    assert sorted(auto.texts) == ["Host:\nmine", "Port:\nnew", "Same:\nsame"]
    assert [memory.read(note.id).text[-3:] for note in memory.notes()] == ["new", "new"]
    dshmem("undo")
    assert "Port:\nold" in auto.texts


def test_another_projects_note_is_not_already_here(memory, project, tmp_path):
    write(project / "CLAUDE.md", "## Long\n" + "x" * 3000)
    dshmem("import", "CLAUDE.md")
    dshmem("import", "CLAUDE.md", "--workspace", tmp_path / "other")
    assert len({note.place.workspace for note in memory.notes()}) == 2


def test_includes_are_followed_inside_the_project(project):
    write(project / "CLAUDE.md", "@AGENTS.md\n")
    write(
        project / "AGENTS.md",
        "## Git\nNever:\n@docs/never.md\n\n## Style\n详见@docs/style.md，ask @bo or a@b.md\n"
        "`@span.md`\n```\n@code.md\n```\n@gone.md\n@.env\n",
    )
    write(project / "docs/never.md", "- push\n@../CLAUDE.md\n@more.md\n")
    write(project / "docs/more.md", "## Tags\n- delete")
    write(project / "docs/style.md", "tabs")
    for name in ("span.md", "code.md", "b.md", ".env"):
        write(project / name, "UNWANTED")
    plan = dshmem_json("import", "CLAUDE.md")
    assert texts(plan)[:2] == ["Git › Never:\n- push", "Git › Never › Tags:\n- delete"]
    assert texts(plan)[3].endswith(":\ntabs")
    assert "UNWANTED" not in json.dumps(plan)
    assert unread(plan) == {"@gone.md": "missing", "@.env": "not_markdown"}
    assert plan["loadedByDsh"] == ["CLAUDE.md", "AGENTS.md"]


def test_an_include_never_leaves_the_project(project, tmp_path):
    git(project, "init")
    secret = write(tmp_path / "user/private.md", "PRIVATE")
    references = ["@../user/private.md", "@~/private.md", f"@{secret.as_posix()}", "@link.md"]
    (project / "link.md").symlink_to(secret)
    for reference in references:
        write(project / "CLAUDE.md", reference)
        plan = dshmem_json("import", "CLAUDE.md")
        assert (texts(plan), unread(plan)) == ([], {reference: "outside"})


def test_every_file_of_a_folder_is_read_or_named(memory, project):
    for name in (
        "USER.md",
        "MEMORY.md",
        "memory/2026-01-05.md",
        "memory/a/b.md",
        "x/y/SOUL.md",
        "x/z.png",
    ):
        write(project / "claw" / name, f"Text of {name}")
    (project / "claw/memory/gbk.md").write_bytes("中文".encode("gbk"))
    plan = dshmem_json("import", "claw")
    assert len(texts(plan)) == 4
    assert {note.title for note in memory.notes()} == {"2026-01-05", "b"}
    assert unread(plan) == {
        "memory/gbk.md": "not_utf8",
        "x/y/SOUL.md": "not_of_format",
        "x/z.png": "not_markdown",
    }
    assert "skipped · x/y/SOUL.md" in dshmem("import", "claw", "--dry-run")


@pytest.mark.parametrize("target", ["vault", "vault/a.md"])
def test_a_note_keeps_its_front_matter(memory, project, target):
    note = "---\ntitle: Use Postgres\ntags: [db, 决定]\ncreated: 2025-03-04T05:06:07Z\nstatus: {}\n---\nWhy."
    write(project / "vault/a.md", note.format("accepted"))
    dshmem("import", target)
    write(project / "vault/a.md", note.format("superseded"))
    dshmem("import", target)
    (stored,) = dshmem_json("list")
    assert (stored["title"], stored["tags"]) == ("Use Postgres", ["db", "决定"])
    assert stored["created"] == "2025-03-04T05:06:07.000Z"
    assert "\nstatus: superseded\n" in (memory.root / f"notes/{stored['id']}.md").read_text("utf-8")
    assert dshmem_json("import", target)["status"] == "unchanged"


def test_two_notes_with_one_text_both_come(memory, project):
    for title in ("Staging", "Production"):
        write(project / f"vault/{title}.md", f"---\ntitle: {title}\n---\nPort 80.")
    dshmem("import", "vault")
    assert len(memory.notes()) == 2


def test_an_index_leaves_no_empty_piece(project):
    write(
        project / "memory/MEMORY.md",
        "# Memory\n## Feedback\n- [Tone](a/tone.md) — short\n## Later\n",
    )
    write(project / "memory/a/tone.md", "---\nname: tone\ntype: feedback\n---\nNo summaries.")
    assert texts(dshmem_json("import", "memory")) == ["Feedback: Tone: short\n\nNo summaries."]


@pytest.mark.parametrize("target", [".", ".claude", ".claude/memory", ".claude/memory/MEMORY.md"])
def test_a_memory_folder_with_only_its_index(memory, project, target):
    write(project / ".claude/memory/MEMORY.md", "## Build\n- make")
    assert texts(planned(memory, project / target)) == ["Build:\n- make"]


@pytest.mark.parametrize("name", [CLAUDE, "hermes-memory-md"])
def test_lists_and_code_are_exported_as_they_are_and_read_back(auto, project, tmp_path, name):
    auto.core("Never", "- a\n- b")
    entries = ["Plain", "Git:\n- one", "1. first\n2. second", "```sh\n# x\nmake\n```"]
    for text in entries:
        auto.add(text, track="agent", scope="user-global")
    exported = dshmem("export", "--format", name)
    assert not re.search(r"- (-|1\.|```)", exported)
    assert all(f"\n{text}\n" in exported for text in ("- a\n- b", *entries[2:]))
    write(project / "out.md", exported)
    again = ("import", "out.md", "--format", name)
    assert sorted(texts(dshmem_json("--home", tmp_path / "new", *again))) == sorted(
        [*entries, "Never:\n- a\n- b"]
    )
    assert dshmem_json(*again)["status"] == "unchanged"


def test_a_policy_for_the_format_holds_for_an_agents_import(memory, project):
    write(
        memory.root / "config.yaml", f"writePolicy: auto\nwritePolicies: {{'source:{CLAUDE}': ask}}"
    )
    plan = memory.read_import(write(project / "CLAUDE.md", "## A\nb"), locate())
    assert (
        memory.as_agent(Actor(Source.PLUGIN, locate(), "s")).submit_import(plan).outcome.status
        == "queued"
    )


def test_what_changed_since_a_backup_stays_in_its_project(auto, memory, project, tmp_path):
    auto.add("Port is 80")
    auto.note("Deploy", "By hand.", tags=["ops"])
    large = write_note(memory.root, "large", "Large", "x" * 1_500_000)
    backup = write(tmp_path / "backup.json", dshmem("export"))
    auto.replace("Port", "Port is 81")
    for file in (large, *memory.root.glob("notes/*deploy.md")):
        write(file, file.read_text("utf-8") + "Changed.")
    assert fates(dshmem_json("import", backup, cwd=tmp_path)).count("differs") == 3
    copies = [note for note in memory.notes() if note.title.startswith("From a backup")]
    homes = {memory.read(note.id).text[:8]: note.place.workspace for note in copies}
    assert homes == {"Port is ": locate().workspace, "By hand.": locate().workspace, "x" * 8: ""}
    assert dshmem_json("import", backup)["status"] == "unchanged"


def test_an_empty_file_is_named(memory, project):
    assert unread(planned(memory, write(project / "CLAUDE.md", "\n"))) == {"CLAUDE.md": "empty"}
