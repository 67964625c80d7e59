"""One search through sections, entries and notes, by words and then by meaning."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from dshmem.memory import ModelState
from dshmem_tui.listing import Listing
from dshmem_tui.panes import archive
from tests.support.helpers import Agent, write_note


async def test_each_kind_is_found_and_can_be_used(open_tui, auto, memory):
    auto.add("Postgres listens on 5433")
    auto.core("Environment", "- Postgres 17 in Docker")
    auto.note("Postgres upgrade")
    memory.as_person().keep(memory.unreviewed())
    async with open_tui() as person:
        await person.press("slash", *"postgres", "enter")
        await person.sees("entry Postgres listens", "section Environment", "note Postgres upgrade")
        await person.go_to("2", "listens")
        await person.press("d")
        await person.sees("Deleted: Postgres listens")
        await person.go_to("2", "Environment")
        await person.press("e")
        await person.editor()
        await person.press("!", "ctrl+s")
        await person.until(lambda: memory.item("Environment").text.endswith("Docker!"))
    assert auto.texts == []


@pytest.mark.usefixtures("with_model")
async def test_meaning_follows_words_and_the_selected_row_stays(
    open_tui, memory, root, monkeypatch
):
    write_note(
        root, "ship", "Shipping a release", "Tag it, build the image, roll it out to production."
    )
    write_note(root, "soup", "午饭", "流程很简单：番茄切块，鸡蛋打散。")
    write_note(root, "cat", "Cats", "They sleep all day.")
    memory.embed()
    monkeypatch.setattr(archive, "_MEANING_DELAY", 3600)
    async with open_tui() as person:
        monkeypatch.setattr(person.main.archive, "add_meaning", lambda: None)
        await person.press("slash", *"部署上线流程")
        await person.sees("▸ note 午饭")
        assert "Shipping" not in person.text
        monkeypatch.delattr(person.main.archive, "add_meaning")
        person.main.archive.add_meaning()
        await person.sees("note Shipping a release", "≈ by meaning", "▸ note 午饭")
        assert person.main.archive.list.cursor == 0


def test_a_held_hit_is_listed_once_on_every_page(memory, root):
    for number in range(7):
        write_note(root, f"n{number}", f"Note {number}", "word " * (number + 1))
    results = memory.search("word", 7)
    ranked = [hit.key for hit in results.hits]
    for key in ranked:
        for at in range(7):
            expected = [other for other in ranked if other != key]
            expected.insert(at, key)
            listing = Listing.holding(results, key, at)
            for start in range(7):
                assert [hit.key for hit in listing.page(start, 3)] == expected[start : start + 3]


class EmptyMirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(404)

    do_HEAD = do_GET  # noqa: N815


async def test_the_model_is_offered_once_and_a_failed_fetch_says_why(open_tui, memory, monkeypatch):
    async with open_tui() as person:
        await person.sees("press I to download the model (219 MB)")
        await person.until(lambda: not memory.should_offer_model())
    with ThreadingHTTPServer(("127.0.0.1", 0), EmptyMirror) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{mirror.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        async with open_tui() as person:
            assert "219 MB" not in person.text
            await person.press("I")
            await person.sees("219 MB")
            await person.pick("Download")
            await person.sees("could not be fetched")
            await person.sees_no("Fetching")
        mirror.shutdown()
    assert memory.model_state() is ModelState.ABSENT


async def test_memory_that_may_be_this_projects_is_pointed_out(open_tui, auto, memory, tmp_path):
    Agent(memory, workspace=tmp_path / "elsewhere/project").add("From before the move")
    async with open_tui() as person:
        await person.sees("may be this project's: press w")
        await person.press("w")
        await person.pick("elsewhere", "m")
        await person.until(lambda: auto.texts == ["From before the move"])
        await person.sees_no("press w")
