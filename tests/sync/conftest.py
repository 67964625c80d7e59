import pytest

from tests.support.machines import Machine, bare_repository


@pytest.fixture
def remote(tmp_path):
    return bare_repository(tmp_path / "remote.git")


@pytest.fixture
def machine(tmp_path):
    """Opens a home by name, joined to a remote if one is given."""
    opened = []

    def open_machine(name, remote=None):
        opened.append(Machine(tmp_path / name, remote))
        return opened[-1]

    yield open_machine
    for one in opened:
        one.memory.close()


@pytest.fixture
def laptop(machine, remote):
    return machine("laptop", remote)


@pytest.fixture
def desk(machine, remote, laptop):
    return machine("desk", remote)


@pytest.fixture
def level(laptop, desk):
    """Syncs until both machines have the same files."""

    def sync_both():
        for one in (laptop, desk, laptop):
            one.sync()
        assert laptop.files == desk.files

    return sync_both
