"""Small things that many tests do."""

import json
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from dshmem import DshmemError
from dshmem.domain.actor import Actor, Source
from dshmem.system.projects import locate

BIN = Path(sys.executable).parent


def configure(memory, text):
    (memory.root / "config.yaml").write_text(text + "\n", encoding="utf-8")


def until(condition, seconds=30, describe=lambda: ""):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s\n{describe()}"
        time.sleep(0.005)
    return value


@contextmanager
def fails(code, *phrases):
    with pytest.raises(DshmemError) as caught:
        yield caught
    assert caught.value.code == code, caught.value
    for phrase in phrases:
        assert phrase in str(caught.value)


def dshmem(*arguments, ok=True, bin_folder=BIN, prefix=(), **options):
    """Run the real command."""
    command = [*prefix, bin_folder / "dshmem", *map(str, arguments)]
    ran = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
    assert (ran.returncode == 0) == ok, ran.stdout + ran.stderr
    assert "Traceback" not in ran.stderr
    return ran.stdout if ok else ran.stderr + ran.stdout


def dshmem_json(*arguments, **options):
    return json.loads(dshmem(*arguments, "--json", **options))


def git(folder, *arguments):
    if not shutil.which("git"):
        pytest.skip("needs git")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    subprocess.run(
        ["git", *identity, *map(str, arguments)], cwd=folder, check=True, capture_output=True
    )


def memory_files(root):
    """Every file that is memory, by path."""
    files = (file for pattern in ("*.md", "notes/*", "entries/*") for file in root.glob(pattern))
    return {file.relative_to(root).as_posix(): file.read_bytes() for file in files}


def files_holding(root, text):
    return [f for f in root.rglob("*") if f.is_file() and text.encode() in f.read_bytes()]


def write_note(root, name, title, body, tags="", created="2026-09-01T02:15:00.000Z"):
    file = root / "notes" / f"{name}.md"
    file.parent.mkdir(parents=True, exist_ok=True)
    text = f"---\nid: {name}\ntitle: {title}\ntags: {tags}\ncreated: {created}\n---\n\n{body}\n"
    file.write_bytes(text.encode())
    return file


class Agent:
    """Calls the tools as a model would, without waiting for decisions."""

    def __init__(self, memory, session="s1", workspace=None, preset=""):
        self.memory = memory
        self.actor = Actor(Source.TOOL, locate(workspace, preset), session)

    def call(self, tool, **arguments):
        return self.memory.as_agent(self.actor).call(tool, arguments)

    def add(self, text, **more):
        return self.call("memory", action="add", text=text, **more)

    def replace(self, match, text, **more):
        return self.call("memory", action="replace", match=match, text=text, **more)

    def core(self, section, text=None, action="append"):
        return self.call("memory_core", action=action, section=section, text=text)

    def note(self, title, content="Body.", **more):
        return self.call("memory_write", title=title, content=content, **more)

    def step(self):
        return self.memory.as_agent(self.actor).step()

    @property
    def texts(self):
        return [entry.text for entry in self.memory.entries(self.actor.place)]
