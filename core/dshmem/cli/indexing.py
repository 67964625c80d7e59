"""Fetching the embedding model, and embedding what is new."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from dshmem.cli.base import command, open_memory, show
from dshmem.domain.outcome import Progress
from dshmem.memory import MODEL_MEGABYTES, Memory, ModelState

_STEPS = 1000


@contextmanager
def _progress_bar(label: str) -> Iterator[Progress]:
    with click.progressbar(length=_STEPS, label=label, file=sys.stderr) as bar:
        yield lambda done, total: bar.update(done * _STEPS // max(total, 1) - bar.pos)


def _fetch_and_embed(memory: Memory) -> None:
    if memory.model_state(verify=True) in (ModelState.ABSENT, ModelState.BROKEN):
        with _progress_bar(memory.say("meaning.fetching", size=MODEL_MEGABYTES)) as progress:
            memory.fetch_model(progress)
    with _progress_bar(memory.say("meaning.embedding")) as progress:
        count = memory.embed(progress)
    show(memory.say("meaning.indexed", count=count))


def offer_model(memory: Memory) -> None:
    """Once, and only to someone at a terminal."""
    if sys.stdin.isatty() and sys.stdout.isatty() and memory.should_offer_model():
        wanted = click.confirm(memory.say("meaning.offer", size=MODEL_MEGABYTES), default=True)
        memory.record_model_offer()
        if wanted:
            _fetch_and_embed(memory)
        else:
            show(memory.say("meaning.declined"))


@command("index", "index")
def index() -> None:
    _fetch_and_embed(open_memory())
