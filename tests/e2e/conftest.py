import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from filelock import FileLock

from tests.support.helpers import dshmem
from tests.support.scripted_dsh import ScriptedDsh

OLDEST_SDK = "0.1.5rc1"
CACHE = Path(__file__).parents[2] / ".dsh_cache"


@pytest.fixture(scope="session")
def oldest_dsh():
    """The oldest dsh that works, installed once in an environment of its own."""
    CACHE.mkdir(exist_ok=True)
    venv = CACHE / OLDEST_SDK
    with FileLock(CACHE / "lock"):
        if not (venv / "complete").exists():
            subprocess.run([sys.executable, "-m", "venv", "--clear", venv], check=True)
            pip = [venv / "bin/pip", "-q", "--no-cache-dir"]
            subprocess.run([*pip, "install", f"deepseek-harness-sdk=={OLDEST_SDK}"], check=True)
            (venv / "complete").touch()
    return venv / "bin/dsh"


@pytest.fixture(scope="session", params=["current", "oldest"])
def dsh_bin(request):
    """None stands for the dsh beside the tests."""
    return request.getfixturevalue("oldest_dsh") if request.param == "oldest" else None


@pytest.fixture
def installed(home):
    dshmem("install")
    return home


@pytest.fixture
def start_dsh(installed, project, tmp_path):
    """Starts the real harness, with the stand-in plugin if it is given a config."""
    with ExitStack() as stack:

        def start(workspace=project, stand_in=None, dsh_bin=None, **env):
            patches = []
            if stand_in is not None:
                plugin = Path(__file__).with_name("stand_in.mjs")
                row = {"id": "stand-in", "name": str(plugin), "config": stand_in}
                patches.append(tmp_path / "stand-in.patch.yml")
                patches[0].write_text(json.dumps([{"insert": [row]}]))
            return stack.enter_context(ScriptedDsh(installed, workspace, patches, env, dsh_bin))

        yield start
