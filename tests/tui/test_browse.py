"""Browsing, editing and looking back."""

import pytest

from dshmem.domain.actor import Actor
from dshmem.domain.place import Place
from dshmem.hosts.dsh.install import connection
from dshmem_tui.commands import COMMANDS
from tests.support.helpers import Agent, configure, write_note


async def test_create_rename_retag_and_delete(open_tui, memory):
    async with open_tui() as person:
        await person.press("2", "n")
        await person.editor()
        await person.press(*"标题", "enter", *"a，b", "enter", *"正文", "ctrl+s")
        await person.go_to("2", "标题")
        await person.press("e")
        editor = await person.editor()
        editor.title_box.value, editor.tags_box.value = "Renamed", "#c #d"
        await person.press("ctrl+s")
        await person.sees("Renamed", "#c #d")
        await person.press("d")
        await person.sees("No notes yet")
        await person.press("Z")
        await person.pick("Renamed")
        await person.until(memory.notes)

        await person.go_to("1", "Learned · This project")
        await person.press("n")
        await person.editor()
        await person.press(*"fact", "ctrl+s")
        await person.go_to("1", "Projects")
        await person.press("n")
        await person.editor()
        await person.press(*"New", "enter", *"line", "ctrl+s")
        await person.go_to("1", "Projects")
        await person.press("e")
        (await person.editor()).title_box.value = "项目"
        await person.press("ctrl+s")
        await person.sees("项目")
    assert [(str(entry.layer), entry.text) for entry in memory.entries()] == [
        ("agent/workspace", "fact")
    ]
    assert memory.page().titles == ["User", "Environment", "项目", "New"]
    assert memory.read(memory.notes()[0].id).text == "正文"


async def test_an_edit_and_an_append_both_survive_and_a_collision_is_the_persons_choice(
    open_tui, auto, memory
):
    auto.core("User", "- one")
    async with open_tui() as person:
        await person.go_to("1", "User")
        await person.press("e")
        await person.editor()
        auto.core("User", "- appended")
        await person.press("!", "ctrl+s")
        await person.sees("- one!", "- appended", "Saved")
        await person.press("e")
        await person.editor()
        auto.core("User", "- theirs", "replace")
        await person.press("?", "ctrl+s")
        await person.sees("Save again", "- - theirs")
        assert memory.item("User").text == "- theirs"
        await person.press("ctrl+s")
        await person.until(lambda: memory.item("User").text == "- one!\n- appended?")


async def test_a_draft_survives_an_error_and_a_quit(open_tui, memory):
    configure(memory, "budgets: {user: {workspace: 5}}")
    async with open_tui() as person:
        await person.go_to("1", "About me · This project")
        await person.press("n")
        await person.editor()
        await person.press(*"太长的草稿了", "ctrl+s")
        await person.sees("Over budget", "6 / 5 · 1 over")
        await person.press("!", "ctrl+q")
    async with open_tui() as person:
        await person.sees("Unsaved drafts: 1")
        await person.press("b")
        await person.pick("太长的草稿了!")
        await person.editor()
        await person.press("backspace", "backspace", "ctrl+s")
        await person.until(memory.entries)
    assert (memory.entries()[0].text, memory.scratch.drafts()) == ("太长的草稿", {})


async def test_merge_move_pin_copy_and_forget(open_tui, auto, memory):
    for text in ("one", "two", "three"):
        auto.add(text)
    auto.note("Pinned", "note text")
    memory.as_person().keep(memory.unreviewed())
    async with open_tui() as person:
        await person.go_to("1", "one")
        await person.press("space", "space", "M")
        await person.editor()
        await person.press("ctrl+s")
        await person.until(lambda: auto.texts == ["three", "one\ntwo"])
        await person.go_to("1", "three")
        await person.press("y", "m")
        assert person.app.clipboard == "three"
        await person.pick("Archive")
        await person.go_to("2", "Pinned")
        await person.press("m")
        await person.pick("Learned · Everywhere")
        await person.go_to("2", "three")
        await person.press("D")
        await person.pick("Erase")
        await person.sees("keep their own copies")
    assert auto.texts == ["one\ntwo", "Pinned: note text"]
    assert [note.title for note in memory.notes()] == ["Pinned"]


