"""Hands the terminal to $EDITOR."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from textual.app import App, SuspendNotSupported

from dshmem import DshmemError
from dshmem_tui.language import cause, t


class EditorRun(NamedTuple):
    text: str | None = None
    failure: str = ""


def run_editor(app: App[Any], edit: Callable[[], str | None]) -> EditorRun:
    import click

    run = EditorRun(failure=t("no_outside_editor"))
    # `suspend` does not restore the screen after an exception, so none may pass through it.
    with suppress(SuspendNotSupported), app.suspend():
        try:
            run = EditorRun(edit())
        except DshmemError as error:
            run = EditorRun(failure=cause(error))
        except (click.ClickException, OSError, ValueError) as error:
            run = EditorRun(failure=str(error))
    return run
