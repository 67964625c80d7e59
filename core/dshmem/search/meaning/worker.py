"""The process that holds the model. It ends as soon as its input closes, and so with its parent."""

import json
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from dshmem.search.meaning.encoder import LOADED, REPLY_HEADER, Lane
from dshmem.search.meaning.model import MANIFEST, Model, ModelState
from dshmem.search.meaning.transformer import Transformer


class Worker:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._replying = threading.Lock()

    def load(self) -> None:
        self._transformer = Transformer(self._model.converted)
        self._reply(LOADED, b"")
        # Damage that leaves the sizes alone may load, and give nonsense. No passage precedes this.
        if self._model.verify() is not ModelState.READY:
            raise ValueError(self._model.converted)

    def embed(self, number: int, texts: list[str]) -> None:
        self._reply(number, self._transformer.embed(texts).tobytes())

    def run_or_exit(self, task: Callable[[], None]) -> None:
        try:
            task()
        except Exception:  # the parent takes the exit for the answer
            with suppress(OSError):
                if self._model.verify() is ModelState.BROKEN:
                    (self._model.converted / MANIFEST).unlink()  # now `state` can tell, cheaply
            os._exit(1)

    def _reply(self, number: int, data: bytes) -> None:
        with self._replying:
            sys.stdout.buffer.write(REPLY_HEADER.pack(number, len(data)) + data)
            sys.stdout.buffer.flush()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # what Ctrl-C means is for the parent to say
    worker = Worker(Model(Path(sys.argv[1])))
    lanes = {lane: ThreadPoolExecutor(1) for lane in Lane}
    lanes[Lane.PASSAGES].submit(worker.run_or_exit, worker.load)
    for line in sys.stdin.buffer:
        number, lane, texts = json.loads(line)
        lanes[lane].submit(worker.run_or_exit, partial(worker.embed, number, texts))
    os._exit(0)


if __name__ == "__main__":
    main()
