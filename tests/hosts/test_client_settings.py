"""`install --agent`, `uninstall --agent` and `doctor`, on settings as people keep them."""

import json
import subprocess
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dshmem.domain.clients import Client
from dshmem.errors import Code
from dshmem.hosts.clients.install import examine, install, uninstall
from dshmem.hosts.clients.jsonc import JsonDocument
from tests.support.helpers import dshmem, fails

OWN_HOOK = {"matcher": "startup", "hooks": [{"type": "command", "command": "echo 你好"}]}
HOOKS = json.dumps({"hooks": {"SessionStart": [OWN_HOOK]}, "z": 1.50}, indent=4)
SETTINGS = {
    "claude-code": {
        ".claude.json": '{"numStartups":3,"mcpServers":{"other":{"command":"x"}}}',
        ".claude/settings.json": "\ufeff" + HOOKS.replace("\n", "\r\n"),
    },
    "codex": {
        ".codex/config.toml": '#:schema x\nmodel = "o"  # mine\n\n[mcp_servers.other]\ncommand = "x"\n\n# 我的\n[tui]\nx = 1\n',
        ".codex/hooks.json": HOOKS,
    },
    "gemini": {
        ".gemini/settings.json": '// top\n{\n\t"url": "http://x/*y", /* why */\n\t"hooks": {\n\t\t// none yet\n\t},\n\t"theme": "暗" // last\n}\n',
    },
}


@pytest.fixture
def user(tmp_path):
    return tmp_path / "user"


def lay_out(user, files):
    for name, text in files.items():
        (user / name).parent.mkdir(exist_ok=True)
        (user / name).write_bytes(text.encode())


def contents(user):
    files = filter(lambda file: file.is_file(), user.rglob("*"))
    return {file.relative_to(user).as_posix(): file.read_bytes().decode() for file in files}


def parsed(name, text):
    return (
        tomllib.loads(text) if name.endswith(".toml") else JsonDocument(text.lstrip("\ufeff")).value
    )


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return new[: len(old)] == old if isinstance(old, list) else new == old


@pytest.mark.parametrize("client", list(Client))
@pytest.mark.parametrize("has_settings", [True, False])
def test_install_adds_only_and_uninstall_restores_every_byte(memory, user, client, has_settings):
    before = SETTINGS[client] if has_settings else {}
    lay_out(user, before)
    install(memory, client)
    after = contents(user)
    assert after.keys() == SETTINGS[client].keys()
    assert "".join(after.values()).count(str(memory.home)) == 3  # the server and two hooks
    for name, text in before.items():
        assert holds(parsed(name, after[name]), parsed(name, text))
    install(memory, client)
    assert contents(user) == after
    uninstall(memory, client)
    assert contents(user) == before


@pytest.mark.parametrize("blank", ["", "{}", "{\r\n}\r\n", '{"hooks": {"SessionStart": []}}'])
def test_a_blank_file_is_given_back_and_only_one_that_dshmem_made_is_removed(memory, user, blank):
    for before in ({".codex/hooks.json": blank, ".codex/config.toml": ""}, {}):
        lay_out(user, before)
        install(memory, Client.CODEX)
        uninstall(memory, Client.CODEX)
        assert contents(user) == before
        for name in before:
            (user / name).unlink()


