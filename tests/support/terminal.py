"""A program in a real pty, read through a terminal emulator."""

import fcntl
import os
import pty
import struct
import subprocess
import termios
import threading
import time

import pyte

from tests.support.helpers import BIN, until


class Terminal:
    def __init__(self, *arguments, program=BIN / "dshmem-tui", size=(120, 40), env=None):
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self._fed = 0
        self.chunks = []  # (when, bytes), as the program wrote them
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        environment = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
        environment |= {"TERM": "xterm-256color", **(env or {})}
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            [program, *map(str, arguments)],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=environment,
            start_new_session=True,
        )
        os.close(slave)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        try:
            while data := os.read(self._master, 65536):
                self.chunks.append((time.perf_counter(), data))
        except OSError:
            pass

    @property
    def output(self):
        return b"".join(data for _, data in self.chunks)

    def _feed_one(self):
        self._stream.feed(self.chunks[self._fed][1])
        self._fed += 1

    def _catch_up(self):
        while self._fed < len(self.chunks):
            self._feed_one()
        return self._screen

    def _lines(self):
        screen = self._screen
        rows = (screen.buffer[y] for y in range(screen.lines))
        return "\n".join("".join(row[x].data for x in range(screen.columns)) for row in rows)

    @property
    def text(self):
        self._catch_up()
        return self._lines()

    def first_showing(self, *phrases):
        """When the output not yet looked at first had all these phrases on screen, if it has."""
        while True:
            if self._fed and all(map(self._lines().__contains__, phrases)):
                return self.chunks[self._fed - 1][0]
            if self._fed == len(self.chunks):
                return None
            self._feed_one()

    @property
    def title(self):
        return self._catch_up().title

    def expect(self, *phrases, seconds=30):
        until(lambda: all(map(self.text.__contains__, phrases)), seconds, lambda: self.text)

    def expect_gone(self, phrase):
        until(lambda: phrase not in self.text, describe=lambda: self.text)

    def send(self, keys):
        os.write(self._master, keys.encode())

    def decide(self, key, phrase):
        """Press a key once the card with this phrase has stood long enough to take decisions."""
        self.expect(phrase, "▶")
        self.send(key)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self._reader.join(5)
        os.close(self._master)
