"""A long queue: its room, its groups, its filters, and where the cursor rests."""

import pytest

from dshmem_tui import demo
from tests.support.helpers import configure, write_note
from tests.support.mixed_queue import queue_thirty


@pytest.fixture
def thirty(home, open_tui):
    queue_thirty(home)
    return lambda size=(80, 24), lang="en": open_tui(size, lang, demo.PLACE, demo=True)


def listed(person):
    rows = person.main.requests.list.rows.values()
    return [row.value.request for row in rows if not row.heading and hasattr(row.value, "request")]


async def test_ten_requests_and_a_whole_card_fit_in_80_by_24(thirty):
    async with thirty() as person:
        await person.go_to("3", "Staging is deployed")
        await person.sees("+ Staging is", "from the main branch", "Budget", "Can still be saved")
        await person.sees("30 pending", "2 unreviewed")
        assert sum(" orders-api " in line[:18] for line in person.text.split("\n")) >= 10
        assert "▼" not in person.text


@pytest.mark.parametrize("size", [(80, 24), (40, 15)])
async def test_similar_items_leave_the_start_of_a_long_diff_in_sight(thirty, size):
    async with thirty(size) as person:
        await person.go_to("3", "Rollback")
        await person.sees("≈3 note", " lines", "≈ overlaps", "+ Rollback", "▼")


async def test_the_smallest_card_announces_what_may_be_out_of_sight(open_tui, agent, memory):
    long = "The staging database is restored every night from production. " * 4
    memory.as_person().approve(agent.add(long).request.id)
    agent.add(long + "Its pass\x1bword changes.")
    async with open_tui((40, 15)) as person:
        await person.sees("╭─ ! ≈1 add", "▼")


async def test_the_focused_pane_grows_and_the_log_gives_way(thirty):
    async with thirty((160, 45)) as person:
        main = person.main
        await person.sees("▶")
        assert main.requests.size.width > 2 * main.core.size.width
        assert main.detail.size.height < 12
        assert "4 Audit" not in person.text
        await person.press("4")
        await person.sees("4 Audit", "Saved without asking")
        await person.press("1")
        await person.until(lambda: main.core.size.width > 2 * main.requests.size.width)


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_a_session_is_listed_together_and_marked_with_one_key(thirty, size):
    async with thirty(size) as person:
        sessions = [request.actor.session for request in listed(person)]
        assert sessions == sorted(sessions, key=sessions.index)
        assert sessions[0] == demo.AGENT.session
        visited = set()
        for _ in range(30):
            visited.add(person.main.requests.list.current.key)
            await person.press("j")
        assert visited == {request.id for request in listed(person)}
        await person.go_to("3", "webp")
        await person.press("asterisk")
        await person.sees("approve 6")
        await person.decide("webp", "a")
        await person.sees("24 pending", "Requests approved: 6", "a approve  r reject")
        assert "blog-session" not in {request.actor.session for request in listed(person)}


async def test_deciding_never_reshuffles_the_list(thirty):
    async with thirty() as person:
        before = [request.id for request in listed(person)]
        await person.press(*["space"] * 8)
        await person.decide("nightly export", "r")
        await person.sees("22 pending")
        assert [request.id for request in listed(person)] == before[8:]


async def test_filters_narrow_what_is_shown_and_what_is_decided(thirty):
    async with thirty() as person:
        await person.press("asterisk", "slash", *"billing")
        await person.sees("11 of 32")
        await person.press(*" runbook", "enter")
        await person.decide("Release runbook", "r")
        await person.sees("29 pending", "Rejected: Release runbook", "No request matches")
        await person.press("escape", "f")
        await person.pick("With a warning")
        await person.sees("1 of 31", "credential")
        await person.press("escape")
        await person.until(lambda: len(listed(person)) == 29)


async def test_after_the_last_request_the_same_key_undoes_nothing(open_tui, auto, memory):
    auto.add("Saved earlier")
    configure(memory, "writePolicy: ask")
    auto.add("First")
    auto.add("Last")
    async with open_tui() as person:
        await person.go_to("3", "Last")
        await person.decide("Last", "r")
        await person.decide("First", "r")
        await person.sees("0 pending", "1 unreviewed", "▸ Nothing to decide")
        await person.press("r")
        await person.sees("No request is showing")
    assert auto.texts == ["Saved earlier"]


async def test_an_outside_edit_is_named_by_its_text(open_tui, auto, memory):
    auto.add("As the agent put it")
    file = memory.root / memory.entries()[0].path
    async with open_tui() as person:
        await person.press("4")
        file.write_text(file.read_text().replace("As the agent put it", "As I put it"))
        await person.sees("outside edit As I put it")
    assert memory.audit()[0].text == "As I put it"


async def test_markdown_hides_nothing_and_a_request_stays_raw(open_tui, agent, root):
    text = "## Steps\n\n- **bold** [docs](https://example.com/d)\n\n<!-- aside -->\n\n[ref]: /kept"
    write_note(root, "n", "Runbook", text + "\n\n| a | b |\n|---|---|\n| long | 2 |")
    agent.note("Asked", text)
    async with open_tui() as person:
        await person.go_to("2", "Runbook")
        await person.sees("│ - **bold**")
        await person.press("F")
        await person.sees("│ Steps ", "• bold docs (https://example.com/d)", "a    │ b")
        await person.sees("<!-- aside -->", "[ref]: /kept")
        strips = person.app.screen._compositor.render_strips()
        assert not any(part.style and part.style.link for strip in strips for part in strip)
        await person.press("3")
        await person.sees("+ - **bold** [docs](https://example.com/d)")


async def test_a_question_is_as_tall_as_its_text(open_tui):
    async with open_tui() as person:
        await person.press("c")
        await person.sees("reverses that", "Not now")
        assert person.app.screen.box.size.height < 12
