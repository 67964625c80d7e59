"""Moving about."""

from collections.abc import Awaitable

from dshmem.store.ledger.audit import Filter
from dshmem_tui.commands import Selection
from dshmem_tui.language import t
from dshmem_tui.screens.main import MainScreen


def core(main: MainScreen, _: Selection) -> None:
    main.activate(main.core.list)


def archive(main: MainScreen, _: Selection) -> None:
    main.activate(main.archive.list)


def requests(main: MainScreen, _: Selection) -> None:
    main.activate(main.approvals.list)


def audit(main: MainScreen, _: Selection) -> None:
    main.activate(main.approvals.audit)


def next_pane(main: MainScreen, _: Selection, step: int = 1) -> None:
    main.activate(main.lists[(main.lists.index(main.active) + step) % len(main.lists)])


def previous_pane(main: MainScreen, selection: Selection) -> None:
    next_pane(main, selection, -1)


def search(main: MainScreen, selection: Selection) -> Awaitable[None] | None:
    if selection.pane == "audit":
        return _search_log(main)
    main.activate(main.archive.list)
    main.set_focus(main.archive.box, scroll_visible=False)
    return None


async def _search_log(main: MainScreen) -> None:
    from dshmem_tui.screens.dialog import InputDialog

    wanted = main.approvals.filter
    text = await InputDialog(t("search_log"), value=wanted.text).answer(main.app)
    if text is not None:
        main.approvals.set_filter(wanted._replace(text=text))


def mark(main: MainScreen, _: Selection) -> None:
    main.active.toggle_mark()


def zoom(main: MainScreen, _: Selection) -> None:
    if main.has_class("-zoomed"):
        main.activate(main.active)
    else:
        main.set_focus(main.detail.reader, scroll_visible=False)
        main.add_class("-zoomed")


def page_down(main: MainScreen, _: Selection) -> None:
    main.detail.reader.action_turn(1)


def page_up(main: MainScreen, _: Selection) -> None:
    main.detail.reader.action_turn(-1)


def back(main: MainScreen, selection: Selection) -> None:
    main.app.clear_notifications()
    if main.focused is not main.active:
        main.activate(main.active)
    elif selection.marked:
        main.active.clear_marks()
    elif selection.pane == "audit":
        main.approvals.set_filter(Filter())
    elif selection.pane == "archive":
        main.archive.box.value = ""


def quit(main: MainScreen, _: Selection) -> None:  # noqa: A001
    main.app.exit()
