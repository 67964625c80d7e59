"""Steps that many flows take."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

from dshmem.gate.intent import Intent
from dshmem.store.formats.entries import LAYERS, Layer
from dshmem_tui.language import say, t
from dshmem_tui.screens.main import MainScreen
from dshmem_tui.screens.picker import Picked, Picker
from dshmem_tui.state import State
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.reader import Paragraph
from dshmem_tui.widgets.rows import ListRow

T = TypeVar("T")


def state_of(main: MainScreen) -> State:
    assert main.state
    return main.state


async def write(main: MainScreen, work: Callable[[], T], done: str) -> T:
    result = await main.lanes.run(work)
    main.active.clear_marks()
    main.frame.flash(t("undoable", done=done, key=main.key_of("undo")))
    return result


async def apply(main: MainScreen, intent: Intent, done: str) -> None:
    await write(main, lambda: main.memory.apply(intent, main.place), done)


def option(value: Hashable, text: str, note: str = "") -> ListRow:
    return ListRow(value, value, [(text, Ink.PLAIN)], [(f" {note}", Ink.MUTED)])


async def pick(
    main: MainScreen,
    heading: str,
    rows: Sequence[ListRow],
    keys: Mapping[str, str] | None = None,
    preview: Callable[[Any], Sequence[Paragraph]] | None = None,
    at: Hashable = None,
) -> Picked | None:
    keys = {"enter": t("key_choose")} if keys is None else keys
    return await Picker(main.lanes, heading, rows, keys, preview, at).answer(main.app)


async def pick_destination(main: MainScreen, heading: str, *, but: str) -> Picked | None:
    """A layer or, as None, the archive."""
    places: list[Layer | None] = [*LAYERS, None]
    rows = [
        option(place, say(f"common.{place or 'notes'}"))
        for place in places
        if str(place or "notes") != but
    ]
    return await pick(main, heading, rows)
