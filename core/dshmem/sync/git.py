"""Runs the person's own git, so that it neither waits on a prompt nobody sees nor hangs."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from dshmem.domain.screening import masked
from dshmem.errors import Code, DshmemError

SILENT_SECONDS = 60.0
_PROMPT_SECONDS = 300.0  # a person may be looking for their password
_POLL_SECONDS = 0.1
_SHOWN_LINES = 6

_NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}
# Set inside a git hook, for that hook's repository; or they make patterns of file names.
_NOT_INHERITED = re.compile(
    r"GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|NAMESPACE|\w*OBJECT_DIRECTOR\w+|QUARANTINE_PATH"
    r"|\w+_PATHSPECS)"
)


def failure(key: str, /, **details: object) -> DshmemError:
    return DshmemError(Code.SYNC_FAILED, key, **details)


class Git:
    """With `may_prompt`, git and ssh can ask at the terminal. `should_stop` ends a transfer."""

    def __init__(self, *, may_prompt: bool, should_stop: Callable[[], bool]) -> None:
        self._may_prompt, self._should_stop = may_prompt, should_stop
        inherited = {k: v for k, v in os.environ.items() if not _NOT_INHERITED.fullmatch(k)}
        self._environment = inherited if may_prompt else inherited | _NO_PROMPTS

    def output(self, arguments: Sequence[str | Path], given: bytes = b"") -> bytes:
        ran = self.run(arguments, given)
        if ran.returncode:
            raise failure("sync.git_failed", cause=_cause(ran.stderr))
        return ran.stdout

    def run(
        self, arguments: Sequence[str | Path], given: bytes = b""
    ) -> subprocess.CompletedProcess[bytes]:
        command, environment = ["git", *arguments], self._environment
        try:
            return subprocess.run(
                command, input=given, capture_output=True, env=environment, check=False
            )
        except FileNotFoundError:
            raise failure("sync.no_git") from None

    def transfer(self, arguments: Sequence[str | Path]) -> None:
        """For commands that use the network. They must be asked for `--progress`."""
        # A file and not a pipe, which an ssh that outlives git would hold open.
        with tempfile.TemporaryFile() as log:
            process = subprocess.Popen(
                ["git", *arguments],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=self._environment,
                start_new_session=not self._may_prompt,  # leaves ssh no terminal to ask on
            )
            try:
                self._wait(process, log)
            finally:
                self._end(process)
            if process.returncode:
                log.seek(0)
                raise failure("sync.transfer_failed", cause=_cause(log.read()))

    def _wait(self, process: subprocess.Popen[bytes], log: IO[bytes]) -> None:
        patience = _PROMPT_SECONDS if self._may_prompt else SILENT_SECONDS
        waiter = threading.Thread(target=process.wait, daemon=True)
        waiter.start()
        size, heard = 0, time.monotonic()
        while waiter.is_alive():
            if self._should_stop():
                raise failure("sync.stopped")
            if size != (size := os.fstat(log.fileno()).st_size):
                heard = time.monotonic()
            if time.monotonic() - heard > patience:
                raise failure("sync.silent", seconds=round(patience))
            waiter.join(_POLL_SECONDS)

    def _end(self, process: subprocess.Popen[bytes]) -> None:
        if process.returncode is not None:
            return
        if sys.platform != "win32" and not self._may_prompt:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()


def _cause(log: bytes) -> str:
    """Git's last words, less its progress and any password in a URL."""
    lines = re.split(r"[\r\n]+", log.decode(errors="replace"))
    telling = [line for line in lines if line.strip() and not re.search(r"\d% \(|^hint:", line)]
    return masked(re.sub(r"://[^/\s]*@", "://", "\n".join(telling[-_SHOWN_LINES:])))
