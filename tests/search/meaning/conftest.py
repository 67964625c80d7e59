import pytest

from tests.support.model import model  # noqa: F401
from tests.support.shelf import Shelf


@pytest.fixture
def shelve(model, tmp_path):  # noqa: F811
    """Opens documents over one folder of vectors, as often as asked."""
    shelves = []

    def open_shelf(documents, model=model, **options):
        shelves.append(Shelf(documents, model, tmp_path / "vectors", **options))
        return shelves[-1]

    yield open_shelf
    for shelf in shelves:
        shelf.index.close()
