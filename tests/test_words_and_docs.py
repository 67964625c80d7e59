"""The catalogue is whole, and the manual names everything."""

import re
from importlib import import_module
from pathlib import Path
from string import Formatter

import pytest

from dshmem.cli.base import load_commands, root
from dshmem.domain.settings import POLICY_TARGETS
from dshmem.domain.settings_text import DEFAULTS, TABLES
from dshmem.domain.tool_schemas import ARGUMENTS
from dshmem.errors import Code
from dshmem.exchange.formats import IMPORT_FORMATS
from dshmem.hosts.dsh.command import VERBS
from dshmem.search.meaning.model import WEIGHTS
from dshmem.words import knows
from dshmem_tui.commands import COMMANDS

REPOSITORY = Path(__file__).parents[1]
PARTS = [file.stem for file in (REPOSITORY / "core/dshmem/words").glob("[!_]*.py")]
SOURCE = "\n".join(
    file.read_text(encoding="utf-8")
    for folder in ("core", "tui")
    for file in (REPOSITORY / folder).rglob("*.py")
)


@pytest.mark.parametrize("part", PARTS)
def test_both_languages_take_the_same_values(part):
    for key, texts in import_module(f"dshmem.words.{part}").WORDS.items():
        english, chinese = (
            {name for _, name, _, _ in Formatter().parse(text) if name} for text in texts
        )
        assert english == chinese, key


def test_every_phrase_that_the_code_names_exists():
    keys = re.findall(rf"""["']((?:{"|".join(PARTS)})\.[\w./-]+)["']""", SOURCE)
    keys += [f"tui.{name}" for name in re.findall(r"""\bt\(["'](\w+)["']""", SOURCE)]
    keys += [f"tui.help_{command.name}" for command in COMMANDS]
    keys += [f"tui.key_{command.name}" for command in COMMANDS if command.footer]
    assert len(keys) > 300
    look_alikes = {WEIGHTS.name, *DEFAULTS}
    assert [key for key in keys if not knows(key) and key not in look_alikes] == []


def cli_names():
    load_commands()
    for name, command in root.commands.items():
        yield f"dshmem {name}"
        yield from (
            option
            for parameter in command.params
            for option in parameter.opts
            if option.startswith("--")
        )


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("cli", list(cli_names())),
        (
            "tools",
            [f"`{name}" for tool, arguments in ARGUMENTS.items() for name in (tool, *arguments)],
        ),
        (
            "tools",
            [
                *(f"/memory {verb}" for verb in VERBS),
                *Code,
            ],
        ),
        ("settings", [f"`{key}`" for key in (*DEFAULTS, *TABLES, *POLICY_TARGETS)]),
        ("import-export", [f"`{name}`" for name in IMPORT_FORMATS]),
        ("tui", [f"`{command.name}`" for command in COMMANDS]),
    ],
)
def test_the_manual_names_everything(page, names):
    text = (REPOSITORY / f"docs/{page}.md").read_text(encoding="utf-8")
    assert [name for name in names if name not in text] == []
