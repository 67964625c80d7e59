import json
import subprocess

import pytest
import yaml

from dshmem.hosts.dsh.install import connection, install, uninstall
from dshmem.system.projects import locate
from tests.support.helpers import BIN, configure, dshmem, fails
from tests.support.memento import memento_database

PATCHES = [
    None,
    "",
    "[]",
    "# Your patch layer\n[]\n",
    "[] # nothing yet\n# more\n",
    "[\n]\n",
    "# 注释\n- id: tool-web\n  disabled: !!js process.platform === 'win32'\n\n# end",
    "  - id: tool-web\r\n    disabled: true\r\n",
    '[{"id": "tool-web", "disabled": true}]',
    '\ufeff[\n  {"id": "tool-web", "disabled": true},\n]\n',
    "---\n- id: tool-web\n  disabled: true\n...\n",
]


@pytest.mark.parametrize("text", PATCHES)
def test_twice_in_and_twice_out_keeps_every_byte(memory, home, text):
    patch = home / "cordis.patch.yml"
    if text is not None:
        patch.write_bytes(text.encode())
    assert "wait for your approval" in install(memory)[-1]
    once = patch.read_bytes()
    install(memory)
    assert patch.read_bytes() == once
    composed = subprocess.run(
        [BIN / "dsh", "web", "--dump-config"], capture_output=True, text=True, check=True
    )
    assert composed.stdout.count("id: dshmem") == 1
    uninstall(memory)
    uninstall(memory)
    assert (patch.read_bytes().decode() if patch.exists() else None) == text


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda text: text + "- id: mine\n",
        lambda text: yaml.safe_dump([*yaml.safe_load(text), {"id": "mine"}]),
        lambda text: json.dumps([{"id": "mine"}, *yaml.safe_load(text)]),
    ],
)
def test_uninstall_after_the_file_was_changed(memory, home, rewrite):
    patch = home / "cordis.patch.yml"
    patch.write_text("[]\n")
    install(memory)
    patch.write_text(rewrite(patch.read_text()))
    uninstall(memory)
    assert yaml.safe_load(patch.read_text()) == [{"id": "mine"}]


@pytest.mark.parametrize("text", ["key: value", "- [unclosed"])
def test_a_patch_file_that_is_not_a_list_is_left_alone(memory, home, text):
    (home / "cordis.patch.yml").write_text(text)
    with fails("INVALID_CONFIG", "cordis.patch.yml"):
        install(memory)
    assert (home / "cordis.patch.yml").read_text() == text


@pytest.fixture
def old_home(home, project):
    profile = home / "profiles/web"
    profile.mkdir(parents=True)
    (profile / "package.json").write_text(
        json.dumps({"dsh": {"profile": {"bundles": ["dsh-memento", "dsh-core-memory"]}}})
    )
    (profile / "cordis.patch.yml").write_text(
        "- id: memento\n  config:\n    writePolicy: off\n    language: en\n    dbPath: old/data.db\n    panelAuditLimit: 5\n"
        "    snapshotOrder: !!js 1 + 1\n    budgets: {agent: {workspace: 5000}}\n    writePolicies: {'source:claude': auto}\n"
    )
    memento_database(home / "old/data.db", 4, project, more=["x" * 2000]).close()
    return home


def test_taking_over_from_both_plugins(old_home, memory, project):
    configure(memory, "# mine\nbudgets: {agent: {workspace: 6000}}")
    report = dshmem("install")
    assert all(
        text in report
        for text in (
            "Turned off dsh-memento",
            "Turned off dsh-core-memory",
            f"2  {project}",
            "1  Everywhere",
            "snapshotOrder",
        )
    )
    settings = memory.settings()
    assert (
        settings.write_policy,
        settings.write_policies,
        settings.agent_project_budget,
    ) == ("off", {"source:claude": "auto"}, 6000)
    assert all(
        text in memory.prompt(locate()).text for text in ("回复用中文", "Uses pnpm", "x" * 2000)
    )
    rows = yaml.safe_load((old_home / "cordis.patch.yml").read_text())
    assert rows[:2] == [
        {"id": "memento", "disabled": True},
        {"id": "dsh-core-memory", "disabled": True},
    ]

    dshmem("remove", memory.entries()[-1].id)
    dshmem("install")
    assert len(memory.entries()) == 2
    assert "bridge starts" in dshmem("doctor")
    assert "memory-export-v1" in dshmem("uninstall")
    assert not (old_home / "cordis.patch.yml").exists()


def test_a_plugin_stays_on_if_its_data_cannot_be_read(old_home, memory):
    (old_home / "old/data.db").write_bytes(b"SQLite format 3\0 and then nonsense" * 99)
    with fails("ADAPTER_PAYLOAD"):
        install(memory)
    assert connection(old_home) is None
