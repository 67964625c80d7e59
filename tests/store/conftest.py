import shutil
import sys
from pathlib import Path

import pytest

from tests.support.helpers import git

OLD_HOME = Path(__file__).parents[1] / "fixtures/home-0.1.0"


@pytest.fixture
def old_home(home, project):
    """The home that 0.1.0 wrote. The working directory is a clone of its project /srv/blog."""
    shutil.copytree(OLD_HOME, home)
    patch = home / "cordis.patch.yml"
    text = patch.read_text("utf-8").replace("/srv/venv/bin/python", sys.executable)
    patch.write_text(text.replace("/srv/dsh", str(home)), "utf-8")
    (home / "dshmem/plugin.mjs").chmod(0o600)
    git(project, "init")
    git(project, "remote", "add", "origin", "https://git.example/team/blog.git")
    return home
