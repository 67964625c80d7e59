"""Forget erases that item, all of it, and nothing else."""

from contextlib import suppress

import pytest

from dshmem.domain import moves
from dshmem.domain.audit import AuditFilter, AuditKind
from dshmem.domain.drafts import DraftKind, DraftSubject, EditorText
from dshmem.domain.intent import Intent, edit
from dshmem.domain.items import of_entry
from dshmem.domain.kinds import Layer, Scope
from dshmem.domain.records import Persona
from dshmem.domain.steps import AppendToSection
from dshmem.errors import DshmemError
from tests.support.helpers import (
    Agent,
    configure,
    dshmem,
    dshmem_json,
    fails,
    files_holding,
    write_note,
)


def forget(memory, reference):
    return memory.as_person().forget(memory.plan_forget(reference))


def undo_all_that_can_be(memory):
    for row in memory.audit():
        with suppress(DshmemError):
            memory.as_person().undo(row.seq)


@pytest.mark.parametrize("kind", ["entry", "note", "deleted note", "section"])
def test_forget_leaves_no_trace_in_any_byte(auto, memory, person, kind):
    auto.core("Projects", "- stays")
    old, new = "zebra-crossing 旧的秘密", 'okapi "quoted" 新的秘密'
    if kind == "entry":
        reference = auto.add(old).data["id"]
    elif kind == "section":
        reference = auto.core("Private", old).data["id"]
    else:
        reference = auto.note("Zebra crossing", old + "\nfiller" * 3000).data["id"]
    auto.step()
    person.apply(Intent.of(edit(item := memory.item(reference), item.title, new, ())))
    auto.core("Projects", "- stays too")
    configure(memory, "writePolicy: ask")
    person.reject(auto.add(new, track="agent").request.id)
    configure(memory, "writePolicy: auto")
    with memory.scratch.open_draft(DraftSubject(DraftKind.EDIT, reference), "") as draft:
        draft.keep(EditorText(new))
    auto.call("memory_search", query="zebra-crossing")
    Agent(memory, "s2").step()
    assert files_holding(memory.home, "okapi")
    if kind == "deleted note":
        auto.call("memory_delete", id=reference)
    person.forget(memory.plan_forget(reference))
    assert [files_holding(memory.home, word) for word in ("ebra", "okapi", "的秘密")] == [
        [],
        [],
        [],
    ]
    assert not memory.search("okapi").total
    assert "ebra" not in "".join(auto.step())
    assert memory.item("Projects").text == "- stays\n- stays too"
    assert len(memory.history(memory.item("Projects"))) == 2
    with fails("INVALID_INPUT"):
        person.undo(memory.audit()[0].seq)


def test_forget_spares_what_only_shares_its_words(auto, memory, person):
    auto.add("Python")
    note = auto.note("Deployment", "## Steps to reproduce\nmine").data["id"]
    other = auto.note("Deployment of Python", "## Steps to reproduce\ntheirs").data["id"]
    deleted = auto.call("memory_delete", id=other).data["seq"]
    request = auto.add("Deployment uses Python \x1b").request
    person.forget(memory.plan_forget(memory.entries()[0].id))
    person.forget(memory.plan_forget(note))
    person.undo(deleted)
    assert [kept.id for kept in memory.notes()] == [other]
    assert [waiting.id for waiting in memory.pending()] == [request.id]


def test_it_follows_merges(auto, memory, home):
    for text in ("zebra one", "okapi two", "tapir three", "stays"):
        auto.add(text)
    auto.step()
    auto.call("memory", action="consolidate", matches=["zebra", "okapi"], text="stripes")
    merged = auto.call("memory", action="consolidate", matches=["stripes", "tapir"], text="all")
    listed = dshmem("forget", merged.data["id"], input="y\n")
    assert all(text in listed for text in ("zebra one", "okapi two", "tapir three", "stripes"))
    assert "stays" in dshmem("audit", "--json")
    undo_all_that_can_be(memory)
    assert not any(files_holding(home, word) for word in ("zebra", "okapi", "tapir", "stripes"))


