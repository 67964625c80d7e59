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
from dshmem.store.store import Store
from dshmem.words import Say, say

if TYPE_CHECKING:
    from dshmem.prompting.reads import Reads
    from dshmem.prompting.recall import Recall
    from dshmem.prompting.sessions import Sessions
    from dshmem.prompting.tools import Tools
    from dshmem.search.likeness import Likeness
    from dshmem.search.retrieval import Retrieval
    from dshmem.tidy.survey import Survey

P = ParamSpec("P")
T = TypeVar("T")


class _Glance(threading.local):
    is_open = False


class Parts:
    """Each beyond the store and the gate is imported and made on first use."""

    def __init__(self, home: Path) -> None:
        self.store, self.glance = Store(home), _Glance()
        self.gate = Gate(self.store, self._likeness)
        self._retrieval: Retrieval | None = None
        self._making = threading.Lock()
        self.store.feed.expect(lambda: self.retrieval)

    @property
    def retrieval(self) -> "Retrieval":
        """There must be only one, as it holds the model's process."""
        from dshmem.search.retrieval import Retrieval

        with self._making:
            self._retrieval = self._retrieval or Retrieval(self.store)
            return self._retrieval

    def close(self) -> None:
        if self._retrieval:
            self._retrieval.meaning.close()

    def _likeness(self) -> "Likeness":
        from dshmem.search.likeness import Likeness

        return Likeness(self.store, self.retrieval)

    @cached_property
    def sessions(self) -> "Sessions":
        from dshmem.prompting.sessions import Sessions

        return Sessions(self.store)

    @cached_property
    def recall(self) -> "Recall":
        from dshmem.prompting.recall import Recall

        return Recall(self.store, self.retrieval)

    @cached_property
    def reads(self) -> "Reads":
        from dshmem.prompting.reads import Reads

        return Reads(self.store, self.retrieval)

    @cached_property
    def tools(self) -> "Tools":
        from dshmem.prompting.tools import Tools

        return Tools(self.gate, self.reads)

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
