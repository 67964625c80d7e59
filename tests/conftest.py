import os

import pytest
from hypothesis import HealthCheck, settings

from dshmem import Memory
from dshmem.system.shell import AGENT_SHELL_VARIABLES
from tests.support.helpers import Agent, configure
from tests.support.model import model, with_model  # noqa: F401

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test sees the real home, the machine's locale, or the marks of an agent's shell."""
    inherited = [
        name for name in os.environ if name.startswith(("DSH_", "DEEPSEEK_", "LC_", "GIT_"))
    ]
    for name in (
        *AGENT_SHELL_VARIABLES,
        *inherited,
        "NO_COLOR",
        "VISUAL",
        "EDITOR",
        "XDG_CONFIG_HOME",
        "CLAUDE_CONFIG_DIR",
        "CLAUDE_PROJECT_DIR",
        "CODEX_HOME",
        "GEMINI_CLI_HOME",
    ):
        monkeypatch.delenv(name, raising=False)
    for folder in ("user", "project"):
        (tmp_path / folder).mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "user"))
    monkeypatch.setenv("DSH_HOME", str(tmp_path / "dsh"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user/.cache"))  # so there is no model
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.chdir(tmp_path / "project")


@pytest.fixture
def home(tmp_path):
    return tmp_path / "dsh"


@pytest.fixture
def project(tmp_path):
    return tmp_path / "project"


@pytest.fixture
def memory(home):
    with Memory(home) as opened:
        yield opened


@pytest.fixture
def person(memory):
    return memory.as_person()


@pytest.fixture
def root(memory):
    return memory.root


@pytest.fixture
def agent(memory):
    """An agent under the default policy, so its writes are queued."""
    return Agent(memory)


@pytest.fixture
def auto(memory):
    """An agent whose writes are saved at once."""
    configure(memory, "writePolicy: auto")
    return Agent(memory)
