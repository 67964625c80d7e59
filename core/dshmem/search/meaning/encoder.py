"""Turns texts into vectors, by way of a child process that is started on demand.

Ending a process is the only way to give the model's memory back, and loading it there stalls no
thread here. This module does not import numpy, so that the two processes can start side by side.
"""

import itertools
import json
import os
import struct
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from enum import IntEnum

from dshmem.errors import Code, DshmemError
from dshmem.search.meaning.model import Model, ModelState, module_command

IDLE_SECONDS = 120.0
REPLY_HEADER = struct.Struct("<QI")  # the request's number, and how many bytes follow
LOADED = 0  # the number of the reply that the child sends unasked

# numpy's threads would only spin, and a heap for each thread keeps 7 MB more with glibc.
_FRUGAL = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
_RETRY_SECONDS = 30.0  # after a child failed
_ANSWER_SECONDS = 1.0  # a loaded model takes milliseconds, unless the machine is swamped


class Lane(IntEnum):
    """Each has its own thread in the child."""

    QUERIES = 0
    PASSAGES = 1


class _Child:
    """A reply is None when the process ended before it could give one."""

    def __init__(self, model: Model) -> None:
        self._process = subprocess.Popen(
            module_command("worker", model.converted.parent),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _FRUGAL,
        )
        self.loaded: Future[bytes | None] = Future()
        self.ended = threading.Event()
        self.ended_at = 0.0
        self._awaited = {LOADED: self.loaded}
        self._numbers = itertools.count(LOADED + 1)
        self._guard = threading.Lock()
        threading.Thread(target=self._listen, name="dshmem-encoder", daemon=True).start()

    @property
    def busy(self) -> bool:
        return bool(self._awaited)

    def ask(self, lane: Lane, texts: Sequence[str]) -> Future[bytes | None]:
        reply: Future[bytes | None] = Future()
        with self._guard:
            if self.ended.is_set():
                reply.set_result(None)
                return reply
            number = next(self._numbers)
            self._awaited[number] = reply
            assert self._process.stdin
            with suppress(OSError):  # it has just ended, and `_listen` is about to say so
                self._process.stdin.write(json.dumps([number, lane, texts]).encode() + b"\n")
                self._process.stdin.flush()
        return reply

    def end(self) -> None:
        self._process.kill()
        self.ended.wait()

    def _listen(self) -> None:
        replies = self._process.stdout
        assert replies
        while len(header := replies.read(REPLY_HEADER.size)) == REPLY_HEADER.size:
            number, size = REPLY_HEADER.unpack(header)
            if number not in self._awaited or len(data := replies.read(size)) < size:
                break
            self._awaited.pop(number).set_result(data)
        self._process.kill()
        with self._guard:
            with suppress(OSError), self._process:  # closes the pipes
                pass
            self._process.wait()
            self.ended_at = time.monotonic()
            self.ended.set()
        while self._awaited:
            self._awaited.popitem()[1].set_result(None)


class Encoder:
    """Answers are the bytes of `EMBEDDING` records. Safe to share between threads."""

    def __init__(self, model: Model, idle_seconds: float = IDLE_SECONDS) -> None:
        self.model, self._idle_seconds = model, idle_seconds
        self._guard = threading.Lock()
        self._child: _Child | None = None
        self._used_at = 0.0
        self._closed = False

    @property
    def running(self) -> bool:
        child = self._child
        return child is not None and not child.ended.is_set()

    @property
    def loaded(self) -> bool:
        child = self._child
        return child is not None and child.loaded.done() and not child.ended.is_set()

    def warm(self) -> Future[bytes | None] | None:
        """Starts the load, if need be, and returns at once. The future tells when it is over."""
        child = self._running()
        return child.loaded if child else None

    def ask(self, texts: Sequence[str], wait: float | None = 0) -> Callable[[], bytes | None]:
        """Like `queries`, but what waits is the function that it returns."""
        child = self._running()
        sent = child.ask(Lane.QUERIES, texts) if child and child.loaded.done() else None

        def reply() -> bytes | None:
            try:
                if child is None or child.loaded.result(wait) is None:
                    return None
                answer = sent or child.ask(Lane.QUERIES, texts)
                return answer.result(None if wait is None else _ANSWER_SECONDS)
            except TimeoutError:
                return None

        return reply

    def queries(self, texts: Sequence[str], wait: float | None = 0) -> bytes | None:
        """None without a usable model, or when it is not loaded within `wait` seconds."""
        return self.ask(texts, wait)()

    def passages(self, texts: Sequence[str]) -> bytes:
        child = self._running()
        if child and child.loaded.result() is not None:
            vectors = child.ask(Lane.PASSAGES, texts).result()
            if vectors is not None:
                return vectors
        raise DshmemError(
            Code.MODEL_UNAVAILABLE, "meaning.not_loaded", path=str(self.model.converted)
        )

    def close(self) -> None:
        with self._guard:
            child, self._child, self._closed = self._child, None, True
        if child:
            child.end()

    def _running(self) -> _Child | None:
        with self._guard:
            self._used_at = time.monotonic()
            child = self._child
            if child and not child.ended.is_set():
                return child
            if self._closed or self.model.state is not ModelState.READY:
                self._child = None  # a repaired model need not sit out the delay below
                return None
            # One that was killed in use is replaced at once; one that cannot load, not in a loop.
            failed_to_load = child is not None and child.loaded.result() is None
            if child and failed_to_load and self._used_at - child.ended_at < _RETRY_SECONDS:
                return None
            try:
                self._child = _Child(self.model)
            except OSError:
                return None
            threading.Thread(target=self._end_when_idle, args=[self._child], daemon=True).start()
            return self._child

    def _end_when_idle(self, child: _Child) -> None:
        remaining = self._idle_seconds
        while not child.ended.wait(remaining):
            with self._guard:
                idle = 0 if child.busy else time.monotonic() - self._used_at
                remaining = self._idle_seconds - idle
                if remaining <= 0 and self._child is child:
                    self._child = None
            if remaining <= 0:
                child.end()
