"""Hands the terminal to $EDITOR."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from textual.app import App, SuspendNotSupported

from dshmem_tui.language import t


def run_editor(app: App[Any], edit: Callable[[], str | None]) -> tuple[str | None, str]:
    """What `edit` returned, and why it failed if it did."""
    import click

    edited, failure = None, t("no_outside_editor")
    # `suspend` does not restore the screen after an exception, so none may pass through it.
    with suppress(SuspendNotSupported), app.suspend():
        try:
            edited, failure = edit(), ""
        except (click.ClickException, OSError, ValueError) as error:
            failure = str(error)
    return edited, failure
