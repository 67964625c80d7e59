"""Plain documents with a meaning index over them, and no store."""

from dshmem.search.meaning.encoder import Encoder
from dshmem.search.meaning.index import MeaningIndex
from dshmem.search.meaning.passages import passages


class Shelf:
    def __init__(self, documents, model, folder):
        self.folder, self.encoder = folder, Encoder(model)
        self.index = MeaningIndex(self.encoder, folder, self)
        self.put(documents)

    def put(self, documents):
        self.documents = {document.id: document for document in documents}
        self._listings = [document.listing for document in documents]

    def listings(self):
        return self._listings

    def unlisted(self):
        return []

    def passages(self, listing):
        document = self.documents.get(listing.id)
        return passages(document) if document and document.key == listing.key else []

    def filled(self):
        self.index.fill()
        return self

    def nearest(self, text):
        return self._listings[self.index.ask(text, None)().scores.argmax()].id
