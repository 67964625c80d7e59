"""What the doctor knows of the real dsh."""

from dshmem.domain import times
from dshmem.hosts.dsh.relay import last_run
from tests.support.helpers import dshmem


def test_only_dsh_running_the_bridge_counts(start_dsh, installed, dsh_bin):
    dshmem("doctor")
    report = dshmem("doctor")
    assert "? dsh has never run the bridge" in report
    assert "0.1.5 or newer" in report
    assert "Connected" not in report

    before = times.now()
    start_dsh(dsh_bin=dsh_bin).turn()
    moment = last_run(installed)
    assert before <= moment <= times.now()
    assert f"✓ dsh last started the bridge on {times.local(moment)}" in dshmem("doctor")
    assert last_run(installed) == moment

    dshmem("uninstall")
    dshmem("install")
    assert "never run" in dshmem("doctor")
