"""The child process that holds the model."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import psutil
import pytest

from dshmem.search.meaning.arrays import EMBEDDING
from dshmem.search.meaning.encoder import Encoder
from tests.support.helpers import until
from tests.support.processes import descendants


@pytest.fixture
def encoder(model):
    with closing(Encoder(model)) as opened:
        yield opened


def workers(parent=None):
    return descendants("worker", parent)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_translation_is_nearer_than_another_subject(encoder):
    texts = ["The cat sleeps on the sofa", "猫在沙发上睡觉", "Rotate the API key", "", "\ud800\0"]
    vectors = np.frombuffer(encoder.queries(texts, None), EMBEDDING)["vector"]
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-4)
    assert vectors[0] @ vectors[1] > 0.8 > 0.65 > vectors[0] @ vectors[2]


def test_a_query_starts_the_load_and_does_not_wait_for_it(encoder):
    assert encoder.queries(["hello"]) is None
    until(lambda: encoder.loaded)
    assert encoder.queries(["hello"])


def test_a_query_overtakes_passages(encoder):
    encoder.passages(["loaded"])
    with ThreadPoolExecutor() as pool:
        batch = pool.submit(encoder.passages, ["many words " * 200] * 1000)
        assert all(encoder.queries(["hello"], None) for _ in range(20))
        assert not batch.done()
        encoder.close()


def test_an_idle_child_is_ended_and_comes_back(model):
    with closing(Encoder(model, idle_seconds=0.2)) as encoder:
        first = encoder.queries(["hello"], None)
        until(lambda: not workers())
        assert encoder.queries(["hello"], None) == first is not None


def test_a_killed_child_is_replaced(encoder):
    encoder.passages(["hello"])
    workers()[-1].kill()
    until(lambda: not encoder.loaded)
    assert encoder.queries(["hello"], None)


def test_the_child_dies_with_its_parent_and_ignores_the_working_directory(model, project):
    (project / "numpy.py").write_text("raise SystemExit", encoding="utf-8")
    program = f"""
from dshmem.search.meaning.encoder import Encoder
from dshmem.search.meaning.model import Model
encoder = Encoder(Model.from_setting({str(model.folder)!r}))
print(bool(encoder.queries(["hello"], None)), flush=True)
input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as parent:
        assert parent.stdout.readline().strip() == b"True"
        child = workers(parent.pid)[-1]
        parent.kill()
    until(lambda: not is_alive(child))
