"""Sets sync up, and runs it until the remote has taken what this machine has to send."""

import os
import shutil
import stat
import time
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from dshmem.domain.actor import Source
from dshmem.domain.files import CONFIG, NOTES
from dshmem.domain.page import PAGE
from dshmem.domain.syncing import SyncReport
from dshmem.domain.text import digest
from dshmem.errors import DshmemError, invalid
from dshmem.gate.gate import Gate
from dshmem.store.files.lock import LOCK, file_lock
from dshmem.sync.exchange import Round
from dshmem.sync.git import Git, failure
from dshmem.sync.remote import Snapshot, travels
from dshmem.sync.repository import Repository
from dshmem.sync.state import Link, LinkFile
from dshmem.sync.status import sync_folder
from dshmem.system import disk

_ROUNDS = 5
_FRESH_SECONDS = 0.05
_OF_A_NEW_REPOSITORY = ("readme", "license", ".git")


class Sync:
    def __init__(self, gate: Gate, git: Git) -> None:
        self._gate, self._store, self._git = gate, gate.store, git
        self._folder = sync_folder(gate.store)
        self._link_file = LinkFile(self._folder)

    def connect(self, url: str, *, afresh: bool = False) -> None:
        """Another remote, or the same one `afresh`, is joined: both sides keep what they have."""
        url = url.strip()
        if not url or url.startswith("-") or not url.isprintable():
            raise invalid("sync.bad_url")
        if os.path.exists(os.path.expanduser(url)):
            url = os.path.abspath(os.path.expanduser(url))
        self._refuse_inside_repository()
        with self._alone():
            link = None if afresh else self._link_file.read()
            if link and link.remote == digest(url) and (self._folder / link.repository).exists():
                return
            name = f"{os.urandom(4).hex()}.git"
            try:
                repository = Repository(self._folder / name, self._git)
                branch = repository.clone(url)
                _refuse_other_use(Snapshot(repository, repository.head(branch)))
            except DshmemError:
                _remove(self._folder / name)
                raise
            disk.make_folder(self._store.markers.folder)
            self._link_file.write(Link(name, digest(url), branch))
            for earlier in self._folder.glob("*.git"):
                if earlier.name != name:
                    _remove(earlier)

    def run(self, via: Source | None, allowed: Collection[str] = ()) -> SyncReport:
        with self._alone(), ThreadPoolExecutor(1) as beside:
            link = self._link_file.read()
            if link is None:
                raise invalid("sync.not_set_up")
            repository = Repository(self._folder / link.repository, self._git)
            repository.clear_stale_locks()
            # While git is at work: the files are checked, and index.json need not wait for the end.
            scan = beside.submit(self._scan)
            write_index = partial(beside.submit, self._store.write_index)
            head, report = repository.fetch(link.branch), SyncReport()
            if not head and (renamed := repository.branch_with(link.base)):
                link, head = replace(link, branch=renamed), repository.head(renamed)
            for _ in range(_ROUNDS):
                round_ = Round(self._gate, repository, self._link_file, link, head)
                if time.monotonic() - scan.result() > _FRESH_SECONDS:  # the network was slow
                    self._scan()
                round_.take_in(via)
                try:
                    round_.send(allowed, meanwhile=write_index)
                except DshmemError:
                    # Another machine may have been quicker. If none was, it is a real refusal.
                    if head == (head := repository.fetch(link.branch)):
                        raise
                    link, report = round_.link, report.followed_by(round_.report)
                else:
                    return report.followed_by(round_.report)
            raise failure("sync.keeps_moving")

    def _scan(self) -> float:
        """Returns the time at which it ended."""
        self._store.mirror.scan(NOTES)
        return time.monotonic()

    @contextmanager
    def _alone(self) -> Iterator[None]:
        disk.make_folder(self._folder)
        lock = file_lock(self._folder / LOCK)
        try:
            lock.acquire(blocking=False)
        except TimeoutError:
            raise failure("sync.under_way") from None
        try:
            yield
        finally:
            lock.release()

    def _refuse_inside_repository(self) -> None:
        """Two things that each merge the same files would undo one another's work."""
        inside = ["-C", str(self._store.root)]
        top = self._git.run([*inside, "rev-parse", "--show-toplevel"])
        if not top.returncode and self._git.run([*inside, "check-ignore", "-q", PAGE]).returncode:
            raise invalid("sync.in_repository", path=os.fsdecode(top.stdout).strip())


def _refuse_other_use(remote: Snapshot) -> None:
    """A slip of the hand must not publish memory in some project's repository."""
    others = [path for path in remote.tree if not path.lower().startswith(_OF_A_NEW_REPOSITORY)]
    strange = [path for path in others if not (travels(path) or path == CONFIG)]
    if len(strange) - len(remote.marker_ids) > len(others) / 2:
        raise invalid("sync.other_use", path=strange[0].encode(errors="replace").decode())


def _remove(folder: Path) -> None:
    for file in folder.rglob("*"):  # Windows will not delete git's read-only objects
        file.chmod(stat.S_IRWXU)
    shutil.rmtree(folder, ignore_errors=True)
