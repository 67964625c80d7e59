"""The real embedding model, fetched once and kept between runs."""

import pytest
from platformdirs import user_cache_path

from dshmem.search.meaning.model import Model

# Worked out on import, before any test has a home of its own. It is not the user's own copy.
FOLDER = user_cache_path("dshmem-tests", appauthor=False)


@pytest.fixture(scope="session")
def model():
    fetched = Model(FOLDER)
    fetched.fetch()
    return fetched
