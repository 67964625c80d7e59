"""The copy of plugin.mjs that dsh loads, and the record of when it last did.

It lives in the dsh home, so that an upgrade or removal of dshmem never leaves dsh with a row that
points nowhere. The bridge renews it at each start.
"""

from contextlib import suppress
from pathlib import Path

from dshmem.domain import times
from dshmem.domain.files import private_folder
from dshmem.system import disk

PACKAGED = Path(__file__).with_name("plugin.mjs")


def relay_file(home: Path) -> Path:
    return private_folder(home) / "plugin.mjs"


def refresh_relay(home: Path) -> str | None:
    """Renew an outdated copy, and return the URL of the relay that should take over from it."""
    file, packaged = relay_file(home), PACKAGED.read_bytes()
    with suppress(OSError):
        if file.read_bytes() != packaged:
            disk.replace(file, packaged)
            return PACKAGED.as_uri()
    return None


def last_run_file(home: Path) -> Path:
    return private_folder(home) / "bridge-last-run"


def record_run(home: Path) -> None:
    with suppress(OSError):  # a read-only home still serves memory
        disk.replace(last_run_file(home), times.iso(times.now()).encode())


def last_run(home: Path) -> int | None:
    """When dsh last started the bridge, if it ever has."""
    try:
        return times.parse(last_run_file(home).read_text("utf-8", "replace"))
    except FileNotFoundError:
        return None
