"""The few file operations that everything else is built on."""

import os
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from dshmem.domain.text import digest
from dshmem.errors import DshmemError, from_os_error, unreadable

MAX_FILE_BYTES = 4_000_000
STAGED = ".tmp-dshmem"
_RETRY_SECONDS = (0.01, 0.03, 0.1, 0.2, 0.4)


class Reading(NamedTuple):
    """A file as it was found. With no signature it is absent; with a fault it was not read."""

    data: bytes | None = None
    signature: int | None = None
    modified: int = 0
    fault: DshmemError | None = None


def signature(status: os.stat_result) -> int:
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size))


def stamp(path: Path) -> int | None:
    try:
        return signature(os.stat(path))
    except OSError:
        return None


def stamps_in(folder: Path, names: Iterable[str]) -> dict[str, int]:
    """For thousands of files. One that has gone is left out, and one that cannot be seen has 0."""
    stamps = {}
    with _looking_in(folder) as (base, handle):
        for name in names:
            try:
                stamps[name] = signature(os.stat(base + name, dir_fd=handle))
            except OSError:
                if os.path.lexists(folder / name):
                    stamps[name] = 0
    return stamps


@contextmanager
def _looking_in(folder: Path) -> Iterator[tuple[str, int | None]]:
    """A prefix and a handle for names in it. With a handle, the system walks its path only once."""
    try:
        handle = os.open(folder, os.O_RDONLY)
    except OSError:  # Windows cannot open a folder
        yield f"{folder}/", None
        return
    try:
        yield "", handle
    finally:
        os.close(handle)


def read(root: Path, path: str) -> Reading:
    """Stat comes first, so that an edit made during the read shows as a later change."""
    file = f"{root}/{path}"
    try:
        status = os.stat(file)
        found = Reading(None, signature(status), status.st_mtime_ns // 1_000_000)
        if not stat.S_ISREG(status.st_mode):
            return found._replace(fault=unreadable("error.not_a_file", path=path))
        if status.st_size > MAX_FILE_BYTES:
            return found._replace(
                fault=unreadable("error.file_size", path=path, limit=MAX_FILE_BYTES)
            )
        with open(file, "rb", buffering=0) as stream:
            return Reading(stream.readall(), found.signature, found.modified)
    except (FileNotFoundError, NotADirectoryError):
        if os.path.islink(file):
            return Reading(signature=0, fault=unreadable("store.dangling_file", path=path))
        return Reading()
    except OSError as error:
        return Reading(signature=0, fault=from_os_error(error))


def same_file(one: Path, other: Path) -> bool:
    try:
        return os.path.samefile(one, other)
    except OSError:
        return False


def make_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def staged_name(target: Path) -> Path:
    return target.with_name(f".{digest(target.name)}{STAGED}")


def write(file: Path, data: bytes, mode: int = 0o600, *, sync: bool = True) -> None:
    """Write a new file through to the disk or, without `sync`, leave that to `sync_file`."""
    remove(file)
    try:
        with open(file, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as stream:
            stream.write(data)
            stream.flush()
            if sync:
                _flush_drive(stream.fileno())
        if mode != 0o600:
            os.chmod(file, mode)
    except OSError as error:
        remove(file)
        error.filename = error.filename or str(file)
        raise


def _flush_drive(handle: int) -> None:
    """On macOS, `fsync` leaves the data in the drive's cache."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # a network share has only fsync
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
            return
    os.fsync(handle)


def sync_file(file: Path) -> None:
    """One of many. The `sync_folder` that must follow flushes the drive for them all."""
    with open(file, "r+b", buffering=0) as stream:
        os.fsync(stream.fileno())


def mode_of(file: Path) -> int:
    try:
        return stat.S_IMODE(os.stat(file).st_mode)
    except FileNotFoundError:
        return 0o600


def replace(target: Path, data: bytes) -> None:
    """Swap in new content atomically and durably, through a symlink and with the old mode."""
    target = Path(os.path.realpath(target))
    make_folder(target.parent)
    staged = staged_name(target)
    write(staged, data, mode_of(target))
    try:
        rename(staged, target)
    except OSError:
        remove(staged)
        raise
    sync_folder(target.parent)


def rename(old: Path, new: Path) -> None:
    _patiently(lambda: os.replace(old, new))


def remove(file: Path) -> None:
    with suppress(FileNotFoundError):
        _patiently(lambda: os.unlink(file))


def _patiently(operation: Callable[[], None]) -> None:
    """Windows refuses while a reader, an indexer or a virus scanner has the file open."""
    for seconds in _RETRY_SECONDS:
        try:
            return operation()
        except PermissionError:
            time.sleep(seconds)
    return operation()


def names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except FileNotFoundError:
        return []


def sync_folder(folder: Path) -> None:
    # Windows cannot open a folder, and some network file systems cannot sync one.
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            _flush_drive(handle)
        finally:
            os.close(handle)