def test_a_merge_that_was_undone_takes_no_other_source_along(auto, memory, person, home):
    first = auto.add("zebra one").data["id"]
    auto.add("okapi two")
    merged = auto.call("memory", action="consolidate", matches=["one", "two"], text="zebra, okapi")
    undone = person.undo(merged.data["seq"]).row
    forget(memory, first)
    assert not files_holding(home, "zebra")
    with fails("INVALID_INPUT"):
        person.undo(undone.seq)
    assert auto.texts == ["okapi two"]


def test_it_follows_moves_and_spares_what_moved_with_it(auto, memory, person, home):
    auto.core("Zoo", "zebra facts")
    auto.add("okapi facts")
    here = auto.actor.place
    person.apply(moves.move([memory.item("Zoo")], Layer.AGENT_PROJECT, here))
    moved = person.apply(moves.move(list(map(of_entry, memory.entries())), Scope.PROJECT, here))
    forget(memory, next(note.id for note in memory.notes() if "zebra" in note.title))
    assert [files_holding(home, word) for word in ("zebra", "Zoo")] == [[], []]
    person.undo(moved.row.seq)
    assert (auto.texts, memory.notes()) == (["okapi facts"], [])


@pytest.mark.parametrize("by", ["dshmem", "hand"])
def test_it_follows_a_renamed_section_and_not_its_old_title(auto, memory, root, home, by):
    auto.core("Old name", "- zebra\n- kept through the rename")
    auto.step()
    if by == "hand":
        page = root / "MEMORY.md"
        page.write_text(page.read_text().replace("Old name", "New name").replace("zebra", "okapi"))
    else:
        dshmem("edit", "Old name", "--title", "New name", "--text", "okapi")
    auto.core("Old name", "- another section")
    dshmem("forget", "New name", "--yes")
    assert not any(files_holding(home, word) for word in ("zebra", "okapi", "New name", "through"))
    assert len(memory.history(memory.item("Old name"))) == 1
    assert memory.item("Old name").text == "- another section"


@pytest.mark.parametrize("seen_in_between", [False, True])
def test_it_follows_a_renamed_file(memory, root, home, seen_in_between):
    file = write_note(root, "zebra-name", "Title", "okapi first")
    memory.notes()
    file.write_text(file.read_text().replace("okapi first", "tapir second"))
    memory.notes()
    aside = file.rename(root / "aside")
    if seen_in_between:
        assert not memory.notes()
    aside.rename(root / "notes/new.md")
    dshmem("forget", "new", "--yes")
    assert not any(files_holding(home, word) for word in ("zebra", "okapi", "tapir"))


def test_what_quotes_it_stays_and_is_listed(auto, memory, person):
    entry = auto.add("使用中文回复").data["id"]
    deleted = auto.note("已删除的笔记", "用户说：使用中文回复，代码除外").data["id"]
    deletion = auto.call("memory_delete", id=deleted).data["seq"]
    stored = person.approve(auto.note("现存的笔记", "使用中文回复").request.id).row.item
    configure(memory, "writePolicy: ask")
    waiting = auto.note("待审的笔记", "约定：使用中文回复").request.id
    refused = auto.add("一律使用中文回复", track="agent").request.id
    person.reject(refused)
    about_it = auto.replace("使用中文回复", "使用英文回复", track="user").request.id
    going, staying = dshmem("forget", entry, input="y\n").split("will stay")
    assert all(name in going for name in (entry, about_it))
    assert all(name in staying for name in (deleted, stored, waiting, refused))
    assert [request.id for request in memory.pending()] == [waiting]
    person.undo(deletion)
    assert memory.read(deleted).text == "用户说：使用中文回复，代码除外"