async def test_search_as_you_type_and_scroll(open_tui, root):
    for number in range(400):
        write_note(
            root,
            f"n{number:03}",
            f"Note {number:03}",
            "部署 it" if number % 4 == 0 else "other",
            "even" if number % 2 == 0 else "",
        )
    async with open_tui() as person:
        await person.sees(" 400 ")
        await person.press("、", *"部署")
        await person.sees("100 of 40")
        assert ("部署", "match") in person.main.archive.list.current.below
        await person.press("enter", "G")
        await person.sees("▸ note Note 000", "Note 004")
        await person.press("escape", "slash", *"#eve")
        await person.sees("200 of 40")
        await person.press(*" and a query that is much longer than its box, to the END")
        await person.sees("the END")


async def test_a_change_is_marked_and_selection_and_scroll_stay(open_tui, root):
    for number in range(100):
        write_note(root, f"n{number:02}", f"Note {number:02}", "x")
    async with open_tui() as person:
        await person.sees("Note 99")
        await person.press("2", "pagedown", "pagedown", *"kkkkk")
        rows = person.main.archive.list
        place = (rows.current.key, rows.cursor - rows.top)
        write_note(root, "z", "Newest", "x", created="2026-12-01")
        write_note(root, rows.current.value.hit.id, "Changed outside", "x")
        await person.sees(" 101 ", "▸•Changed outside")
        assert (rows.current.key, rows.cursor - rows.top) == place


async def test_the_cut_of_a_long_page_and_damaged_files_are_shown(open_tui, memory, root):
    configure(memory, "budgets: {core: 20}")
    (root / "MEMORY.md").write_text("## A\nseen by the model, and not this\n")
    async with open_tui() as person:
        await person.go_to("1", "A")
        await person.sees("seen by the mod ", "sees nothing below", "el, and not this")
        (root.parent / "merged").write_text("<<<<<<< HEAD\n")
        (root.parent / "merged").replace(root / "MEMORY.md")  # so that it is never seen empty
        await person.sees("conflict markers at line 1", "! MEMORY.md", "seen by the mod")


async def test_the_audit_log(open_tui, auto, memory):
    for number in range(130):
        auto.note(f"Note {number}.")
    other = Agent(memory, "s2")
    other.add("Theirs")
    other.core("User", "- theirs")
    other.step()
    memory.as_person().keep(memory.unreviewed())
    async with open_tui() as person:
        await person.go_to("4", "Theirs")
        await person.sees("+ Theirs")
        assert "snapshot" not in person.text
        await person.press("G", "G", "G")
        await person.sees("Note 0.")
        await person.press("f")
        await person.pick("Snapshots")
        await person.sees("Kept from earlier sessions")
        await person.press("escape", "slash")
        await person.press(*"note 7.", "enter")
        await person.until(lambda: person.main.active.total == 1 and "+ Note 7." in person.text)
        await person.press("U", "escape")
        await person.go_to("4", "Theirs")
        await person.press("f")
        await person.pick("session")
        await person.until(lambda: person.main.active.total == 2)
        await person.press("X")
    assert (len(memory.notes()), other.texts, memory.item("User").text) == (129, [], "")


async def test_history_and_what_the_model_sees(open_tui, auto, memory):
    auto.add("first")
    auto.step()
    auto.replace("first", "second")
    async with open_tui() as person:
        await person.press("v")
        await person.sees("Usage policy", "- second")
        await person.press("j")
        await person.sees("- - first", "+ - second")
        await person.press("escape")
        await person.go_to("1", "second")
        await person.press("h")
        await person.sees("- first", "+ second")
        await person.pick("second", "U")
        await person.until(lambda: auto.texts == ["first"])


async def test_the_persona_picker(open_tui, memory):
    async with open_tui(lang="zh") as person:
        await person.press("p", "j")
        await person.sees("亲切", "glad to help")
        await person.press("enter")
        await person.sees("回复风格：warm")
        await person.press("p", "e")
        await person.editor()
        await person.press(*"简短", "ctrl+s")
        await person.until(lambda: person.main.state.persona == (True, "custom", "简短"))
        await person.press("p", "space")
        await person.until(lambda: memory.persona() == (False, "custom", "简短"))


async def test_workspaces_and_presets(open_tui, auto, memory, tmp_path):
    Agent(memory, workspace=tmp_path / "renamed").add("From the old path")
    Agent(memory, preset="reviewer").add("For reviewers")
    memory.as_person().keep(memory.unreviewed())
    async with open_tui() as person:
        await person.press("w")
        await person.pick("renamed")
        await person.go_to("1", "From the old path")
        await person.press("w")
        await person.pick("/project")
        await person.press("w")
        await person.pick("renamed", "m")
        await person.until(lambda: auto.texts == ["From the old path"])
        await person.press("W")
        await person.pick("reviewer")
        await person.go_to("1", "For reviewers")


