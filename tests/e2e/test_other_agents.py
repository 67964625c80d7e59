"""The real Codex and Gemini CLI, connected by `install --agent`, with a scripted model."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock

from tests.support.helpers import dshmem, write_note
from tests.support.scripted_clients import (
    CODEX_CONFIG,
    GEMINI_SETTINGS,
    run_client,
    why_not_isolated,
)

PACKAGES = {"codex": "@openai/codex@0.177.4", "gemini": "@google/gemini-cli@0.72.0"}
OLDEST_NODE = 20
CACHE = Path(__file__).parents[2] / ".clients_cache"
QUESTION = "What is on the staging deploy checklist?"

# The options stand in for the person, who would trust the hooks and allow the tools.
CODEX = ["exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust"]
GEMINI = ["--allowed-tools", "mcp_dshmem_memory"]
FIRST_TURN = {"codex": [*CODEX, QUESTION], "gemini": [*GEMINI, "--prompt", QUESTION]}
NEXT_TURN = {
    "codex": [*CODEX, "resume", "--last", "Go on"],
    "gemini": [*GEMINI, "--resume", "latest", "--prompt", "Go on"],
}
SETTINGS = {
    "codex": (".codex/config.toml", CODEX_CONFIG),
    "gemini": (".gemini/settings.json", GEMINI_SETTINGS),
}


@pytest.fixture(scope="session", params=PACKAGES)
def program(request):
    """Installed once. It comes before the test's own home, where npm would find no settings."""
    if not (shutil.which("node") and shutil.which("npm")):
        pytest.skip("needs Node and npm")
    version = subprocess.check_output(["node", "--version"], text=True).strip()
    if int(version.lstrip("v").partition(".")[0]) < OLDEST_NODE:
        pytest.skip(f"needs Node {OLDEST_NODE}, and found {version}")
    if reason := why_not_isolated():
        pytest.skip(reason)
    package = PACKAGES[request.param]
    folder = CACHE / package.rpartition("/")[2]
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "complete").exists():
            options = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"]
            command = ["npm", "install", "--prefix", folder, *options, package]
            ran = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
            if ran.returncode:
                pytest.skip(f"npm cannot install {package}: {ran.stderr[-300:]}")
            (folder / "complete").touch()
    return folder / "node_modules/.bin" / request.param


def test_a_client_shares_its_memory_with_dsh(
    program, memory, person, agent, project, tmp_path, start_dsh
):
    name, user = program.name, tmp_path / "user"
    file, settings = SETTINGS[name]
    (user / file).parent.mkdir()
    (user / file).write_text(settings)
    dshmem("install", "--agent", name)
    person.approve(agent.add("Likes marmalade").request.id)
    write_note(memory.root, "deploy", "Staging deploy checklist", "Run zanzibar first.")

    def turn(arguments, call=None):
        requests = run_client(name, [program, *arguments], user=user, project=project, call=call)
        return json.dumps(requests[0]), json.dumps(requests[-1])

    first, last = turn(FIRST_TURN[name], ["memory", {"action": "add", "text": "Uses pnpm"}])
    assert (first.count("Likes marmalade"), first.count("zanzibar")) == (1, 1)
    (request,) = memory.pending()
    assert f"Queued as request {request.id}" in last
    occasion = memory.occasion(request.actor)
    assert (occasion.agent, occasion.said) == (name, QUESTION)
    assert agent.texts == ["Likes marmalade"]

    person.approve(request.id)
    assert "Uses pnpm" in start_dsh().turn().system

    person.approve(agent.add("Written by another agent").request.id)
    first, _ = turn(NEXT_TURN[name])
    assert f"Request {request.id} was approved" in first
    assert "Written by another agent" in first
    assert first.count("Likes marmalade") == 1
