import shutil
import subprocess
import sys
from pathlib import Path

import pytest

NAMESPACE = ["unshare", "--map-root-user", "--mount"]


def test_on_a_full_disk(tmp_path, pytestconfig):
    if not shutil.which("unshare") or subprocess.run([*NAMESPACE, "true"], check=False).returncode:
        pytest.skip("needs a mount namespace")
    tests = Path(__file__).with_name("on_a_full_disk.py")
    options = ["-q", "--tb=short", "-p", "no:cacheprovider", f"--basetemp={tmp_path / 'inner'}"]
    command = [*NAMESPACE, sys.executable, "-m", "pytest", *options, tests]
    subprocess.run(command, cwd=pytestconfig.rootpath, check=True)
