"""Plain documents with a meaning index over them."""

import numpy as np

from dshmem.search.meaning.encoder import Encoder
from dshmem.search.meaning.fusion import fuse
from dshmem.search.meaning.index import MeaningIndex
from dshmem.search.meaning.recall import recall
from tests.support.word_scores import WordIndex


class Shelf:
    def __init__(self, documents, model, folder, **options):
        self.folder, self.encoder = folder, Encoder(model, **options)
        self.index = MeaningIndex(self.encoder, folder, self.read)
        self.put(documents)

    def read(self, name):
        return self.documents.get(name)

    def put(self, documents):
        self.documents = {document.id: document for document in documents}
        self.ids, self.words = list(self.documents), WordIndex(documents)
        self.index.update([document.listing for document in documents])

    def filled(self):
        self.index.fill()
        return self

    def _allowed(self, without):
        return np.array([name not in without for name in self.ids])

    def search(self, text, without=()):
        """Ids, best first, each with whether it is a hit by meaning alone."""
        fused = fuse(
            self.words.scores(text), self.index.nearness(text, None), self._allowed(without)
        )
        return {self.ids[at]: bool(fused.by_meaning_alone[at]) for at in fused.best_first()}

    def recall(self, text, without=(), dismissal=lambda name: None):
        nearness, allowed = self.index.nearness(text, None), self._allowed(without)
        found = recall(
            self.words.scores(text), nearness, allowed, lambda at: dismissal(self.ids[at])
        )
        return {self.ids[note.place]: note for note in found}