def test_a_snapshot_loses_only_the_forgotten_lines(auto, memory):
    gone = auto.add("zebra\nsecond line of it").data["id"]
    auto.add("a zebra stays")
    note = auto.note("Okapi").data["id"]
    auto.note("Tapir")
    before = auto.step().block
    forget(memory, gone)
    forget(memory, note)
    (snapshot,) = memory.audit(AuditFilter(AuditKind.READ))
    lost = set(before.split("\n")) - set(snapshot.text.split("\n"))
    assert lost == {"- zebra", "  second line of it", f"- [{note}] Okapi"}


@pytest.mark.parametrize("state", ["pending", "rejected", "rejected twice", "approved"])
def test_a_request_can_be_forgotten(agent, person, home, state):
    request = agent.add("The office door code is Zebra").request.id
    if state == "approved":
        person.approve(request)
    elif state != "pending":
        person.reject(request, "Zebra is private")
    if state == "rejected twice":
        person.undo()
        person.reject(request)
    dshmem("forget", request, "--yes")
    assert not files_holding(home, "Zebra")
    assert not dshmem_json("pending")


def test_a_rejected_password_is_flagged_and_kept_nowhere(agent, person, home):
    requests = [
        agent.add("The password for staging is Zebra7Qx91").request,
        agent.note("Staging password", "Zebra7Qx91").request,
    ]
    person.apply(Intent.of(AppendToSection("Passwords", "- see the vault")))
    requests.append(agent.core("Passwords", "Zebra7Qx91").request)
    for request in requests:
        assert request.flags == ["credential"]
        person.reject(request.id)
    assert not files_holding(home, "Zebra7Qx91")
    assert "Erased" in dshmem("forget", requests[0].id, "--yes")


def test_a_write_that_policy_refused_is_forgotten_by_its_row(agent, memory, home):
    configure(memory, "writePolicy: off")
    with fails("WRITE_DENIED"):
        agent.add("Zebra")
    dshmem("forget", f"#{memory.audit()[0].seq}", "--yes")
    assert not files_holding(home, "Zebra")


def test_the_personas_text_can_be_forgotten(auto, memory, home):
    auto.call("persona", action="custom", text="Talk like a zebra")
    auto.step()
    auto.call("persona", action="custom", text="Talk like an okapi")
    dshmem("forget", "persona", "--yes")
    assert [files_holding(home, word) for word in ("zebra", "okapi")] == [[], []]
    assert (memory.persona(), memory.problems()) == (Persona(), [])


@pytest.mark.parametrize(
    ("path", "data"),
    [
        ("notes/old.md", "zebra 旧".encode("gbk")),
        ("notes/huge.md", b"zebra " * 700_000),
        ("entries/bare.md", b"zebra with no front matter"),
        ("notes/stray.txt", b"zebra"),
    ],
    ids=["not UTF-8", "too large", "no layer", "stray"],
)
def test_an_unreadable_file_can_be_forgotten(memory, root, home, path, data):
    (root / path).write_bytes(data)
    assert [problem.path for problem in memory.problems()] == [path]
    dshmem("forget", path, "--yes")
    assert (files_holding(home, "zebra"), memory.problems()) == ([], [])


def test_it_erases_no_more_than_was_listed(auto, memory, person):
    entry = auto.add("Port is 80").data["id"]
    shown = memory.plan_forget(entry)
    configure(memory, "writePolicy: ask")
    auto.replace("Port", "Port is 81")
    with fails("CONFLICT", "than was listed"):
        person.forget(shown)
    assert auto.texts == ["Port is 80"]


def save_page(memory, text):
    (memory.root / "MEMORY.md").write_text(text, encoding="utf-8")
    memory.page()


def test_requests_belong_to_a_section_and_not_to_its_title(auto, memory, person, home):
    auto.core("Work", "- zebra")
    configure(memory, "writePolicy: ask")
    person.reject(auto.core("Work", "- zebra okapi", "replace").request.id)
    dshmem("edit", "Work", "--title", "Old job")
    auto.core("old JOB", "- zebra tapir", "replace")
    person.apply(Intent.of(AppendToSection("Work", "- new employer")))
    rejection = person.reject(auto.core("Work", "- refused", "replace").request.id).row
    auto.core("Work", "- waiting", "replace")
    forget(memory, "Old job")
    assert not any(files_holding(home, word) for word in ("zebra", "okapi", "tapir"))
    person.undo(rejection.seq)
    assert {request.summary for request in memory.pending()} == {"- refused", "- waiting"}


