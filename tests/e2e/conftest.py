import json
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.helpers import dshmem
from tests.support.scripted_dsh import ScriptedDsh


@pytest.fixture
def installed(home):
    dshmem("install")
    return home


@pytest.fixture
def start_dsh(installed, project, tmp_path):
    """Starts the real harness, with the stand-in plugin if it is given a config."""
    with ExitStack() as stack:

        def start(workspace=project, stand_in=None, **env):
            patches = []
            if stand_in is not None:
                plugin = Path(__file__).with_name("stand_in.mjs")
                row = {"id": "stand-in", "name": str(plugin), "config": stand_in}
                patches.append(tmp_path / "stand-in.patch.yml")
                patches[0].write_text(json.dumps([{"insert": [row]}]))
            return stack.enter_context(ScriptedDsh(installed, workspace, patches, env))

        yield start
