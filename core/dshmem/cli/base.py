"""The command group, and what its commands share: options, output and error reporting."""

import json
import sys
from collections.abc import Callable, Iterable
from enum import StrEnum
from functools import partial
from importlib import import_module
from typing import Any

import click

from dshmem import __version__
from dshmem.domain.text import has_hidden, visible
from dshmem.errors import DshmemError, from_os_error
from dshmem.memory import Memory
from dshmem.words import locale_language, say

Decorator = Callable[[Callable[..., Any]], Any]

# Help is built before any store is open, so it follows the locale.
words = partial(say, locale_language())


# Importing a module adds its commands to the group, and a run needs only one.
_COMMANDS_IN = {
    "deciding": ("call", "pending", "approve", "reject"),
    "editing": ("add", "edit", "remove", "persona", "undo", "forget", "adopt"),
    "exchanging": ("import", "export", "mcp"),
    "explaining": ("recall", "why", "sessions"),
    "hooking": ("hook",),
    "indexing": ("index",),
    "reading": ("list", "search", "read", "prompt", "budgets", "audit"),
    "setup": ("install", "uninstall", "init", "doctor"),
    "syncing": ("sync", "local"),
    "tidying": ("tidy",),
}


def load_commands(modules: Iterable[str] = _COMMANDS_IN) -> None:
    for module in modules:
        import_module(f"dshmem.cli.{module}")


class _Root(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        load_commands()
        return super().list_commands(ctx)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """For a name that is not known, all are loaded, so that click can suggest one."""
        homes = [module for module, names in _COMMANDS_IN.items() if cmd_name in names]
        load_commands(homes or _COMMANDS_IN)
        return super().get_command(ctx, cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            except BrokenPipeError:
                raise
            except OSError as error:
                raise from_os_error(error) from error
        except DshmemError as error:
            memory = ctx.meta.get("memory")
            click.echo(visible(_explained(memory, error)), err=True)
            sys.exit(1)


def _explained(memory: Memory | None, error: DshmemError) -> str:
    try:
        return memory.explain(error) if memory else error.report(locale_language())
    except Exception:  # the store itself is what failed
        return error.report(locale_language())


@click.group(
    cls=_Root,
    help=words("cli.root"),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option("--home", metavar="DIR", type=click.Path(), help=words("cli.home"))
@click.version_option(__version__, prog_name="dshmem")
def root(home: str | None) -> None:
    pass


def open_memory() -> Memory:
    context = click.get_current_context().find_root()
    memory = context.meta["memory"] = Memory(context.params["home"])
    return context.with_resource(memory)


def command(name: str, *examples: str) -> Decorator:
    epilog = "\b\n" + "\n".join([words("cli.examples"), *(f"  dshmem {line}" for line in examples)])
    text = words(f"cli.{name}")
    return root.command(name, help=text, short_help=text.partition("\n")[0], epilog=epilog)


def option(name: str, *more: str, **settings: Any) -> Decorator:
    return click.option(f"--{name}", *more, help=words(f"cli.--{name}"), **settings)


def choice_of(*choices: type[StrEnum]) -> click.Choice[str]:
    """By value, where click would go by name."""
    return click.Choice([choice.value for enum in choices for choice in enum])


json_option = option("json", "as_json", is_flag=True)
limit_option = option("limit", type=click.IntRange(0), metavar="N")
workspace_option = option("workspace", type=click.Path(file_okay=False), metavar="DIR")
preset_option = option("preset", default="", metavar="NAME")


def show(text: str) -> None:
    # `color` keeps click from stripping what it takes for styling, which is text here.
    click.echo(visible(text), color=True)


def show_lines(lines: Iterable[str], memory: Memory) -> None:
    show("\n".join(lines) or memory.say("common.none"))


def show_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False)
    click.echo(json.dumps(value) if has_hidden(text) else text)
