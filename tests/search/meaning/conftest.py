import pytest

from tests.support.shelf import Shelf


@pytest.fixture
def shelve(model, tmp_path):
    """Opens documents over one folder of vectors, as often as asked."""
    shelves = []

    def open_shelf(documents):
        shelves.append(Shelf(documents, model, tmp_path / "vectors"))
        return shelves[-1]

    yield open_shelf
    for shelf in shelves:
        shelf.encoder.close()