def test_the_installed_hook_runs_with_the_right_home_and_no_environment(user, tmp_path):
    home = tmp_path / "it's my $家"
    assert "/hooks" in dshmem("--home", home, "install", "--agent", "codex")
    dshmem("--home", home, "add", "Uses helix")
    assert "has not run the hook yet" in dshmem("--home", home, "doctor")
    (group,) = json.loads((user / ".codex/hooks.json").read_text("utf-8"))["hooks"]["SessionStart"]
    event = json.dumps({"hook_event_name": "SessionStart", "session_id": "s"})
    ran = subprocess.run(
        group["hooks"][0]["command"],
        shell=True,
        input=event,
        env={"HOME": str(user)},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert "Uses helix" in ran.stdout
    assert "✓ Codex is connected" in dshmem("--home", home, "doctor")
    assert "another home" in dshmem("doctor", ok=False)
    dshmem("--home", home, "uninstall", "--agent", "codex")
    assert not (user / ".codex/hooks.json").exists()


def test_a_server_set_up_by_hand_is_taken_over_with_its_options(memory, user):
    own = '[mcp_servers.dshmem]\ncommand = "dshmem"\nargs = ["mcp"]\ntool_timeout_sec = 90\n'
    rest = "# About the next one\n[tui]\nx = 1\n"
    lay_out(user, {".codex/config.toml": f"{own}\n{rest}"})
    assert any("not its hooks" in finding.text for finding in examine(memory))
    install(memory, Client.CODEX)
    server = tomllib.loads(contents(user)[".codex/config.toml"])["mcp_servers"]["dshmem"]
    assert (server["args"][-2:], server["tool_timeout_sec"]) == (["--agent", "codex"], 90)
    uninstall(memory, Client.CODEX)
    assert contents(user) == {".codex/config.toml": rest}


@pytest.mark.parametrize(
    "text",
    [
        'mcp_servers = { other = { command = "x" } }\n',
        'mcp_servers.other.command = "x"\n[a]\nb = 1',
        "[mcp_servers.a]\n[b]\n[mcp_servers.c]\n",
    ],
)
def test_every_spelling_of_a_toml_table_takes_the_server(memory, user, text):
    lay_out(user, {".codex/config.toml": text})
    install(memory, Client.CODEX)
    settings = tomllib.loads(contents(user)[".codex/config.toml"])
    assert holds(settings, tomllib.loads(text))
    assert "mcp" in settings["mcp_servers"]["dshmem"]["args"]
    uninstall(memory, Client.CODEX)
    assert tomllib.loads(contents(user)[".codex/config.toml"]) == tomllib.loads(text)


@pytest.mark.parametrize(
    "command",
    ["./prepare && dshmem hook gemini", "dshmem hook gemini 2>>log", "LANG=zh dshmem hook gemini"],
)
def test_a_hook_that_the_person_extended_is_neither_replaced_nor_doubled(memory, user, command):
    groups = [{"hooks": [{"type": "command", "command": command}]}]
    before = {".gemini/settings.json": json.dumps({"hooks": {"SessionStart": groups}})}
    lay_out(user, before)
    install(memory, Client.GEMINI)
    assert json.loads(contents(user)[".gemini/settings.json"])["hooks"]["SessionStart"] == groups
    assert "yourself" in uninstall(memory, Client.GEMINI)[0]
    assert contents(user) == before


def test_uninstall_takes_out_a_server_whose_tables_lie_apart(memory, user):
    install(memory, Client.CODEX)
    first, last = (
        '# Mine\n[projects."/p"]\ntrust_level = "trusted"\n',
        "# Also mine\n[tui]\nx = 1\n",
    )
    allowed = '[mcp_servers.dshmem.tools.memory]\napproval_mode = "approve"\n'
    text = "\n".join([contents(user)[".codex/config.toml"], first, allowed, last])
    lay_out(user, {".codex/config.toml": text})
    install(memory, Client.CODEX)
    uninstall(memory, Client.CODEX)
    assert contents(user).keys() == {".codex/config.toml"}
    assert contents(user)[".codex/config.toml"].lstrip() == f"{first}\n{last}"


@pytest.mark.parametrize(
    ("client", "name", "text", "said"),
    [
        ("codex", ".codex/hooks.json", '{\n/* a\nb */\n"hooks": {,}}', "line 4"),
        ("codex", ".codex/config.toml", "model = ", "line 1"),
        (
            "claude-code",
            ".claude/settings.json",
            '{"hooks": {"UserPromptSubmit": {}}}',
            "hooks.UserPromptSubmit",
        ),
        ("gemini", ".gemini/settings.json", "[]", "settings.json"),
    ],
)
def test_a_file_that_cannot_be_parsed_is_refused_and_none_is_changed(
    memory, user, client, name, text, said
):
    lay_out(user, {name: text})
    with fails(Code.INVALID_CONFIG, name, said):
        install(memory, Client(client))
    assert contents(user) == {name: text}
    assert [finding.ok for finding in examine(memory) if name in finding.text] == [False]


def test_a_read_only_file_is_refused_and_none_is_changed(memory, user):
    lay_out(user, SETTINGS["claude-code"])
    (user / ".claude/settings.json").chmod(0o444)
    with fails(Code.INVALID_CONFIG, "settings.json", "read-only"):
        install(memory, Client.CLAUDE_CODE)
    assert contents(user) == SETTINGS["claude-code"]


@pytest.mark.parametrize("servers", [{}, {".claude.json": '{"numStartups": 3}'}])
def test_the_first_file_is_put_back_when_the_second_cannot_be_written(memory, user, servers):
    lay_out(user, servers)
    (user / ".claude").symlink_to(user / "nowhere")
    (user / "nowhere").write_text("")
    before = contents(user)
    with pytest.raises(OSError, match=r"nowhere|claude"):
        install(memory, Client.CLAUDE_CODE)
    assert contents(user) == before


def test_a_moved_folder_and_a_linked_file_are_followed(memory, user, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(user / "work"))
    lay_out(tmp_path, {"dotfiles/settings.json": '{"disableAllHooks": true}'})
    (user / "work").mkdir()
    (user / "work/settings.json").symlink_to(tmp_path / "dotfiles/settings.json")
    assert "disableAllHooks" in "".join(install(memory, Client.CLAUDE_CODE))
    assert contents(user).keys() == {"work/.claude.json", "work/settings.json"}
    assert "hook claude-code" in (tmp_path / "dotfiles/settings.json").read_text("utf-8")
    assert [finding.ok for finding in examine(memory) if "Claude" in finding.text] == [False]


def test_a_plain_install_names_the_clients_and_changes_none(user):
    lay_out(user, SETTINGS["gemini"])
    assert "dshmem install --agent gemini" in dshmem("install")
    assert contents(user) == SETTINGS["gemini"]


def test_an_agent_cannot_connect_a_client(memory, user, monkeypatch):
    monkeypatch.setenv("CODEX_THREAD_ID", "1")
    with fails(Code.WRITE_DENIED):
        install(memory, Client.CODEX)
    assert contents(user) == {}


VALUES = st.recursive(
    st.none() | st.integers() | st.just(1e21) | st.text('/*"\\ 字\n', max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab/"), inner, max_size=3),
    max_leaves=6,
)


@given(st.dictionaries(st.text("ab/"), VALUES, min_size=1), st.sampled_from([None, 0, 2, "\t"]))
def test_a_json_edit_is_undone_exactly(value, indent):
    text = json.dumps(value, indent=indent, ensure_ascii=False)
    document = JsonDocument(text)
    document.put(("new", 0, "key"), "字")
    assert json.loads(document.text) == value | {"new": [{"key": "字"}]}
    document.remove(("new", 0, "key"))
    assert document.text == text
