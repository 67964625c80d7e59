"""The real embedding model, fetched once and kept between runs."""

import os
import shutil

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


@pytest.fixture
def with_model(model, tmp_path, isolated):
    """Puts the model where this test's processes look for it."""
    cached = Model.from_setting().converted
    assert cached.is_relative_to(tmp_path)
    shutil.copytree(model.converted, cached, copy_function=_link_or_copy)


def _link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:  # another file system
        shutil.copy(source, target)