async def test_import_with_items_ticked_off(open_tui, agent, project):
    (project / "notes.md").write_text("- skipped\n- kept\n")
    async with open_tui() as person:
        await person.press("i", *"notes.md", "enter")
        await person.pick("claude")
        await person.sees("✓ skipped", "2 new")
        await person.press("space", "enter")
        await person.until(lambda: agent.texts == ["kept"])
        await person.press("i", *"missing", "enter")
        await person.sees("does not exist")


async def test_connect_theme_palette_and_help(open_tui, home):
    async with open_tui() as person:
        await person.sees("Not connected")
        await person.press("c")
        await person.pick("Connect now")
        await person.sees("wait for your approval")
        await person.press("escape", "ctrl+p", *"light or")
        await person.sees("Light or dark")
        await person.press("enter")
        await person.until(lambda: not person.app.current_theme.dark)
        await person.press("？")
        await person.sees("Approve the card")
    assert connection(home)
    async with open_tui() as person:
        assert not person.app.current_theme.dark
        assert "Not connected" not in person.text


@pytest.mark.parametrize(("lang", "pane"), [("en", "1"), ("zh", "2"), ("en", "3"), ("zh", "4")])
async def test_no_key_breaks_an_empty_store(open_tui, lang, pane):
    async with open_tui((40, 15), lang) as person:
        await person.press(pane)
        for command in COMMANDS[:-1]:
            await person.press(command.keys.split(",")[0], "escape", pane)
            await person.until(lambda: person.main.is_active)
            assert not any("Error" in note.message for note in person.app._notifications)


@pytest.mark.parametrize(
    "text", ["see [/docs/x] z [b + list[int] [@click=app.quit]x[/]", "a\x1b[8mb\u202ec\U000e0041"]
)
async def test_stored_text_is_text_everywhere(open_tui, memory, root, text):
    shown = (
        text.replace("\x1b", "␛").replace("\u202e", "‹U+202E›").replace("\U000e0041", "‹U+E0041›")
    )
    agent = Agent(memory)
    agent.actor = Actor("mcp", Place(f"/w/{text}"), text, client=text)
    for result in (
        agent.note(text, text, tags=[text[:14].replace("\x1b", "")]),
        agent.core(text, text),
        agent.add(text),
    ):
        memory.as_person().approve(result.request.id)
    memory.as_person().reject(agent.add(text + "!").request.id, text)
    agent.step()
    agent.add(text + "?")
    (root / f"notes/{text.replace('/', '')}.md").write_bytes(b"\xff")
    async with open_tui((220, 50), place=agent.actor.place) as person:
        for pane, row, key in [
            ("3", "?", "e"),
            ("1", " " + text[:3], "e"),
            ("2", text[:1], "e"),
            ("2", text[:1], "h"),
            ("2", text[:1], "D"),
            ("4", "rejected", "v"),
            ("4", "rejected", "w"),
        ]:
            await person.go_to(pane, repr(row)[1:-1])
            await person.until(lambda: person.main.detail.settled)
            screens = [person.text]
            await person.press(key)
            await person.until(lambda: not person.main.is_active and shown in person.text)
            screens.append(person.text)
            await person.press("escape")
            assert all(
                shown in screen and not set(screen) & set("\x1b\u202e\U000e0041")
                for screen in screens
            )
        await person.go_to("2", text[:1])
        await person.press("e")
        await person.editor()
        await person.press("enter", "!", "ctrl+s")
        await person.until(lambda: memory.read(memory.notes()[0].id).text == f"{text}\n!")
    assert memory.notes()[0].title == text


async def test_scrollbars_can_be_dragged_and_the_selection_stays(open_tui, root):
    for number in range(400):
        write_note(root, f"n{number:03}", f"Note {number:03}", "first\n" + "x\n" * 300 + "last")
    async with open_tui() as person:
        await person.go_to("2", "Note 399")
        for widget, end in (
            (person.main.archive.list, "Note 000"),
            (person.main.detail.reader, "│ last "),
        ):
            assert end not in person.text
            bar = widget.vertical_scrollbar
            await person.pilot.mouse_down(bar)
            await person.until(lambda bar=bar: bar.grabbed)
            await person.pilot.hover(offset=bar.region.bottom_left)
            await person.pilot.mouse_up(offset=bar.region.bottom_left)
            await person.sees(end)
        assert person.main.archive.list.current.value.hit.id == "n399"
        await person.press("right")
        assert person.main.active is person.main.requests.list