def test_sections_that_share_only_a_code_fence_are_not_one(memory, home):
    save_page(memory, "## Build\n```sh\nmake okapi\n```\n")
    save_page(memory, "## Health\n```sh\nzebra\n```\n")
    forget(memory, "Health")
    assert not files_holding(home, "zebra")
    assert files_holding(home, "make okapi")


def test_it_follows_a_section_that_was_renamed_and_reworded_in_one_save(memory, home):
    save_page(memory, "## Health\nI take zebra pills every morning\n")
    save_page(memory, "## Medical\nI take zebra pills every morning and night\n")
    forget(memory, "Medical")
    assert not files_holding(home, "zebra")


def test_both_sides_of_a_merge_conflict_go(memory, home):
    ours, theirs = "## Health\n- zebra\n", "## Health\n- okapi\n"
    save_page(memory, ours)
    save_page(memory, f"<<<<<<< HEAD\n{ours}=======\n{theirs}>>>>>>> theirs\n")
    save_page(memory, ours)
    forget(memory, "Health")
    assert not any(files_holding(home, word) for word in ("zebra", "okapi"))


def test_a_note_that_arrived_as_its_namesake_left_stays(root):
    old = write_note(root, "monday", "Standup", "zebra")
    dshmem("list")
    old.unlink()
    write_note(root, "tuesday", "Standup", "something else")
    dshmem("forget", "monday", "--yes")
    assert [note["id"] for note in dshmem_json("list")] == ["tuesday"]


def test_a_merge_that_policy_refused_goes_with_any_of_its_sources(auto, memory, home):
    auto.add("okapi first")
    second = auto.add("zebra second").data["id"]
    configure(memory, "writePolicy: off")
    with fails("WRITE_DENIED"):
        auto.call("memory", action="consolidate", matches=["okapi", "zebra"], text="both")
    forget(memory, second)
    assert not files_holding(home, "zebra")


def test_a_request_to_reword_the_persona_goes_with_it(agent, memory, person, home):
    person.approve(agent.call("persona", action="custom", text="Like a zebra").request.id)
    agent.call("persona", action="custom", text="Like a tall zebra")
    forget(memory, "persona")
    assert not files_holding(home, "zebra")


def test_a_search_for_its_title_or_hints_goes(auto, memory, home):
    title, hints = "Zebra lawyer contacts", "okapi custody hearing"
    note = auto.note(title, hints=hints).data["id"]
    for query in (title, hints):
        auto.call("memory_search", query=query)
    forget(memory, note)
    assert not any(files_holding(home, word) for word in ("ebra", "okapi"))


def test_a_copy_that_an_editor_left_is_listed_and_can_be_forgotten(auto, memory, root, home):
    note = auto.note("Title", "zebra").data["id"]
    copies = [f".trash/{note}.md", f"notes/{note}.md~"]
    (root / ".trash").mkdir()
    for path in copies:
        (root / path).write_bytes((root / f"notes/{note}.md").read_bytes())
    assert [trace.reference for trace in memory.plan_forget(note).quoting] == copies
    for reference in (note, *copies):
        forget(memory, reference)
    assert not files_holding(home, "zebra")


def test_the_rest_of_an_undone_session_can_still_be_redone(auto, memory, person):
    auto.add("okapi")
    entry = auto.add("zebra").data["id"]
    undone = person.undo_session("s1").row
    forget(memory, entry)
    person.undo(undone.seq)
    assert auto.texts == ["okapi"]


def test_a_query_that_quotes_a_short_text_goes(auto, memory, home):
    entry = auto.add("我有哮喘").data["id"]
    auto.call("memory_search", query="用户说我有哮喘 药")
    forget(memory, entry)
    assert not files_holding(home, "哮喘")
