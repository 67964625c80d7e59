"""Search by meaning for one open store. Nothing heavy is imported until there is a model to use."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from dshmem.domain.outcome import Progress
from dshmem.errors import Code, DshmemError
from dshmem.search.corpus import Corpus
from dshmem.search.meaning.model import MODEL_MEGABYTES, Model, ModelState
from dshmem.store.store import Store
from dshmem.system import disk

if TYPE_CHECKING:
    from dshmem.search.meaning.encoder import Encoder
    from dshmem.search.meaning.index import Answer, MeaningIndex

_BACKLOG_SECONDS = 0.4  # that a caller with no background spends on what is new
_START_SECONDS = 1.5  # the first frame, and the first step, come first
_LOOK_SECONDS = 5.0  # between looks for a model that another process may have fetched


class Meaning:
    def __init__(self, store: Store, corpus: Corpus) -> None:
        self._store, self._corpus = store, corpus
        store.feed.subscribe(self)
        self._folder, self._offer = store.private / "vectors", store.private / "model-offered"
        self._guard = threading.RLock()
        self._models: dict[str, Model] = {}  # by setting
        self._encoder: Encoder | None = None
        self._index: MeaningIndex | None = None
        self._prepared_for: object = None
        self._background: threading.Thread | None = None
        self._wanted, self._closed = threading.Event(), threading.Event()
        self._awaited_load: object = None
        self.improved: Callable[[], None] = lambda: None

    @property
    def model(self) -> Model:
        setting = self._store.contents.settings().search_model
        if setting not in self._models:
            self._models[setting] = Model.from_setting(setting, self._store.root.parent)
        return self._models[setting]

    def should_offer(self) -> bool:
        return self.model.state is ModelState.ABSENT and not self._offer.exists()

    def record_offer(self) -> None:
        disk.write(self._offer, b"")

    def fetch(self, progress: Progress) -> None:
        self.model.fetch(progress)
        self._prepared_for = None
        self.wake()

    def embed(self, progress: Progress) -> int:
        if (index := self.index()) is None:
            key = f"meaning.{self.model.state}"
            raise DshmemError(Code.MODEL_UNAVAILABLE, key, size=MODEL_MEGABYTES)
        missing = index.count_missing()
        index.fill(progress)
        return max(0, missing - index.count_missing())

    def _ready_encoder(self) -> "Encoder | None":
        model = self.model
        with self._guard:
            if self._encoder and self._encoder.model != model:
                self._release()
            if self._encoder and self._encoder.loaded:
                return self._encoder  # whatever has become of the files
            if self._closed.is_set() or model.state is not ModelState.READY:
                return None
            if self._encoder is None:
                from dshmem.search.meaning.encoder import Encoder

                self._encoder = Encoder(model)
            return self._encoder

    def index(self) -> "MeaningIndex | None":
        """None without a usable model."""
        if (encoder := self._ready_encoder()) is None:
            return None
        from dshmem.search.meaning.index import MeaningIndex

        with self._guard:
            if self._index is None and encoder is self._encoder:
                self._index = MeaningIndex(encoder, self._folder, self._corpus)
            return self._index

    def index_at_hand(self) -> "MeaningIndex | None":
        """Only once the model has loaded. A process that stays loads it for next time, and one
        that does not is spared that."""
        if self._background:
            self.warm()
        encoder = self._encoder
        return self.index() if encoder and encoder.loaded else None

    def warm(self) -> None:
        """Starts loading the model, if there is one, and returns."""
        encoder = self._ready_encoder()
        load = encoder.warm() if encoder else None
        if load and not load.done() and load is not self._awaited_load:
            self._awaited_load = load
            load.add_done_callback(lambda _: self._announce())

    def _announce(self) -> None:
        if not self._closed.is_set():
            self.improved()

    def prepare(self) -> None:
        """Comes before a query. With no background, this embeds a little of what is new."""
        if self._background:
            return
        self.warm()
        revision = self._store.copies.revision()
        if revision != self._prepared_for and (index := self.index()):
            self._prepared_for = revision
            with suppress(DshmemError, OSError):  # words serve
                index.fill(seconds=_BACKLOG_SECONDS)

    def ask(self, text: str, wait: float | None = None) -> "Answer | None":
        """Call it under the catalog's guard, and the answer after that. Unless told how long,
        it waits for the model only in a process that has no background."""
        self.warm()
        if self._background and wait is None:
            wait = 0
        if wait == 0 and self._background and self._index is None:
            self.wake()  # that thread reads the vectors, and says when it has
            return None
        index = self.index()
        return index.ask(text, wait) if index else None

    # In a process that stays

    def start(self) -> None:
        if self._background is None:
            self._background = threading.Thread(
                target=self._keep_filled, name="dshmem-meaning", daemon=True
            )
            self._background.start()

    def wake(self) -> None:
        self._wanted.set()

    def _keep_filled(self) -> None:
        self._closed.wait(_START_SECONDS)
        while not self._closed.is_set():
            self._wanted.clear()
            with suppress(DshmemError):  # words serve until the next try
                self._store.guarded(self._fill)
            self._wanted.wait(_LOOK_SECONDS)

    def _fill(self) -> None:
        """The vectors are held only while there is something to embed, or the model is in use."""
        revision, encoder = self._store.copies.revision(), self._encoder
        if revision == self._prepared_for and not (encoder and encoder.running):
            self._index = None
            return
        is_new = self._index is None
        if index := self.index():
            missing = index.count_missing()
            index.fill()
            self._prepared_for = revision
            if index.count_missing() < missing or (is_new and encoder and encoder.loaded):
                self._announce()

    def close(self) -> None:
        self._closed.set()
        self.wake()
        self._release()
        if self._background:
            self._background.join()

    def _release(self) -> None:
        with self._guard:
            index, encoder = self._index, self._encoder
            self._index = self._encoder = self._prepared_for = None
        if index:
            index.stop()
        if encoder:
            encoder.close()

    # The feed. The catalog follows it, and the vectors follow the catalog's listings.

    def update(self, paths: Sequence[str]) -> None:
        self.wake()

    def rebuild(self) -> None:
        self.wake()

    def erase(self) -> None:
        if disk.names_in(self._folder):
            from dshmem.search.meaning.filling import erase_all_but

            erase_all_but(self._folder, self._corpus.stored_keys())
