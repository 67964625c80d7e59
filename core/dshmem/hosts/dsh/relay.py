"""The copy of plugin.mjs that dsh loads.

It lives in the dsh home, so that an upgrade or removal of dshmem never leaves dsh with a row that
points nowhere. The bridge renews it at each start.
"""

from contextlib import suppress
from pathlib import Path

from dshmem.system import disk

PACKAGED = Path(__file__).with_name("plugin.mjs")


def private_folder(home: Path) -> Path:
    return home / "dshmem"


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
