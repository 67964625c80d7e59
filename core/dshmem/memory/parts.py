"""What is behind the door, wired together once."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from dshmem.domain.settings import Settings
from dshmem.errors import DshmemError, StoreMissingError
from dshmem.gate.gate import Gate
from dshmem.prompting.reads import Reads
from dshmem.prompting.recall import Recall
from dshmem.prompting.sessions import Sessions
from dshmem.prompting.tools import Tools
from dshmem.search.likeness import Likeness
from dshmem.search.retrieval import Retrieval
from dshmem.store.store import Store
from dshmem.words import Say, say

if TYPE_CHECKING:
    from dshmem.tidy.survey import Survey

P = ParamSpec("P")
T = TypeVar("T")


class _Glance(threading.local):
    is_open = False


class Parts:
    def __init__(self, home: Path) -> None:
        self.store = store = Store(home)
        self.retrieval = Retrieval(store)
        self.gate = Gate(store, Likeness(store, self.retrieval))
        self.glance = _Glance()
        self.sessions = Sessions(store)
        self.recall = Recall(store, self.retrieval)
        self.reads = Reads(store, self.retrieval)
        self.tools = Tools(self.gate, self.reads)

    @cached_property
    def survey(self) -> "Survey":
        from dshmem.tidy.survey import Survey

        return Survey(self.store, self.retrieval.meaning, self.gate.likeness.vectors)


class Access:
    """What Memory, Agent and Person all have: the store's settings, and its language."""

    def __init__(self, parts: Parts) -> None:
        self._parts, self._store = parts, parts.store

    def settings(self) -> Settings:
        """While the store is missing, the last that were seen, so that front ends can say so."""
        try:
            return self._up_to_date(self._store.contents.settings)
        except StoreMissingError:
            return self._store.contents.settings()

    def say(self, key: str, /, **values: object) -> str:
        return self._store.say(key, **values)

    def speaker(self) -> Say:
        """`say` in the language of this moment, for many lines at once."""
        return partial(say, self._store.contents.settings().language)

    def explain(self, error: DshmemError) -> str:
        """An error's code and cause, in the store's language."""
        return f"{error.code}: {self.say(error.key, **error.details)}"

    @contextmanager
    def at_one_glance(self) -> Iterator[None]:
        """For many reads in a row on one thread: the files are checked once, not for each."""
        glance, was_open = self._parts.glance, self._parts.glance.is_open
        self._up_to_date(lambda: None)
        glance.is_open = True
        try:
            yield
        finally:
            glance.is_open = was_open

    def _up_to_date(self, work: Callable[[], T]) -> T:
        def refreshed() -> T:
            if not self._parts.glance.is_open:
                self._store.refresh()
            return work()

        return self._store.guarded(refreshed)


Owner = TypeVar("Owner", bound=Access)


def fresh(method: Callable[Concatenate[Owner, P], T]) -> Callable[Concatenate[Owner, P], T]:
    """Catch up with the files first, and turn faults of the disk into DshmemError."""

    @wraps(method)
    def run(self: Owner, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._up_to_date(lambda: method(self, *args, **kwargs))

    return run
