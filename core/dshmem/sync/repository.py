"""This machine's bare copy of the remote. It is read and written as blobs, never checked out."""

import io
import platform
import re
import time
from collections.abc import Iterable, Mapping
from hashlib import sha1
from pathlib import Path

from dshmem.domain.screening import flags_in
from dshmem.domain.text import one_line
from dshmem.sync.git import Git
from dshmem.system import disk

Tree = dict[str, str]  # the id of each regular file's blob, by path

# A line of `ls-tree` is `MODE blob ID<tab>PATH`.
_REGULAR_MODE, _ID, _PATH = "100", slice(12, 52), slice(53, None)
_SETTINGS = (
    # Each commit adds a pack, so git must gather them, whatever the person's own settings say.
    "maintenance.auto=true",
    "gc.auto=6700",
    "gc.autoDetach=false",
    "core.precomposeUnicode=false",  # or macOS would respell the names that are asked after
)
_OUTGOING = "refs/dshmem/outgoing"
_VERSIONS = 200
_NAME_CHARS = 40
_NAMED_MACHINES = 5


def blob_id(data: bytes) -> str:
    return sha1(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()


def machine_name(name: str) -> str:
    """One from the remote is shown in the log, so it is kept short and plain."""
    plain = one_line(re.sub(r"[^\w. -]", "", name))[:_NAME_CHARS]
    return plain if plain and not flags_in(plain) else "?"


class Repository:
    def __init__(self, folder: Path, git: Git) -> None:
        self._folder, self._git = folder, git
        self._here = [f"--git-dir={folder}", *(word for one in _SETTINGS for word in ("-c", one))]

    def clone(self, url: str) -> str:
        """Returns the branch to sync with."""
        options = ["--bare", "--progress", "--no-local", "--template=", "--origin=origin"]
        self._git.transfer(["clone", *options, "--", url, self._folder])
        default = self._output("symbolic-ref", "HEAD").strip()
        branches = self._branches()
        return default if default in branches or not branches else min(branches)

    def clear_stale_locks(self) -> None:
        """Those of a git that was killed. Only one sync runs at a time, so none is live."""
        for pattern in ("*.lock", "refs/**/*.lock", "objects/*.lock", "objects/info/*.lock"):
            for file in self._folder.glob(pattern):
                disk.remove(file)

    def fetch(self, branch: str) -> str:
        """The remote's newest commit, or "" if it has none."""
        options = ["--progress", "--prune", "--no-tags", "--no-recurse-submodules"]
        self._git.transfer([*self._here, "fetch", *options, "origin", "+refs/heads/*:refs/heads/*"])
        return self.head(branch)

    def head(self, branch: str) -> str:
        return self._branches().get(branch, "")

    def branch_with(self, commit: str) -> str | None:
        branches = self._branches()
        return next((name for name in branches if self.descends(branches[name], commit)), None)

    def push(self, commit: str, branch: str) -> None:
        self._git.transfer([*self._here, "push", "--progress", "origin", f"{commit}:{branch}"])

    def descends(self, commit: str, ancestor: str) -> bool:
        if not (commit and ancestor) or commit == ancestor:
            return bool(commit and ancestor)
        question = [*self._here, "merge-base", "--is-ancestor", ancestor, commit]
        return self._git.run(question).returncode == 0

    def tree(self, commit: str, *paths: str) -> Tree:
        """Of all, or of these files and folders. Links and submodules are left out."""
        listing = self._output("ls-tree", "-r", "-z", commit, "--", *paths) if commit else ""
        return {line[_PATH]: line[_ID] for line in listing.split("\0") if line[:3] == _REGULAR_MODE}

    def blobs(self, ids: Iterable[str]) -> dict[str, bytes]:
        """Those that are too large for a memory file are left out."""
        sizes = self._cat("--batch-check", set(ids)).decode().splitlines()
        small = [line.split()[0] for line in sizes if int(line.split()[2]) <= disk.MAX_FILE_BYTES]
        stream, blobs = io.BytesIO(self._cat("--batch", small)), {}
        for blob in small:
            blobs[blob] = stream.read(int(stream.readline().split()[2]))
            stream.readline()
        return blobs

    def earlier(self, commit: str, path: str) -> list[bytes]:
        """What a file has held, from that commit back."""
        commits = self._output("rev-list", f"--max-count={_VERSIONS}", commit, "--", path).split()
        found = self._cat("--batch-check", (f"{one}:{path}" for one in commits)).decode()
        ids = re.findall(r"^(\w+) blob ", found, re.MULTILINE)
        blobs = self.blobs(ids)
        return [blobs[blob] for blob in ids if blob in blobs]

    def machines(self, base: str, commit: str) -> str:
        """Who made the commits since `base`, latest first."""
        span = f"{base}..{commit}" if base else commit
        names = self._output("rev-list", "--format=%x00%an%x00", span).split("\0")[1::2]
        return ", ".join(map(machine_name, list(dict.fromkeys(names))[:_NAMED_MACHINES]))

    def commit(self, parent: str, files: Mapping[str, bytes | None]) -> str:
        """None removes a file."""
        machine = machine_name(platform.node())
        script = [
            f"commit {_OUTGOING}\nmark :1\n".encode(),
            f"committer {machine} <dshmem@localhost> {int(time.time())} +0000\n".encode(),
            _data(f"Sync from {machine}\n".encode()),
            f"from {parent}\n".encode() if parent else b"",
        ]
        for path, data in sorted(files.items()):
            quoted = b'"%s"' % b"".join(b"\\%03o" % byte for byte in path.encode())
            if data is None:
                script.append(b"D %s\n" % quoted)
            else:
                script += [b"M 100644 inline %s\n" % quoted, _data(data)]
        script.append(b"\nget-mark :1\ndone\n")
        # Kept as a pack, of which git lets few pile up; loose, it would keep a large tree for each
        # of a thousand commits. That tree is mostly ids, which no effort compresses.
        packing = ["-c", "fastimport.unpackLimit=0", "-c", "pack.compression=1"]
        command = [*self._here, *packing, "fast-import", "--quiet", "--force", "--done"]
        return self._git.output(command, b"".join(script)).decode().strip()

    def _branches(self) -> dict[str, str]:
        lines = self._output("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads")
        return dict(line.split(" ") for line in lines.split("\n") if line)

    def _cat(self, mode: str, ids: Iterable[str]) -> bytes:
        asked = "".join(f"{blob}\n" for blob in ids).encode()
        return self._git.output([*self._here, "cat-file", mode], asked) if asked else b""

    def _output(self, *arguments: str) -> str:
        return self._git.output([*self._here, *arguments]).decode(errors="surrogateescape")


def _data(data: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(data), data)
